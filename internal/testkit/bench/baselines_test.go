//go:build interop

package bench

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/adb"
	"github.com/cartproof/cartproof/hybrid"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/fault"
	"github.com/cartproof/cartproof/internal/rollout/profile"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
	"github.com/cartproof/cartproof/internal/testkit/adbtest"
	"github.com/cartproof/cartproof/internal/testkit/envtest"
)

// method is one of those in baselines.py.
type method string

const (
	processes method = "processes"
	adbutils  method = "adbutils"
	tuned     method = "tuned"
	u2        method = "u2"
	u2Tuned   method = "u2-tuned"
	u2Batched method = "u2-batched"
)

// String returns the method's name in the table.
func (m method) String() string {
	return map[method]string{
		processes: "`adb` processes", adbutils: "`adbutils`", tuned: "`adbutils`, tuned",
		u2: "`uiautomator2`", u2Tuned: "`uiautomator2`, tuned", u2Batched: "`uiautomator2`, batched",
	}[m]
}

func (m method) isResident() bool { return strings.HasPrefix(string(m), string(u2)) }

const needsPeers = "CARTPROOF_PYTHON must name a Python with adbutils and uiautomator2"

func python(t testing.TB, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), cmp.Or(os.Getenv("CARTPROOF_PYTHON"), "python3"), args...)
	cmd.Stderr = os.Stderr
	return cmd
}

// u2Jar returns the path of the server that the uiautomator2 package ships.
func u2Jar(t testing.TB) string {
	folder, err := python(t, "-c", "import uiautomator2; print(uiautomator2.__path__[0], end='')").Output()
	require.NoError(t, err, needsPeers)
	return filepath.Join(string(folder), "assets", "u2.jar")
}

// job is one line of input to baselines.py.
type job struct {
	Method  method            `json:"method"`
	Serial  string            `json:"serial"`
	Backend string            `json:"backend"`
	Key     string            `json:"key"`
	Queries map[string]string `json:"queries"`
	SID     string            `json:"sid"`
	Steps   []*scriptedStep   `json:"steps"`
}

type scriptedStep struct {
	Turn   json.RawMessage  `json:"turn"`
	Inputs []*scriptedInput `json:"inputs"`
}

type scriptedInput struct {
	Script string `json:"script"`
	// Count is the marker's once this input has landed.
	Count json.Number `json:"count"`
}

func queriesOf(p *profile.Profile) map[string]string {
	queries := map[string]string{"outbox": p.Database.Outbox, "revision": p.Database.Revision}
	for name, mirror := range p.Database.Mirrors {
		queries[name] = mirror.Query
	}
	return queries
}

// baselines is baselines.py, running.
type baselines struct {
	testing.TB
	jobs    *json.Encoder
	results *json.Decoder
}

func startBaselines(t testing.TB, server *adbtest.Server) *baselines {
	python := python(t, "baselines.py")
	python.Env = append(os.Environ(), server.Env()...)
	stdin, err := python.StdinPipe()
	require.NoError(t, err)
	stdout, err := python.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, python.Start())
	t.Cleanup(func() {
		stdin.Close()
		_ = python.Wait() // A failure has shown as a missing result.
	})
	return &baselines{TB: t, jobs: json.NewEncoder(stdin), results: json.NewDecoder(stdout)}
}

// replay has cartproof reset the phone, and a baseline take the steps, which must solve the task.
func (b *baselines) replay(m method, track *track, taskID string, steps []*scriptedStep) (took times) {
	episode, err := track.worker.Reset(b.Context(), envtest.Classic(taskID))
	require.NoError(b, err)
	defer episode.Abandon(b.Context(), fault.New(fault.Interrupted, "a baseline played it"))
	next := track.common
	next.Method, next.SID, next.Steps = m, episode.Session().SID, steps
	require.NoError(b, b.jobs.Encode(next))
	var result struct {
		Seconds []float64
		Status  hybrid.Status
	}
	require.NoError(b, b.results.Decode(&result), "baselines.py failed; "+needsPeers)
	require.Equal(b, hybrid.Pass, result.Status)
	for _, seconds := range result.Seconds {
		took = append(took, seconds*1000)
	}
	return took
}

// recorder notes the turns and inputs of an episode of cartproof's, for the baselines to repeat.
type recorder struct {
	last *trajectory.Step

	on    atomic.Bool
	mu    sync.Mutex
	steps []*scriptedStep
	input *scriptedInput
}

var inputCount = regexp.MustCompile(`idle rev=\d+ inputs=(\d+)`)

func (r *recorder) record(play func()) []*scriptedStep {
	r.on.Store(true)
	play()
	r.on.Store(false)
	r.mu.Lock()
	defer r.mu.Unlock()
	steps := r.steps
	r.steps, r.input = nil, nil
	return steps
}

func (r *recorder) listen(event rollout.Event) {
	if event.Step != nil {
		r.last = event.Step
	}
}

type recordedShell struct {
	adb.Runner
	*recorder
}

func (r *recorder) wrapShell(shell adb.Runner) adb.Runner { return recordedShell{shell, r} }

func (r recordedShell) Run(ctx context.Context, script string) (adb.Output, error) {
	out, err := r.Runner.Run(ctx, script)
	if !r.on.Load() {
		return out, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.steps) > 0 && strings.HasPrefix(script, "input ") {
		step := r.steps[len(r.steps)-1]
		r.input = &scriptedInput{Script: script}
		step.Inputs = append(step.Inputs, r.input)
	} else if marker := inputCount.FindSubmatch(out.Stdout); marker != nil && r.input != nil {
		r.input.Count = json.Number(marker[1])
	}
	return out, err
}

func (r *recorder) wrapBackend(store http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if r.on.Load() && strings.HasSuffix(request.URL.Path, "/turns") {
			turn, _ := io.ReadAll(request.Body) // The store refuses one that is cut short.
			request.Body = io.NopCloser(bytes.NewReader(turn))
			r.mu.Lock()
			r.steps = append(r.steps, &scriptedStep{Turn: turn, Inputs: []*scriptedInput{}})
			r.mu.Unlock()
		}
		store.ServeHTTP(w, request)
	})
}
