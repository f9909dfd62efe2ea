package index

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/cartproof/cartproof/internal/rollout/trajectory"
)

// Folder is where episodes are stored, each in a folder with its name.
type Folder struct {
	dir string
	// only is set when one episode was named, and not those beside it.
	only string
}

// NewFolder takes a folder of episodes, or one episode's own.
func NewFolder(dir string) Folder {
	if whole, err := filepath.Abs(dir); err == nil {
		dir = whole
	}
	if _, err := os.Stat(filepath.Join(dir, trajectory.MetadataFile)); err == nil {
		return Folder{dir: filepath.Dir(dir), only: filepath.Base(dir)}
	}
	return Folder{dir: dir}
}

// String returns the folder that was named.
func (f Folder) String() string { return filepath.Join(f.dir, f.only) }

// Path returns an episode's folder. No name can lead out of f.
func (f Folder) Path(name string) (path string, ok bool) {
	if f.only != "" {
		return f.String(), name == f.only
	}
	return filepath.Join(f.dir, name), filepath.IsLocal(name) && name == filepath.Base(name) && !strings.HasPrefix(name, ".")
}

// names lists the episodes, in order, without opening any.
func (f Folder) names() ([]string, error) {
	names, err := trajectory.List(f.String())
	for i, dir := range names {
		names[i] = filepath.Base(dir)
	}
	return names, err
}
