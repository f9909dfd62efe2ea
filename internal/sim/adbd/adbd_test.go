package adbd_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"io/fs"
	"net"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/cartproof/cartproof/adb"
	"github.com/cartproof/cartproof/adb/transport"
	"github.com/cartproof/cartproof/internal/sim/adbd"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// parrot is a system that runs nothing and owns nothing. It repeats a script, and answers each line
// of an open shell with the marks alone.
type parrot struct{}

var mark = regexp.MustCompile(`echo (\w+) >&2$`)

func (parrot) Run(_ context.Context, cmd adbd.Command) int {
	if cmd.Script != "" {
		fmt.Fprintln(cmd.Stdout, cmd.Script)
		fmt.Fprintln(cmd.Stderr, "tty", cmd.TTY)
		return 3
	}
	for lines := bufio.NewScanner(cmd.Stdin); lines.Scan(); {
		if found := mark.FindStringSubmatch(lines.Text()); found != nil {
			fmt.Fprintln(cmd.Stdout, found[1]+"0")
			fmt.Fprintln(cmd.Stderr, found[1])
		} else {
			fmt.Fprintf(cmd.Stdout, "<%s>\n", lines.Text())
			return 0
		}
	}
	return 0
}
func (parrot) Stat(string, bool) (fs.FileInfo, error)               { return nil, fs.ErrPermission }
func (parrot) ReadDir(string, bool) ([]fs.FileInfo, error)          { return nil, fs.ErrPermission }
func (parrot) Open(string, bool) (io.ReadCloser, error)             { return nil, fs.ErrPermission }
func (parrot) WriteFile(string, io.Reader, fs.FileMode, bool) error { return fs.ErrPermission }
func (parrot) Dial(context.Context, int) (net.Conn, error)          { return nil, fs.ErrPermission }

func start(t testing.TB) (*adbd.Server, *adb.Device) {
	server, err := adbd.Start(t.Context(), parrot{}, adbd.Config{Device: "bird"})
	require.NoError(t, err)
	device := adb.Direct(server.Addr())
	t.Cleanup(func() {
		device.Close()
		server.Close()
	})
	return server, device
}

func converse(t testing.TB, device *adb.Device, service, input string) string {
	conn, err := device.Open(t.Context(), service)
	require.NoError(t, err, service)
	defer conn.Close()
	_, _ = io.WriteString(conn, input)
	reply, err := io.ReadAll(conn)
	require.NoError(t, err)
	return string(reply)
}

func TestServicesOnTheWire(t *testing.T) {
	_, device := start(t)
	for _, c := range []struct{ service, input, reply string }{
		{"exec:a", "", "a\ntty true\n"},
		{"shell:a", "", "a\ntty true\n"},
		{"shell,pty:a", "", "a\r\ntty true\r\n"},
		{"shell:", "ax\x7fb\r", "bird:/ $ ax\x1b[D \x1b[Db\r\n<ab>\r\n"},
		{"shell,v2,TERM=xterm,raw:a", "", "\x01\x02\x00\x00\x00a\n\x02\x0a\x00\x00\x00tty false\n\x03\x01\x00\x00\x00\x03"},
		{"abb_exec:package\x00path\x00it's", "", `cmd 'package' 'path' 'it'\''s'` + "\ntty true\n"},
		{"sync:", "STAT\x01\x00\x00\x00/QUIT\x00\x00\x00\x00", "STAT" + strings.Repeat("\x00", 12)},
		{"sync:", "RECV\x01\x04\x00\x00", "FAIL\x0d\x00\x00\x00path too long"},
		{"reverse:forward:tcp:0;tcp:9", "", "OKAY000540000"},
		{"reverse:forward:norebind:tcp:40000;tcp:9", "", "FAIL001dcannot rebind existing socket"},
		{"reverse:list-forward", "", "0015host tcp:40000 tcp:9\n"},
		{"reverse:killforward-all", "", "OKAY"},
		{"reverse:list-forward", "", "0000"},
	} {
		assert.Equal(t, c.reply, converse(t, device, c.service, c.input), "%q", c.service)
	}
	for _, service := range []string{"", "shell", "reboot:", "tcp:80", "tcp:80:example.com", "localabstract:x"} {
		_, err := device.Open(t.Context(), service)
		assert.ErrorIs(t, err, adb.ErrRefused, service)
	}
}

