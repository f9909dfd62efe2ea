//go:build interop && linux

package bench

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/gorilla/websocket"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof"
	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/internal/server/dashboard/index"
	"github.com/cartproof/cartproof/internal/testkit/modeltest"
	"github.com/cartproof/cartproof/internal/testkit/servertest"
)

// commands play five kinds, short and long, which both sizes have in equal shares.
func (l lab) commands() (results table) {
	binary, few := l.current(), scaled(5)
	text, pictures := map[int]string{}, map[int]string{}
	model := modeltest.Start(l, modeltest.InTurn(modeltest.Say(string(cartproof.Scroll("down")))))
	play := func(outs map[int]string, flags ...string) func(int) []string {
		return func(n int) []string {
			outs[n] = l.TempDir()
			return slices.Concat([]string{"run", "--sim=2", "--out", outs[n], "--tier=t1", "--family=VU-CHECKOUT,VU-REORDER,VU-RESEARCH,VU-ERRAND"}, someOf(n), flags)
		}
	}
	read := func(outs map[int]string, command string, flags ...string) func(int) []string {
		return func(n int) []string { return append([]string{command, outs[n]}, flags...) }
	}
	file := filepath.Join(l.TempDir(), "written")
	for _, c := range []struct {
		name string
		size int
		args func(n int) []string
	}{
		{"tasks", scaled(19), func(n int) []string { return append([]string{"tasks"}, someOf(n)...) }},
		{"run", few, play(text)},
		{"run --mode both", few, play(pictures, "--mode=both")},
		{"run --agent model", few, play(map[int]string{}, "--agent=model", "--model=mock", "--max-turns=10", "--base-url", model.URL)},
		{"replay", few, read(text, "replay", "--sim=2")},
		{"rescore", few, read(text, "rescore")},
		{"export", few, read(text, "export")},
		{"export --reasons", few, read(text, "export", "--reasons")},
		{"export --mode cua", few, read(pictures, "export", "--mode=cua")},
		{"export --mode cua --format trl", few, func(n int) []string {
			return read(pictures, "export", "--mode=cua", "--format=trl", "-o", filepath.Join(l.TempDir(), "trl.jsonl"))(n)
		}},
		{"report --html", few, read(text, "report", "--force", "--html", file)},
	} {
		results = append(results, atTwoSizes("`"+c.name+"`, for each task", forEach, c.size, "tasks", func(n int) float64 {
			return l.run(binary, c.args(n)...).wall / float64(n)
		}))
	}
	results = append(results,
		figure("`--help`", "%.0f ms", l.run(binary, "--help").wall),
		atTwoSizes("`serve`, until its first episode", forWhole, 8, "phones", func(n int) float64 {
			var s *served
			defer func() { s.stop() }()
			return elapsed(func() { s = l.serve(binary, n); s.Reset(object{"seed": *seedFlag}) })
		}))
	return append(results, l.dashboard(text, few)...)
}

func (l lab) dashboard(outs map[int]string, few int) table {
	views, pages := map[int]*served{}, map[int]index.Page{}
	return table{
		atTwoSizes("Dashboard: `view`, until its list is whole", forWhole, few, "episodes", func(n int) float64 {
			return elapsed(func() {
				views[n], pages[n] = l.listen(l.current(), "view", outs[n]), index.Page{}
				servertest.Eventually(l, "the list is whole", func() bool {
					pages[n] = servertest.Decode[index.Page](views[n].Call(http.MethodGet, "/dashboard/episodes", nil))
					return pages[n].Matched == n
				})
			})
		}),
		atTwoSizes("Dashboard: a search", forWhole, few, "episodes", func(n int) float64 { return views[n].get("/dashboard/episodes?q=cart") }),
		atTwoSizes("Dashboard: an episode", forEach, few, "episodes", func(n int) float64 {
			var opened times
			for _, episode := range pages[n].Episodes {
				opened = append(opened, elapsed(func() { views[n].must(http.MethodGet, "/dashboard/episodes/"+episode.Name, nil) }))
			}
			return opened.mean()
		}),
	}
}

// get returns the mean milliseconds of a call that can be repeated.
func (s *served) get(path string) float64 {
	const calls = 10
	return elapsed(func() {
		for range calls {
			s.must(http.MethodGet, path, nil)
		}
	}) / calls
}

// win plays scripts one after another, and calls before at each step, outside its time.
func (s *served) win(scripts []script, options object, before func(*live)) (resets, steps times) {
	for _, played := range scripts {
		var e *live
		resets = append(resets, elapsed(func() { e = s.reset(played, options) }))
		for len(e.actions) > 0 {
			before(e)
			steps = append(steps, s.step(e))
		}
	}
	return resets, steps
}

