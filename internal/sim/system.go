package sim

import (
	"context"
	"io"
	"io/fs"
	"net"
	"os"
	"path"

	"github.com/cartproof/cartproof/internal/sim/adbd"
	"github.com/cartproof/cartproof/internal/sim/phone"
	"github.com/cartproof/cartproof/internal/sim/vfs"
)

// system is the phone as its daemon sees it.
type system struct{ os *phone.Phone }

func user(root bool) vfs.User {
	if root {
		return vfs.Root()
	}
	return vfs.Shell()
}

func (s system) Run(ctx context.Context, cmd adbd.Command) int {
	p := s.os.Machine.Login(ctx, user(cmd.Root))
	p.Stdin, p.Stdout, p.Stderr = cmd.Stdin, cmd.Stdout, cmd.Stderr
	if cmd.TTY {
		p.TTY = cmd.Stdout
	}
	return p.Shell(cmd.Script)
}

func (s system) Stat(name string, root bool) (fs.FileInfo, error) {
	return s.os.Machine.Files.Stat(user(root), name)
}

func (s system) ReadDir(name string, root bool) ([]fs.FileInfo, error) {
	entries, err := s.os.Machine.Files.ReadDir(user(root), name)
	infos := make([]fs.FileInfo, len(entries))
	for i, entry := range entries {
		infos[i] = entry
	}
	return infos, err
}

func (s system) Open(name string, root bool) (io.ReadCloser, error) {
	return s.os.Machine.Files.Open(user(root), name, os.O_RDONLY, 0)
}

func (s system) WriteFile(name string, content io.Reader, perm fs.FileMode, root bool) error {
	data, err := vfs.ReadAll(content)
	if err != nil {
		return err
	}
	files := s.os.Machine.Files
	if err := files.MkdirAll(user(root), path.Dir(path.Join("/", name)), 0o775); err != nil {
		return err
	}
	_ = files.Remove(user(root), name) // as adbd does, so that a read-only file is replaced and perm applies
	return files.WriteFile(user(root), name, data, perm)
}

func (s system) Dial(ctx context.Context, port int) (net.Conn, error) { return s.os.Dial(ctx, port) }