func TestForbiddenFiles(t *testing.T) {
	_, device := start(t)
	_, pull := device.Pull(t.Context(), "/data/x", io.Discard)
	_, stat := device.Stat(t.Context(), "/data/x")
	_, list := device.List(t.Context(), "/data")
	for _, err := range []error{pull, stat, list, device.Push(t.Context(), strings.NewReader("x"), "/data/x", 0o644)} {
		assert.ErrorIs(t, err, fs.ErrPermission)
	}
}

func TestACutStrikesItsOwnReplyOnce(t *testing.T) {
	server, device := start(t)
	fired, otherFired := server.CutNext(adbd.Cut{Match: "target", After: 3}), server.CutNext(adbd.Cut{Match: "never sent"})
	assert.Equal(t, "other\ntty true\n", converse(t, device, "exec:other", ""))
	assert.Equal(t, "tar", converse(t, device, "exec:target", ""))
	assert.Equal(t, "target\ntty true\n", converse(t, device, "exec:target", ""))
	assert.Equal(t, []bool{true, false}, []bool{fired(), otherFired()})

	server.CutNext(adbd.Cut{After: 1})
	server.ClearFailures()
	server.CutNext(adbd.Cut{Match: "short", After: 100})
	shell := device.Shell()
	for _, script := range []string{"short", "next", "next"} {
		_, err := shell.Run(t.Context(), script)
		require.NoError(t, err)
	}
}

func TestLatencyIsAddedToEachRoundTrip(t *testing.T) {
	server, device := start(t)
	server.SetLatency(20 * time.Millisecond)
	began := time.Now()
	_, err := device.Shell().Run(t.Context(), "a")
	require.NoError(t, err)
	assert.GreaterOrEqual(t, time.Since(began), time.Duration(device.Stats().RoundTrips)*20*time.Millisecond)
}

func TestStrangersAreDropped(t *testing.T) {
	server, device := start(t)
	conn, err := net.Dial("tcp", server.Addr())
	require.NoError(t, err)
	defer conn.Close()
	_, err = io.WriteString(conn, "GET / HTTP/1.1\r\nHost: localhost\r\n\r\n")
	require.NoError(t, err)
	reply, _ := io.ReadAll(conn)
	assert.Empty(t, reply)
	assert.Equal(t, "a\ntty true\n", converse(t, device, "exec:a", ""))
}

func TestATakenPortIsAnError(t *testing.T) {
	server, _ := start(t)
	_, err := adbd.Start(t.Context(), parrot{}, adbd.Config{Listen: server.Addr()})
	assert.ErrorContains(t, err, "address already in use")
}

// Nothing that a host sends on one stream may hurt the next.
func FuzzServices(f *testing.F) {
	f.Add("sync:", []byte("SEND\x03\x00\x00\x00a,1DATA\x01\x00\x00\x00xDONE0000"))
	f.Add("sync:", []byte("LIS2\x01\x00\x00\x00/STA2\x00\x00\x00\x00"))
	f.Add("shell,v2,pty:", transport.AppendShellPacket(nil, transport.ShellStdin, []byte("a\x1b[D\r")))
	f.Add("reverse:forward:norebind:tcp:1;tcp:2", []byte{})
	_, device := start(f)
	f.Fuzz(func(t *testing.T, service string, input []byte) {
		if conn, err := device.Open(t.Context(), service); err == nil {
			_, _ = conn.Write(input)
			conn.Close()
		}
		require.Equal(t, "a\ntty true\n", converse(t, device, "exec:a", ""))
	})
}

// BenchmarkRoundTrip is the cost of both ends of the transport, with a shell that does nothing.
func BenchmarkRoundTrip(b *testing.B) {
	_, device := start(b)
	shell := device.Shell()
	b.ReportAllocs()
	for b.Loop() {
		if _, err := shell.Run(b.Context(), "input tap 100 200"); err != nil {
			b.Fatal(err)
		}
	}
}

// BenchmarkIdleConnection is the memory of a daemon, a client and an open shell.
func BenchmarkIdleConnection(b *testing.B) {
	const phones = 200
	inUse := func() float64 {
		var m runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&m)
		return float64(m.HeapAlloc + m.StackInuse)
	}
	before := inUse()
	for range phones {
		_, device := start(b)
		_, err := device.Shell().Run(b.Context(), "true")
		require.NoError(b, err)
	}
	b.ReportMetric((inUse()-before)/phones/1024, "KiB/phone")
	b.ReportMetric(0, "ns/op")
}
