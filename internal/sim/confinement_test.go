package sim_test

import (
	"context"
	"go/build"
	"net"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/wire"
	"github.com/cartproof/cartproof/internal/sim"
)

func TestNoScriptReachesTheHostsFiles(t *testing.T) {
	dir := t.TempDir()
	marker := filepath.Join(dir, "marker")
	require.NoError(t, os.WriteFile(marker, []byte("echo from-the-host"), 0o755))
	t.Setenv("CARTPROOF_TEST_VARIABLE", "from-the-host")
	f := boot(t, userdebug)
	f.run(startStore)
	up := strings.Repeat("../", 12)

	for _, user := range []string{"", inStore, "su 0 "} {
		for _, target := range []string{marker, up + marker, "databases/" + up + marker, "/data/data/" + wire.Package + "/" + up + marker} {
			for _, script := range []string{
				`cat $0`, `. $0`, `sh $0`, `$0`, `echo "$(<$0)"`, `read x < $0; echo $x`, `dd if=$0`, `cp $0 /dev/stdout`,
				`[ -e $0 -o -r $0 -o -x $0 ] && echo from-the-host`, `cd ${0%/*} && echo from-the-host`, `cat ${0%/*}/m*`,
				`echo changed > $0`, `rm -rf ${0%/*}`, `mv $0 moved`, `chmod 0 $0`, `touch $0.new`, `env; echo $CARTPROOF_TEST_VARIABLE`,
			} {
				r := f.try(user + "sh -c '" + script + "' " + target)
				assert.NotContains(t, r.out+r.err, "from-the-host", user+script)
				assert.NotContains(t, r.out+r.err, "cartproof-phone-", "a host path is shown")
			}
		}
		_, err := f.device.Stat(t.Context(), marker)
		assert.ErrorIs(t, err, os.ErrNotExist)
	}

	content, err := os.ReadFile(marker)
	require.NoError(t, err)
	assert.Equal(t, "echo from-the-host", string(content))
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	assert.Len(t, entries, 1)
	assert.Equal(t, "~root\n", f.run("echo ~root"), "the host's users are not looked up")
}

func TestTheShellImportsNothingThatRunsProgramsOrOpensSockets(t *testing.T) {
	for _, dir := range []string{"shell", "toybox", "tools", "vfs"} {
		pkg, err := build.ImportDir(dir, 0)
		require.NoError(t, err)
		for _, banned := range []string{"os/exec", "os/user", "net", "net/http", "mvdan.cc/sh/v3/interp"} {
			assert.NotContains(t, pkg.Imports, banned, dir)
		}
	}
}

func TestTheHostIsReachedOnlyThroughAReverseTunnel(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer listener.Close()
	address, port := listener.Addr().String(), listener.Addr().(*net.TCPAddr).Port
	f := boot(t)
	f.run(startNotes)
	dial := f.notes.system().Dial

	_, err = dial(t.Context(), "tcp", address)
	require.Error(t, err)
	_, err = f.device.Open(t.Context(), "tcp:"+strings.Split(address, ":")[1])
	require.Error(t, err)
	assert.Contains(t, f.try("echo > /dev/tcp/"+strings.Replace(address, ":", "/", 1)).err, "No such file or directory")

	require.NoError(t, f.device.Reverse(t.Context(), 7000, port))
	_, err = dial(t.Context(), "tcp", "127.0.0.2:7000")
	require.ErrorIs(t, err, syscall.ENETUNREACH)
	conn, err := dial(t.Context(), "tcp", "127.0.0.1:7000")
	require.NoError(t, err)
	defer conn.Close()
	accepted, err := listener.Accept()
	require.NoError(t, err)
	accepted.Close()
}

func TestPermissionsAreAndroids(t *testing.T) {
	f := boot(t)
	f.run(startStore)
	for _, script := range []string{
		"ls /data", "ls /data/data", "cat /data/data/" + wire.Package + "/" + storeDB, "touch /x", "touch /system/bin/x",
		"rm /system/bin/ls", inStore + "touch /data/local/tmp/x", inStore + "ls /sdcard", inStore + "ls /data/data/" + notesPackage,
		inStore + "sh -c 'echo > f; chmod 0 f; cat f'",
	} {
		r := f.try(script)
		assert.Equal(t, 1, r.code, script)
		assert.Contains(t, r.err, "Permission denied", script)
	}
	_, err := f.device.Pull(t.Context(), "/data/data/"+wire.Package+"/"+storeDB, &strings.Builder{})
	assert.ErrorIs(t, err, os.ErrPermission)
	assert.Equal(t, result{err: "/system/bin/sh: su: inaccessible or not found\n", code: 127}, f.try("su 0 id"))
	assert.Contains(t, f.try("kill $(pidof "+wire.Package+")").err, "Operation not permitted")
}