// wander scrolls up and down, for as many turns as are wanted. The episode is left running.
func (s *served) wander(played script, mode string, turns int) (e *live, steps times) {
	e = s.reset(played, object{"mode": mode, "max_turns": 2 * turns})
	e.actions = slices.Repeat([]json.RawMessage{[]byte(cartproof.Scroll("down")), []byte(cartproof.Scroll("up"))}, turns)
	for range turns {
		steps = append(steps, s.step(e))
	}
	return e, steps
}

func (l lab) overHTTP() (results table) {
	scripts, _ := l.record(l.current(), api.Classic, scaled(recorded))
	s, few := l.serve(l.current(), 12), scaled(3)
	steps := func(n int, options object) float64 {
		_, steps := s.win(scripts[:n], options, func(*live) {})
		return steps.mean()
	}
	release := func(e *live) { s.must(http.MethodDelete, e.path, nil) }
	results = append(results, atTwoSizes("Reset", forEach, few, "episodes", func(n int) float64 {
		resets, _ := s.win(scripts[:n], nil, func(*live) {})
		return resets.mean()
	}), atTwoSizes("Step in `dom`", forEach, few, "episodes", func(n int) float64 { return steps(n, nil) }))
	for _, picture := range []struct {
		name    string
		options object
	}{
		{"PNG", nil}, {"JPEG", object{"screenshot_format": "jpeg"}}, {"PNG of 800 pixels", object{"screenshot_max_side": 800}},
		{"PNG with `marks`", object{"marks": true}}, {"JPEG of 800 pixels with `marks`", object{"marks": true, "screenshot_format": "jpeg", "screenshot_max_side": 800}},
	} {
		options := object{"mode": "cua", "coord_space": "720x1600"}
		maps.Copy(options, picture.options)
		results = append(results, atTwoSizes("Step in `cua`, "+picture.name, forEach, few, "episodes", func(n int) float64 { return steps(n, options) }))
	}
	afterTurns := func(measure string, most float64, mode string, milliseconds func(e *live, steps times) float64) row {
		return atTwoSizes(measure, most, 10, "turns", func(turns int) float64 {
			e, steps := s.wander(scripts[0], mode, turns)
			defer release(e)
			return milliseconds(e, steps)
		})
	}
	prompt := func(e *live, _ times) float64 { return s.get(e.path + "/prompt") }
	return append(results,
		afterTurns("Step in one long episode", forEach, "dom", func(_ *live, steps times) float64 { return steps.mean() }),
		afterTurns("Prompt in `dom`", forWhole, "dom", prompt),
		afterTurns("Prompt in `cua`", forWhole, "cua", prompt),
		afterTurns("Fork", forWhole, "dom", func(e *live, steps times) float64 {
			var fork live
			defer release(&fork)
			return elapsed(func() {
				fork.path = "/v1/episodes/" + s.Reset(object{"from": object{"episode_id": path.Base(e.path), "step": len(steps)}}).EpisodeID
			})
		}),
		atTwoSizes("Hint", forEach, few, "episodes", func(n int) float64 {
			var hints times
			s.win(scripts[:n], nil, func(e *live) { hints = append(hints, elapsed(func() { s.must(http.MethodGet, e.path+"/hint", nil) })) })
			return hints.mean()
		}),
		atTwoSizes("Group", forWhole, 1, "members", func(n int) float64 {
			defer s.must(http.MethodDelete, "/v1/episodes?owner=group", nil)
			return elapsed(func() {
				s.must(http.MethodPost, "/v1/groups", object{"n": n, "task_id": scripts[0].task, "owner": "group"})
			})
		}),
		atTwoSizes("Listing tasks", forWhole, 19, "tasks", func(n int) float64 {
			return elapsed(func() {
				s.must(http.MethodGet, fmt.Sprintf("/v1/tasks?split=train-pool&seed=%d&n=%d", *seedFlag, n), nil)
			})
		}),
		atTwoSizes("Step in `dom`, with the stream read", forEach, 1, "readers", func(readers int) float64 {
			defer s.readStream(readers, 3*few)()
			return steps(3*few, nil)
		}))
}

// readStream returns a function that waits until each reader has seen so many episodes end.
func (s *served) readStream(readers, episodes int) (wait func()) {
	var all sync.WaitGroup
	for range readers {
		socket, reply, err := websocket.DefaultDialer.DialContext(s.Context(), "ws"+strings.TrimPrefix(s.Base, "http")+"/v1/stream", http.Header{"Authorization": {"Bearer " + labKey}})
		require.NoError(s, err)
		require.NoError(s, reply.Body.Close())
		require.NoError(s, socket.SetReadDeadline(time.Now().Add(servertest.Patience)))
		all.Go(func() {
			defer socket.Close()
			for ended := 0; ended < episodes; {
				_, event, err := socket.ReadMessage()
				require.NoError(s, err)
				ended += strings.Count(string(event), `"type":"end"`)
			}
		})
	}
	return all.Wait
}

