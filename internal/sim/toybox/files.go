package toybox

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"regexp"
	"strconv"
	"strings"
	"syscall"
)

func mkdir(c *call) int {
	create, status := c.Machine.Files.Mkdir, 0
	if c.has("p") {
		create = c.Machine.Files.MkdirAll
	}
	for _, name := range c.operands {
		status = max(status, c.Check("'"+name+"'", create(c.User, c.Path(name), 0o777)))
	}
	return status
}

func rm(c *call) int {
	if len(c.operands) == 0 && !c.has("f") {
		return c.Failf(`Needs 1 argument (see "rm --help")`)
	}
	return c.eachOperand(func(name string) error {
		err := c.remove(c.Path(name), c.has("rR"))
		if c.has("f") && errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		return err
	})
}

func (c *call) remove(name string, recursive bool) error {
	files := c.Machine.Files
	info, err := files.Lstat(c.User, name)
	if err != nil {
		return err
	}
	if info.IsDir() {
		if !recursive {
			return syscall.EISDIR
		}
		if err := c.eachChild(name, func(child string) error { return c.remove(name+"/"+child, true) }); err != nil {
			return err
		}
	}
	return files.Remove(c.User, name)
}

// eachChild goes on after a failure, and returns the first.
func (c *call) eachChild(dir string, do func(name string) error) error {
	children, first := c.Machine.Files.ReadDir(c.User, dir)
	for _, child := range children {
		if err := c.Ctx.Err(); err != nil {
			return err
		}
		if err := do(child.Name()); first == nil {
			first = err
		}
	}
	return first
}

func rmdir(c *call) int {
	return c.eachOperand(func(name string) error {
		if info, err := c.Stat(name); err == nil && !info.IsDir() {
			return syscall.ENOTDIR
		}
		return c.Machine.Files.Remove(c.User, c.Path(name))
	})
}

// eachPair returns cp and mv the whole paths of each source and its destination.
func (c *call) eachPair(do func(from, to string) error) int {
	last := len(c.operands) - 1
	target := c.operands[last]
	info, err := c.Stat(target)
	intoFolder := err == nil && info.IsDir()
	if last > 1 && !intoFolder {
		return c.Failf("'%s' not directory", target)
	}
	c.operands = c.operands[:last]
	return c.eachOperand(func(name string) error {
		from, to := path.Clean(c.Path(name)), path.Clean(c.Path(target))
		if intoFolder {
			to = path.Join(to, path.Base(name))
		}
		source, err := c.Stat(from)
		if err != nil {
			return err
		}
		if old, err := c.Stat(to); err == nil && old.Inode == source.Inode || strings.HasPrefix(to, from+"/") {
			return errors.New("is the same file as its destination, or holds it")
		}
		return do(from, to)
	})
}

func cp(c *call) int {
	return c.eachPair(func(from, to string) error { return c.copy(from, to, c.has("rR")) })
}

func mv(c *call) int {
	return c.eachPair(func(from, to string) error {
		err := c.Machine.Files.Rename(c.User, from, to)
		if !errors.Is(err, syscall.EXDEV) {
			return err
		}
		if err := c.copy(from, to, true); err != nil {
			return err
		}
		return c.remove(from, true)
	})
}

func (c *call) copy(from, to string, recursive bool) error {
	info, err := c.Stat(from)
	if err != nil {
		return err
	}
	if info.IsDir() {
		if !recursive {
			return syscall.EISDIR
		}
		if strings.HasPrefix(path.Clean(to), strings.TrimSuffix(path.Clean(from), "/")+"/") {
			return syscall.EINVAL // a copy into the folder itself would never end
		}
		if err := c.Machine.Files.MkdirAll(c.User, to, info.Mode()); err != nil {
			return err
		}
		return c.eachChild(from, func(child string) error { return c.copy(from+"/"+child, to+"/"+child, true) })
	}
	in, err := c.Open(from, os.O_RDONLY)
	if err != nil {
		return err
	}
	defer in.Close()
	out, err := c.Machine.Files.Open(c.User, to, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, info.Mode().Perm())
	if err != nil {
		return err
	}
	_, err = transfer(out, c.interruptible(in))
	return errors.Join(err, out.Close())
}

// resize makes each operand if it is missing, and gives it the size that choose picks.
func (c *call) resize(choose func(old int64) int64) int {
	return c.eachOperand(func(name string) error {
		file, err := c.Open(name, os.O_WRONLY|os.O_CREATE)
		if err != nil {
			return err
		}
		defer file.Close()
		old, err := file.Seek(0, io.SeekEnd)
		if err != nil {
			return err
		}
		return file.Truncate(choose(old))
	})
}

func touch(c *call) int { return c.resize(func(old int64) int64 { return old }) }

func truncate(c *call) int {
	n, err := size(c.options['s'])
	if err != nil {
		return c.Failf("%v", err)
	}
	return c.resize(func(int64) int64 { return n })
}

var symbolicMode = regexp.MustCompile(`^([ugoa]*)([-+=])([rwx]*)$`)

func chmod(c *call) int {
	mode := c.operands[0]
	c.operands = c.operands[1:]
	octal, err := strconv.ParseUint(mode, 8, 9)
	parts := symbolicMode.FindStringSubmatch(mode)
	if err != nil && parts == nil {
		return c.Failf("bad mode '%s'", mode)
	}
	return c.eachOperand(func(name string) error {
		info, err := c.Stat(name)
		if err != nil {
			return err
		}
		perm := fs.FileMode(octal)
		if parts != nil {
			perm = changeMode(info.Mode().Perm(), parts[1], parts[2], parts[3])
		}
		return c.Machine.Files.Chmod(c.User, c.Path(name), perm)
	})
}

func changeMode(perm fs.FileMode, who, op, what string) fs.FileMode {
	var classes, bits fs.FileMode
	for i := range 3 {
		if who == "" || strings.ContainsAny(who, "a"+"ogu"[i:i+1]) {
			classes |= 0o7 << (3 * i)
		}
		if strings.Contains(what, "xwr"[i:i+1]) {
			bits |= 0o111 << i
		}
	}
	switch op {
	case "+":
		return perm | bits&classes
	case "-":
		return perm &^ (bits & classes)
	}
	return perm&^classes | bits&classes
}