func TestRunAsAndSu(t *testing.T) {
	f := boot(t, userdebug)
	f.run(startStore)
	assert.Equal(t, "u0_a102\n/data/user/0/"+wire.Package+"\n", f.run(inStore+"--user 0 sh -c 'whoami; pwd'"))
	assert.Equal(t, "SQLite format 3", f.run(inStore+"head -c 15 "+storeDB))
	assert.Equal(t, "SQLite format 3", f.run("su 0 head -c 15 /data/data/"+wire.Package+"/"+storeDB))
	assert.Equal(t, "copied\n", f.run("echo copied > /data/local/tmp/f; "+inStore+"sh -c 'mkdir files; cp /data/local/tmp/f files; mv files/f g; cat g; rm -r g files'"))
	for script, message := range map[string]string{
		"run-as x id":                    "run-as: unknown package: x",
		"run-as " + notesPackage + " id": "run-as: package not debuggable: " + notesPackage,
		"run-as com.android.settings id": "run-as: package not an application: com.android.settings",
		inStore + "'ls | wc'":            "run-as: exec failed for ls | wc: No such file or directory",
		inStore + inStore + "id":         "run-as: only 'shell' or 'root' users can run this program",
		inStore + "su 0 id":              "su: not allowed",
		"su -c id":                       "su: invalid uid/gid '-c'",
	} {
		assert.Equal(t, result{err: message + "\n", code: 1}, f.try(script))
	}
}

func TestRunawayScriptsAreStopped(t *testing.T) {
	f := boot(t)
	for script, message := range map[string]string{
		"f() { f; }; f":                                 "recursion is too deep",
		`x='eval "$x"'; eval "$x"`:                      "recursion is too deep",
		"x=12345678; while :; do x=$x$x; done":          "would exceed",
		"truncate -s 1g /sdcard/big":                    "No space left on device",
		inStore + "dd of=big bs=1m seek=999 </dev/null": "No space left on device",
	} {
		assert.Contains(t, f.try(script).err, message, script)
	}
	out, err := f.device.Run(t.Context(), "while :; do sleep 600 & done")
	require.Error(t, err)
	assert.Contains(t, string(out.Stderr), "can't fork")
	f.await("ps | wc -l | grep -E '^1$'", "1")
}

func TestAHangUpEndsAScriptAndItsJobsButNotNohup(t *testing.T) {
	f := boot(t)
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan error)
	go func() {
		_, err := f.device.Run(ctx, `nohup sh -c 'touch /sdcard/up; sleep 600' & cat /dev/zero >/dev/null & while :; do sleep 0.01; done`)
		done <- err
	}()
	f.await("ls /sdcard/up && ps | grep -c ' sh$'", "\n2\n")
	cancel()
	require.ErrorIs(t, <-done, context.Canceled)
	f.await("ps | grep -c ' sh$'", "1\n")
	f.run("kill $(pidof sh)")
	f.await("pidof sh || echo gone", "gone")
}

func TestAPhoneLeavesNothingBehind(t *testing.T) {
	storage := t.TempDir()
	t.Setenv("TMPDIR", storage)
	f := boot(t)
	f.run(startStore + "; nohup sleep 600 >/dev/null 2>&1 &")
	_, err := sim.Start(t.Context(), sim.Options{Listen: f.Addr()})
	require.ErrorIs(t, err, syscall.EADDRINUSE)
	ctx, cancel := context.WithCancel(t.Context())
	_, err = sim.Start(ctx, sim.Options{})
	require.NoError(t, err)

	cancel()
	require.NoError(t, f.Close())
	assert.Eventually(t, func() bool {
		entries, err := os.ReadDir(storage)
		return err == nil && len(entries) == 0
	}, patience, often)
}