func (l lab) library() (results table) {
	scripts, _ := l.record(l.current(), api.Classic, scaled(recorded))
	ctx, few, out := l.Context(), scaled(3), l.TempDir()
	env, err := cartproof.Start(ctx, cartproof.Config{Sim: 2, Out: out})
	require.NoError(l, err)
	defer env.Close()
	for _, c := range []struct{ mode, call string }{{"dom", "Reset"}, {"dom", "Step"}, {"both", "Step"}, {"dom", "Prompt"}, {"dom", "Hint"}, {"dom", "Fork"}} {
		results = append(results, atTwoSizes(fmt.Sprintf("`%s` in `%s`", c.call, c.mode), forEach, few, "episodes", func(n int) float64 {
			var took times
			do := func(name string, call func()) {
				if milliseconds := elapsed(call); name == c.call {
					took = append(took, milliseconds)
				}
				require.NoError(l, err)
			}
			for _, played := range scripts[:n] {
				var episode *cartproof.Episode
				var verdict *cartproof.Verdict
				do("Reset", func() {
					episode, err = env.Reset(ctx, played.task, cartproof.Options{Mode: c.mode, UI: played.ui, Hazards: "none"})
				})
				for turn, action := range played.byIndex {
					switch {
					case c.call == "Prompt":
						do(c.call, func() { episode.Prompt(0) })
					case c.call == "Hint":
						do(c.call, func() { _, err = episode.Hint(ctx) })
					case c.call == "Fork" && turn == 1:
						var fork *cartproof.Episode
						do(c.call, func() { fork, err = episode.Fork(ctx, turn, cartproof.Options{}) })
						fork.Close()
					}
					do("Step", func() { _, verdict, err = episode.Step(ctx, cartproof.Action(action)) })
				}
				require.EqualValues(l, 1, verdict.Reward)
			}
			return took.mean()
		}))
	}
	return append(results, atTwoSizes("`Trajectories`, for each", forEach, few, "episodes", func(n int) float64 {
		return elapsed(func() {
			left := n
			for _, err := range cartproof.Trajectories(out) {
				require.NoError(l, err)
				if left--; left == 0 {
					break
				}
			}
		}) / float64(n)
	}))
}

// inPython runs one function of features.py where there is only a loopback, as Ray and Chromium look outward.
func (l lab) inPython(name string, size int) (timed struct{ Ready, Small, Large float64 }) {
	source, err := filepath.Abs(root + "/python")
	require.NoError(l, err)
	cmd := python(l, "features.py", name, fmt.Sprint(*seedFlag), strconv.Itoa(size), filepath.Join(l.TempDir(), "timed.json"))
	l.Setenv("PYTHONPATH", source+"/src:"+source+"/tests")
	l.run("unshare", append([]string{"--net", "--pid", "--fork", "--kill-child", "--mount-proc", "--map-root-user"}, cmd.Args...)...)
	data, err := os.ReadFile(cmd.Args[len(cmd.Args)-1])
	require.NoError(l, err)
	require.NoError(l, json.Unmarshal(data, &timed))
	return timed
}

func (l lab) adapters() (results table) {
	l.Setenv("PATH", filepath.Dir(l.current())+":"+os.Getenv("PATH"))
	var bare float64
	for _, a := range []struct{ function, name string }{
		{"bare", "`http.client` alone"}, {"client", "`Client`"}, {"compact", "`Client`, with compact records"}, {"aio", "`AsyncClient`"},
		{"gym", "Gymnasium"}, {"openenv", "OpenEnv"}, {"mcp", "MCP"}, {"ray", "Ray"},
		{"play", "`play`, with a mock model"}, {"verifiers", "`verifiers`, with a mock model"},
	} {
		timed := l.inPython(a.function, scaled(10))
		bare = cmp.Or(bare, timed.Large)
		r := grown("Step through "+a.name, forEach, scaled(10), "turns", timed.Small, timed.Large)
		r.figure += fmt.Sprintf(", %.1f× the first row; ready in %.1f s", timed.Large/bare, timed.Ready)
		results = append(results, r)
	}
	return results
}

func (l lab) peer() table {
	text, picture := l.inPython("miniwob", scaled(2)), l.inPython("miniwob_screenshot", scaled(2))
	const other = "MiniWoB++ on Chromium, which does other work: a step "
	return table{figure(other+"in text", "%.0f ms", text.Large), figure(other+"with a screenshot", "%.0f ms", picture.Large)}
}
