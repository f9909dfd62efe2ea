package phone

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/cartproof/cartproof/internal/sim/apk"
	"github.com/cartproof/cartproof/internal/sim/app"
	"github.com/cartproof/cartproof/internal/sim/vfs"
	"github.com/cartproof/cartproof/internal/tempdir"
)

// Errors of the package manager.
var (
	ErrUnknownPackage = errors.New("no such package is installed")
	ErrSystemPackage  = errors.New("the package is part of the system")
	ErrForeignCode    = errors.New("a simulated phone runs only the apps that it came with")
)

// Package is an installed app.
type Package struct {
	app.Manifest
	User   vfs.User
	System bool
}

// APKPath is where the package's file lies.
func (pkg Package) APKPath() string {
	if pkg.System {
		return "/system/priv-app/" + pkg.Label + "/" + pkg.Label + ".apk"
	}
	return "/data/app/" + pkg.Package + "-1/base.apk"
}

// Component names the package's activity, as in "com.example/.Main".
func (pkg Package) Component() string { return pkg.Package + "/" + pkg.Activity }

// Class is the whole name of the activity's class.
func (pkg Package) Class() string {
	if strings.HasPrefix(pkg.Activity, ".") {
		return pkg.Package + pkg.Activity
	}
	return pkg.Activity
}

type installation struct {
	pkg     Package
	app     app.App
	storage *tempdir.Dir
	dataDir string
	// files are those that the app's database is known to have.
	files atomic.Pointer[[]string]
	// main is the main thread of each of the app's processes in turn. Work on its
	// files goes there too, and so falls between one process and the next.
	main queue

	// The phone's lock guards these.
	installed bool
	process   *process
	lastCrash time.Time
	granted   []string
	// killUntil ends the time in which the removal of its old task kills a new process.
	killUntil time.Time
}

func (p *Phone) add(program app.App, system bool) error {
	const firstAppID = 100
	manifest, id := program.Manifest(), firstAppID+len(p.packages)
	if p.packages[manifest.Package] != nil {
		return fmt.Errorf("two apps have the package %s", manifest.Package)
	}
	inst := &installation{
		pkg: Package{manifest, vfs.User{ID: 10000 + id, Name: fmt.Sprintf("u0_a%d", id)}, system},
		app: program, storage: p.storage, dataDir: filepath.Join(p.dir, manifest.Package),
	}
	p.packages[manifest.Package] = inst
	if len(manifest.APK) == 0 {
		manifest.APK = apk.Stub(manifest.Package)
	}
	p.place(inst, manifest.APK)
	if system {
		return nil // it keeps no files
	}
	return os.MkdirAll(inst.dataDir, 0o700)
}

// place makes the app's files appear, and then the app.
func (p *Phone) place(inst *installation, file []byte) {
	p.Machine.Files.Put(p.dataFolder(inst), vfs.Entry{Path: inst.pkg.APKPath(), Mode: 0o644, Owner: systemUser(), Data: file})
	p.mu.Lock()
	defer p.mu.Unlock()
	inst.installed = true
}

func (p *Phone) find(name string) (*installation, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if inst := p.packages[name]; inst != nil && inst.installed {
		return inst, nil
	}
	return nil, fmt.Errorf("%s: %w", name, ErrUnknownPackage)
}

// Package describes an installed app.
func (p *Phone) Package(name string) (Package, bool) {
	inst, err := p.find(name)
	if err != nil {
		return Package{}, false
	}
	return inst.pkg, true
}

// Packages lists the installed apps by name.
func (p *Phone) Packages() []Package {
	var packages []Package
	for name := range p.packages {
		if pkg, installed := p.Package(name); installed {
			packages = append(packages, pkg)
		}
	}
	slices.SortFunc(packages, func(a, b Package) int { return strings.Compare(a.Package, b.Package) })
	return packages
}

// Installed lists the manifests of Packages.
func (p *Phone) Installed() []app.Manifest {
	var manifests []app.Manifest
	for _, pkg := range p.Packages() {
		manifests = append(manifests, pkg.Manifest)
	}
	return manifests
}

// Install stores an APK and keeps the app's data. What runs is still the
// [app.App] of that package, whatever code the file holds.
func (p *Phone) Install(file []byte) error {
	name, err := apk.Package(file)
	if err != nil {
		return err
	}
	inst := p.packages[name]
	if inst == nil || inst.pkg.System {
		return fmt.Errorf("%s: %w", name, ErrForeignCode)
	}
	if bytes.Equal(file, inst.pkg.APK) {
		file = inst.pkg.APK // one copy serves all phones
	}
	return p.whileStopped(inst, "installPackageLI", func() error {
		p.place(inst, file)
		return nil
	})
}

// Uninstall removes an app and its data.
func (p *Phone) Uninstall(name string) error {
	inst, err := p.find(name)
	if err != nil {
		return err
	}
	if inst.pkg.System {
		return ErrSystemPackage
	}
	p.mu.Lock()
	inst.installed = false
	p.mu.Unlock()
	return p.whileStopped(inst, "deletePackageX", func() error {
		p.Machine.Files.Drop(p.dataFolder(inst).Path)
		p.Machine.Files.Drop(path.Dir(inst.pkg.APKPath()))
		return inst.wipe()
	})
}

// ClearData stops an app and empties its private folder.
func (p *Phone) ClearData(name string) error {
	inst, err := p.find(name)
	if err != nil {
		return err
	}
	// An app that finds its files gone when it is killed need not preserve them, which
	// spares it opening them a second time. Among many phones, that is dear.
	p.mu.Lock()
	inst.granted = nil
	if pr := inst.process; pr != nil {
		pr.cancel()
		inst.main.post(func() { _ = inst.wipe() }) // The next one reports any failure.
	}
	p.mu.Unlock()
	return p.whileStopped(inst, "clear data", inst.wipe)
}

func (inst *installation) wipe() error {
	if inst.pkg.System {
		return nil
	}
	inst.forgetFiles()
	if err := inst.storage.Restore(); err != nil {
		return err
	}
	entries, err := os.ReadDir(inst.dataDir)
	if errors.Is(err, fs.ErrNotExist) {
		return os.MkdirAll(inst.dataDir, 0o700)
	}
	for _, entry := range entries {
		err = errors.Join(err, os.RemoveAll(filepath.Join(inst.dataDir, entry.Name())))
	}
	return err
}
