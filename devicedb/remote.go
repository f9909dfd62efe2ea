package devicedb

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"

	"github.com/cartproof/cartproof/adb"
)

// access is a way into the app's folder. They are tried in this order.
type access int

const (
	byRunAs access = iota
	asRoot         // after `adb root`
	bySu           // a userdebug build without `adb root`
	accessCount
)

// remote runs scripts in the app's folder.
type remote struct {
	shell  adb.Runner
	pkg    string
	files  files
	mark   string
	access access // the way that worked last
	stats  Stats  // of the snapshot under way
}

func newRemote(shell adb.Runner, pkg, path string) remote {
	return remote{shell: shell, pkg: pkg, files: filesOf(path), mark: rand.Text()[:16]}
}

func (r *remote) script() *script {
	return &script{text: make([]byte, 0, 1024), mark: r.mark, files: r.files}
}

func (r *remote) command(way access, body string) string {
	if way == byRunAs {
		return adb.Quote("run-as", r.pkg, "sh", "-c", body)
	}
	body = adb.Quote("cd", "/data/data/"+r.pkg) + " && [ -r . ] || exit 1; " + body
	if way == asRoot {
		return adb.Quote("sh", "-c", body)
	}
	return adb.Quote("su", "0", "sh", "-c", body)
}

// run makes one round trip, unless it has to look for a way in.
func (r *remote) run(ctx context.Context, s *script) (reply, error) {
	s.raw("echo " + r.mark + " " + string(stepEnd) + " 0")
	var refusal []byte
	for i := range accessCount {
		way := (r.access + i) % accessCount
		out, err := r.send(ctx, r.command(way, string(s.text)), s.most)
		r.stats.RoundTrips++
		r.stats.Bytes += int64(len(out.Stdout) + len(out.Stderr))
		var exit *adb.ExitError
		if err != nil && !errors.As(err, &exit) {
			return reply{}, err
		}
		if !r.refused(out, exit) {
			r.access = way
			sections, err := parseReply(out.Stdout, r.mark)
			return reply{sections, out.Stderr}, err
		}
		if way == byRunAs {
			refusal = bytes.Join([][]byte{out.Stdout, out.Stderr}, nil)
		}
	}
	return reply{}, fmt.Errorf("%w (%s): check the package name, and install a debuggable build or run 'adb root'",
		ErrAccess, excerpt(refusal))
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

// refused reports whether the script never started. A shell without exit codes gives only the text.
func (r *remote) refused(out adb.Output, exit *adb.ExitError) bool {
	const killed = 128
	if bytes.Contains(out.Stdout, []byte(r.mark)) {
		return false
	}
	return exit != nil && exit.ExitCode < killed || bytes.HasPrefix(out.Stdout, []byte("run-as: "))
}
