package adbtest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/adb"
	"github.com/cartproof/cartproof/internal/sim/adbd"
)

// HostDevice is a daemon whose shell is a real one on this machine, over a temporary folder.
// That is no sandbox: paths under /data and /sdcard in scripts are rewritten to lie in the folder,
// and everything else is the host's own.
type HostDevice struct {
	*adbd.Server
	system *hostSystem
}

// StartHostDevice starts a device with Android's own shell and tools: mksh and toybox, and the host's
// dd, which Debian's toybox lacks. It takes at most one config. The test fails if a tool is missing.
func StartHostDevice(t testing.TB, config ...adbd.Config) *HostDevice {
	t.Helper()
	d := start(t, lookPath(t, "mksh"), "", config)
	toybox := lookPath(t, "toybox")
	names, err := exec.CommandContext(t.Context(), toybox).Output()
	require.NoError(t, err)
	links := map[string]string{"dd": lookPath(t, "dd"), "sh": d.system.shell, "toybox": toybox}
	for name := range strings.FieldsSeq(string(names)) {
		if links[name] == "" && name != "su" { // Android's su is another program, and user builds have none
			links[name] = toybox
		}
	}
	for name, target := range links {
		require.NoError(t, os.Symlink(target, d.Path("/bin/"+name)))
	}
	return d
}

// StartPlainDevice is [StartHostDevice] with the host's /bin/sh and tools, for tests that must run anywhere.
func StartPlainDevice(t testing.TB, config ...adbd.Config) *HostDevice {
	t.Helper()
	return start(t, "/bin/sh", ":"+os.Getenv("PATH"), config)
}

func start(t testing.TB, shell, morePath string, config []adbd.Config) *HostDevice {
	t.Helper()
	// Not t.TempDir: its name comes from the test's, and this one goes into scripts unquoted.
	root, err := os.MkdirTemp("", "device")
	require.NoError(t, err)
	t.Cleanup(func() { os.RemoveAll(root) })
	d := &HostDevice{system: &hostSystem{root: root, shell: shell, path: root + "/bin" + morePath}}
	for _, dir := range []string{"/bin", "/data/data", "/data/user", "/data/local/tmp", "/sdcard"} {
		require.NoError(t, os.MkdirAll(d.Path(dir), 0o755))
	}
	require.NoError(t, os.Symlink("../data", d.Path("/data/user/0")))
	d.AddCommand(t, "run-as", `pkg=$1 id=0
shift
[ "$1" = --user ] && id=$2 && shift 2
cd "`+d.Path("/data/user")+`/$id/$pkg" 2>/dev/null || { echo "run-as: unknown package: $pkg" >&2; exit 1; }
exec "$@"`)

	cfg := adbd.Config{Product: "host", Model: "Host", Device: "host"}
	if len(config) > 0 {
		cfg = config[0]
	}
	d.Server, err = adbd.Start(t.Context(), d.system, cfg)
	require.NoError(t, err)
	d.system.daemon.Store(d.Server)
	t.Cleanup(func() { d.Close() })
	return d
}

// Path is where a path of the device lies on the host.
func (d *HostDevice) Path(devicePath string) string { return d.system.hostPath(devicePath) }

// AddApp makes a debuggable app that run-as knows, and returns its data folder on the host.
// That has an empty "databases" folder.
func (d *HostDevice) AddApp(t testing.TB, pkg string) string {
	t.Helper()
	dir := d.Path("/data/data/" + pkg)
	require.NoError(t, os.MkdirAll(filepath.Join(dir, "databases"), 0o755))
	return dir
}

// AddCommand puts a shell script on the device's PATH, in place of any command of that name.
// $ADBD_ROOT is 1 in it if the daemon runs as root.
func (d *HostDevice) AddCommand(t testing.TB, name, script string) {
	t.Helper()
	// A child writes it: a file that this process had open for writing during some other test's
	// fork could not be run ("text file busy").
	cmd := exec.CommandContext(t.Context(), "/bin/sh", "-c", `rm -f "$0" && cat >"$0" && chmod 755 "$0"`, d.Path("/bin/"+name))
	cmd.Stdin = strings.NewReader("#!" + d.system.shell + "\n" + script + "\n")
	require.NoError(t, cmd.Run())
}

// Direct returns a client that reaches the device with no server, and is closed with the test.
func (d *HostDevice) Direct(t testing.TB) *adb.Device {
	device := adb.Direct(d.Addr())
	t.Cleanup(func() { device.Close() })
	return device
}

// Through attaches the device to a server, and returns a client that is closed with the test.
func (d *HostDevice) Through(t testing.TB, s *Server) *adb.Device {
	t.Helper()
	device := s.Client().Device(s.Connect(t, d.Addr()))
	t.Cleanup(func() { device.Close() })
	return device
}

// OpenPort lets hosts reach a loopback port of this machine as a port of the device.
func (d *HostDevice) OpenPort(port int) { d.system.ports.Store(port, true) }
