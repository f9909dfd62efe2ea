// Package robolectric runs the Android app's real code, on the real Android
// framework with native SQLite and graphics, as an app of the simulated phone.
// The device server's real code runs beside it.
// It needs Java, a clone of the repository and .ci/install-android.sh.
package robolectric

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/cartproof/cartproof/backend/wire"
	"github.com/cartproof/cartproof/internal/sim/app"
)

// The API levels whose frameworks android/pom.xml fetches.
const (
	OldestAPI = 26
	NewestAPI = 35
)

// Build is the app and its host, compiled.
type Build struct {
	classes, jars string
	apk           []byte
}

// Compile compiles the sources in the repository's folder android into an empty
// folder. The manifest, resources and assets are those of its store.apk.
func Compile(ctx context.Context, android, into string) (*Build, error) {
	android, err := filepath.Abs(android)
	if err != nil {
		return nil, err
	}
	apkPath := filepath.Join(android, "store.apk")
	b := &Build{classes: into}
	if b.apk, err = os.ReadFile(apkPath); err != nil {
		return nil, err
	}
	if b.jars, err = output(ctx, filepath.Join(android, "fetch.sh")); err != nil {
		return nil, err
	}
	_, err = output(ctx, "javac", "-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-proc:none", "-nowarn", "-d", into,
		"-classpath", b.classPath(), "-sourcepath", filepath.Join(android, "src")+":"+filepath.Join(android, "server")+":"+filepath.Join(android, "host"),
		filepath.Join(android, "host/com/cartproof/host/Main.java"), filepath.Join(android, "host/com/cartproof/host/AppProcess.java"),
		filepath.Join(android, "host/com/cartproof/host/ServerProcess.java"), filepath.Join(android, "src/com/cartproof/store/StoreApplication.java"))
	if err != nil {
		return nil, err
	}
	// Robolectric finds an app through the file that Android's build tools write.
	config := filepath.Join(into, "com/android/tools/test_config.properties")
	properties := fmt.Sprintf("android_merged_manifest=%s\nandroid_resource_apk=%s\nandroid_custom_package=%s\n",
		filepath.Join(android, "AndroidManifest.xml"), apkPath, wire.Package)
	return b, errors.Join(os.MkdirAll(filepath.Dir(config), 0o755), os.WriteFile(config, []byte(properties), 0o644))
}

func (b *Build) classPath() string { return b.classes + ":" + filepath.Join(b.jars, "host", "*") }

func output(ctx context.Context, name string, args ...string) (string, error) {
	var stderr strings.Builder
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s (.ci/install-android.sh installs what it needs): %w\n%s", filepath.Base(name), err, &stderr)
	}
	return strings.TrimSpace(string(out)), nil
}

// Host is one JVM. As an app.App it serves one process at a time, so each phone
// that is in use needs a Host of its own.
type Host struct {
	jvm *jvm
	apk []byte
	// free holds a token while no process lives.
	free    chan struct{}
	current atomic.Pointer[process]
}

var _ app.App = (*Host)(nil)

// Start starts a JVM with the framework of an API level, and waits until it answers.
func (b *Build) Start(ctx context.Context, api int) (*Host, error) {
	vm, err := b.startJVM(ctx, api, "AppProcess")
	if err != nil {
		return nil, err
	}
	h := &Host{jvm: vm, apk: b.apk, free: make(chan struct{}, 1)}
	h.free <- struct{}{}
	return h, nil
}

// startJVM runs a class of android/host. Its first call makes it load the framework.
func (b *Build) startJVM(ctx context.Context, api int, class string) (*jvm, error) {
	vm, err := startJVM(
		"-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Xmx1g",
		"--add-opens=java.base/java.io=ALL-UNNAMED", "--add-opens=java.base/jdk.internal.access=ALL-UNNAMED",
		"-Drobolectric.offline=true", "-Drobolectric.dependency.dir="+filepath.Join(b.jars, "sdk"),
		"-Drobolectric.enabledSdks="+strconv.Itoa(api), "-Drobolectric.useRealAni=true", "-Drobolectric.conscryptMode=OFF",
		"-classpath", b.classPath(), "com.cartproof.host.Main", "com.cartproof.host."+class)
	if err != nil {
		return nil, err
	}
	if _, err := vm.call(ctx, call{"op": "kill"}); err != nil {
		return nil, errors.Join(err, vm.close())
	}
	return vm, nil
}

// Close ends the JVM.
func (h *Host) Close() error { return h.jvm.close() }

// Manifest describes the store's app.
func (h *Host) Manifest() app.Manifest {
	return app.Manifest{
		Package: wire.Package, Activity: wire.Activity, Label: wire.Label,
		Debuggable: true, VersionCode: wire.AppVersion, VersionName: "2.0", APK: h.apk,
	}
}

// Start gives the app a new Application, with its databases in the phone's data folder.
func (h *Host) Start(ctx context.Context, sys app.System) (app.Process, error) {
	select {
	case <-h.free:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	p, err := startProcess(ctx, h, sys)
	if err != nil {
		h.free <- struct{}{}
		return nil, err
	}
	h.current.Store(p)
	return p, nil
}

// Resize changes the configuration to a window of so many pixels, as a rotation
// does, and remakes the activity. The phone's own window stays as it is.
func (h *Host) Resize(width, height int) error {
	p := h.current.Load()
	if p == nil {
		return errDead
	}
	return p.do(call{"op": "configure", "qualifiers": qualifiers(width, height, p.sys.Density)})
}

// OpenWithRoom opens the running app's database with the Room library, as an app
// of that schema would, and returns Room's objection if it has one.
func (h *Host) OpenWithRoom(version int, identityHash string) error {
	p := h.current.Load()
	if p == nil {
		return errDead
	}
	return p.do(call{"op": "room", "name": wire.Database, "version": version, "hash": identityHash})
}

// qualifiers names a configuration as Android's resource folders do.
func qualifiers(width, height, density int) string {
	const baseDensity = 160
	return fmt.Sprintf("w%ddp-h%ddp-%ddpi", width*baseDensity/density, height*baseDensity/density, density)
}
