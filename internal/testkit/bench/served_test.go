//go:build interop && linux

package bench

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"github.com/cartproof/cartproof/internal/rollout/trajectory"
	"github.com/cartproof/cartproof/internal/testkit/servertest"
)

type object = servertest.Object

// script is an episode that the oracle won, to be played again with no oracle in the way.
type script struct {
	task string
	// ui is empty for the release, which has only one.
	ui               string
	byIndex, byPoint []json.RawMessage
}

// record has the oracle play the release's thirteen kinds, and returns the folder too.
func (l lab) record(binary, ui string, episodes int) (scripts []script, out string) {
	out = filepath.Join(filepath.Dir(binary), fmt.Sprint("played-", ui, episodes))
	if l.scripts[out] != nil {
		return l.scripts[out], out
	}
	args := append(someOf(episodes), "--sim=2", "--out", out, "--tier=all",
		"--family=VU-CHECKOUT,VU-SEARCH-ADD,VU-FILTER-ADD,VU-CHEAPEST-QTY,VU-BUDGET-FALLBACK,VU-COMPARE-SWAP,VU-QTY-ADJUST")
	if ui != "" {
		args = append(args, "--ui", ui, "--hazards=none")
	}
	l.run(binary, append([]string{"run"}, args...)...)
	for dir, err := range trajectory.Folders(out) {
		require.NoError(l, err)
		episode, err := trajectory.Read(dir)
		require.NoError(l, err)
		s := script{task: episode.Task.ID, ui: ui}
		for _, step := range episode.Steps[1:] {
			aimed := *step.Parsed
			if aimed.Index != nil {
				x, y := step.Gesture.Target.Bounds.Center()
				if at := step.Gesture.At; at != nil {
					x, y = at.X, at.Y
				}
				aimed.Index, aimed.X, aimed.Y = nil, new(float64(x)), new(float64(y))
			}
			s.byIndex, s.byPoint = append(s.byIndex, step.Action), append(s.byPoint, aimed.JSON())
		}
		scripts = append(scripts, s)
	}
	l.scripts[out] = scripts
	return scripts, out
}

// served is a process of serve or view.
type served struct {
	testing.TB
	servertest.Client
	pid  int
	stop func()
}

func (l lab) serve(binary string, phones int) *served {
	return l.listen(binary, "serve", fmt.Sprint("--sim=", phones), "--out", l.TempDir(), "--exit-with-stdin")
}

func (l lab) listen(binary string, args ...string) *served {
	cmd := exec.CommandContext(l.Context(), binary, append(args, "--listen=127.0.0.1:0")...)
	cmd.Env = append(os.Environ(), "TMPDIR="+l.TempDir())
	var log strings.Builder
	cmd.Stderr = &log
	_, err := cmd.StdinPipe()
	require.NoError(l, err)
	stdout, err := cmd.StdoutPipe()
	require.NoError(l, err)
	require.NoError(l, cmd.Start())
	s := &served{TB: l, pid: cmd.Process.Pid}
	stopped := make(chan struct{})
	s.stop = sync.OnceFunc(func() {
		close(stopped)
		_, _ = cmd.Process.Kill(), cmd.Wait() // Nothing of it is wanted.
		if l.Failed() {
			l.Logf("%v ended with:\n%s", cmd, log.String()[max(0, log.Len()-2000):])
		}
	})
	l.Cleanup(s.stop)
	go s.holdToCap(stopped)
	var address struct{ URL string }
	require.NoError(l, json.NewDecoder(stdout).Decode(&address))
	s.Client = servertest.NewClient(l, address.URL, labKey)
	return s
}

func (s *served) holdToCap(stopped <-chan struct{}) {
	for tick := time.Tick(200 * time.Millisecond); ; {
		select {
		case <-stopped:
			return
		case <-tick:
			if s.peakMegabytes() > *capFlag {
				s.Errorf("the server grew past the cap of %g MB", *capFlag)
				s.stop()
			}
		}
	}
}

// peakMegabytes is of resident memory. It is 0 once the process has gone.
func (s *served) peakMegabytes() (peak float64) {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.pid))
	_, line, _ := strings.Cut(string(status), "VmHWM:")
	_, _ = fmt.Sscan(line, &peak)
	return peak * 1024 / 1e6
}

