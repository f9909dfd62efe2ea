package phone

import (
	"fmt"
	"io/fs"

	"github.com/cartproof/cartproof/internal/sim/vfs"
)

// CurrentUser is the user in front, whose apps are the ones that run.
func (p *Phone) CurrentUser() int { return int(p.user.Load()) }

// SwitchUser brings another user to the front, who takes over the apps and their
// data. The last user keeps the apps, with empty folders.
func (p *Phone) SwitchUser(user int) {
	last := int(p.user.Swap(int64(user)))
	p.Machine.Files.Put(vfs.Entry{Path: dataRoot(user), Mode: fs.ModeDir | 0o771, Owner: systemUser()})
	for _, pkg := range p.Packages() {
		p.ForceStop(pkg.Package)
		p.Machine.Files.Put(vfs.Entry{Path: dataRoot(last) + "/" + pkg.Package, Mode: fs.ModeDir | 0o700, Owner: pkg.User}, p.dataFolder(p.packages[pkg.Package]))
	}
}

func dataRoot(user int) string {
	if user == 0 {
		return "/data/data"
	}
	return fmt.Sprint("/data/user/", user)
}

// dataFolder is an app's private folder for the current user.
func (p *Phone) dataFolder(inst *installation) vfs.Entry {
	data := vfs.Entry{Path: dataRoot(p.CurrentUser()) + "/" + inst.pkg.Package, Mode: fs.ModeDir | 0o700, Owner: inst.pkg.User}
	if !inst.pkg.System {
		data.Mount = &vfs.Mount{Dir: inst.dataDir, Owner: inst.pkg.User, Reading: p.readingHook(inst), Removing: inst.forgetFiles}
	}
	return data
}
