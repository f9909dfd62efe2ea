package devicedb

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"

	"github.com/cartproof/cartproof/adb"
)

// Device opens the shell that a [Source] keeps in the app's folder. An [*adb.Device] is one.
type Device interface {
	NewSession(under []string, setup ...string) adb.Session
}

// way is one means of getting a shell in the app's folder.
type way struct {
	under []string
	// setup sets $home and $protected, the app's two folders for the user in front.
	setup string
}

// waysInto lists run-as, a shell after `adb root`, and the su of a userdebug build.
func waysInto(pkg string) []way {
	protected := "; protected=/data/user_de/$user/" + adb.Quote(pkg)
	asRoot := adb.FindUser + "; home=/data/user/$user/" + adb.Quote(pkg) + protected
	return []way{{adb.RunAs(pkg), "home=$PWD" + protected}, {nil, asRoot}, {[]string{"su", "0"}, asRoot}}
}

// remote runs scripts in the app's folder.
type remote struct {
	device Device
	ways   []way
	files  files
	mark   string
	// shell came in by ways[way], which worked last. It is nil until then.
	shell adb.Session
	way   int
	// onlyDD says that the shell garbles the bytes that it reads itself.
	onlyDD bool
	stats  Stats // of the snapshot under way
}

func newRemote(device Device, pkg, path string) remote {
	return remote{device: device, ways: waysInto(pkg), files: filesOf(path), mark: rand.Text()[:16]}
}

func (r *remote) script() *script {
	s := &script{text: make([]byte, 0, 512)}
	if r.onlyDD {
		s.raw("bytes() { false; }; ")
	}
	return s
}

func (r *remote) setup() []string {
	return []string{r.ways[r.way].setup, variables(r.mark, r.files), functions}
}

// run makes one round trip, unless it has to look for a way in.
func (r *remote) run(ctx context.Context, s *script) (reply, error) {
	if r.shell != nil {
		if rep, err := r.try(ctx, s); r.shell != nil {
			return rep, err
		}
	}
	var refusal error
	for range r.ways {
		r.shell = r.device.NewSession(r.ways[r.way].under, r.setup()...)
		rep, err := r.try(ctx, s)
		if r.shell != nil {
			return rep, err
		}
		if r.way == 0 {
			refusal = err
		}
		r.way = (r.way + 1) % len(r.ways)
	}
	return reply{}, fmt.Errorf("%w (%w): check the package name, and install a debuggable build or run 'adb root'", ErrAccess, refusal)
}

// try runs a script in the open shell. If it could not start there, try leaves that shell.
func (r *remote) try(ctx context.Context, s *script) (reply, error) {
	const killed = 128
	out, err := r.send(ctx, s.command(), s.most)
	r.stats.RoundTrips++
	r.stats.Bytes += int64(len(out.Stdout) + len(out.Stderr))
	exit, exited := errors.AsType[*adb.ExitError](err)
	switch {
	case err != nil && !exited:
		return reply{}, err
	case exited && exit.ExitCode < killed && !bytes.Contains(out.Stdout, []byte(r.mark)):
		r.leave()
		return reply{}, errors.New(excerpt(append(out.Stdout, out.Stderr...)))
	}
	sections, err := parseReply(out.Stdout, r.mark)
	return reply{sections, out.Stderr}, err
}

func (r *remote) leave() {
	if r.shell != nil {
		_ = r.shell.Close() // It only hangs up.
		r.shell = nil
	}
}

// maxRun is a reply that is safely within what [adb.Runner.Run] takes.
const maxRun = 32 << 20

func (r *remote) send(ctx context.Context, command string, most int64) (adb.Output, error) {
	if most <= maxRun {
		return r.shell.Run(ctx, command)
	}
	var stdout bytes.Buffer
	out, err := r.shell.Stream(ctx, command, &stdout)
	out.Stdout = stdout.Bytes()
	return out, err
}