// cpu returns the milliseconds that the whole process has used.
func (s *served) cpu() float64 {
	var used unix.Timespec
	require.NoError(s, unix.ClockGettime(int32(^s.pid<<3|2), &used)) // The clock that clock_getcpuclockid(3) gives.
	return float64(used.Nano()) / 1e6
}

// live is an episode, and the actions that will win it.
type live struct {
	path    string
	actions []json.RawMessage
}

func (s *served) reset(played script, options object) *live {
	request := object{"task_id": played.task, "lease_ttl_s": 3600}
	if played.ui != "" {
		request["ui"], request["hazards"] = played.ui, "none"
	}
	maps.Copy(request, options)
	started := servertest.Decode[struct {
		ID string `json:"episode_id"`
	}](s.Call(http.MethodPost, "/v1/episodes", request))
	if options["mode"] == "cua" {
		return &live{"/v1/episodes/" + started.ID, played.byPoint}
	}
	return &live{"/v1/episodes/" + started.ID, played.byIndex}
}

// step returns its milliseconds. The last of an episode must earn +1.
func (s *served) step(e *live) float64 {
	var reply servertest.Response
	took := elapsed(func() { reply = s.must(http.MethodPost, e.path+"/steps", object{"action": e.actions[0]}) })
	if e.actions = e.actions[1:]; len(e.actions) == 0 {
		require.Contains(s, string(reply.Body), `"terminal_reward":1,`, e.path)
	}
	return took
}

func (s *served) must(method, path string, body any) servertest.Response {
	reply := s.Call(method, path, body)
	require.Less(s, reply.Status, http.StatusMultipleChoices, "%s: %.500s", path, reply.Body)
	return reply
}

// clients is how many requests a load has in flight.
const clients = 4

// load keeps every phone of a server in an episode, and steps them in turn.
type load struct {
	*served
	scripts []script
	options object
	waiting chan *live
	begun   atomic.Int64

	mu      sync.Mutex
	done    work
	cpuUsed float64
	steps   times
}

// startLoad leaves each episode at a random step, so that resets have their usual share from the start.
func (l lab) startLoad(binary string, phones int, scripts []script, options object) *load {
	d := &load{served: l.serve(binary, phones), scripts: scripts, options: options, waiting: make(chan *live, phones)}
	d.together(phones, func(n int) {
		e := d.next()
		for range rand.New(rand.NewPCG(uint64(*seedFlag), uint64(n))).IntN(len(e.actions)) {
			d.step(e)
		}
		d.waiting <- e
	})
	return d
}

func (d *load) next() *live {
	return d.reset(d.scripts[int(d.begun.Add(1))%len(d.scripts)], d.options)
}

func (d *load) together(calls int, call func(n int)) {
	var taken atomic.Int64
	var all sync.WaitGroup
	for range min(clients, cap(d.waiting)) {
		all.Go(func() {
			for n := int(taken.Add(1)); n <= calls; n = int(taken.Add(1)) {
				call(n)
			}
		})
	}
	all.Wait()
	require.False(d, d.Failed(), "a client failed")
}

// play takes so many steps, with the resets that they lead to.
func (d *load) play(steps int) {
	cpu, begun := d.cpu(), d.begun.Load()
	d.done.seconds += elapsed(func() {
		d.together(steps, func(int) {
			e := <-d.waiting
			took := d.step(e)
			if len(e.actions) == 0 {
				e = d.next()
			}
			d.waiting <- e
			d.mu.Lock()
			defer d.mu.Unlock()
			d.steps = append(d.steps, took)
		})
	}) / 1000
	d.cpuUsed += d.cpu() - cpu
	d.done.steps += steps
	d.done.episodes += int(d.begun.Load() - begun)
}

// inTurns warms the loads with one turn, and has them share the machine's drift over ten more.
func inTurns(steps int, loads ...*load) {
	for turn := range 11 {
		for _, d := range loads {
			d.play(max(1, steps/10))
			if turn == 0 {
				d.done, d.cpuUsed, d.steps = work{}, 0, nil
			}
		}
	}
}
