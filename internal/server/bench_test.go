package server_test

import (
	"bytes"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/server"
	"github.com/cartproof/cartproof/internal/server/retention"
	"github.com/cartproof/cartproof/internal/testkit/servertest"
)

var (
	think    = flag.Duration("think", time.Second, "BenchmarkStream: each trainer's mean time between steps")
	duration = flag.Duration("duration", 20*time.Second, "BenchmarkStream: how long each run lasts")
)

// BenchmarkStream runs 256 phones with 100 readers, without and with one that never
// reads. Trainers, phones, store and readers all share the process. Use -benchtime 1x.
func BenchmarkStream(b *testing.B) {
	const phones, readers = 256, 100
	for stalled := range 2 {
		b.Run(fmt.Sprint("stalled=", stalled), func(b *testing.B) {
			s := withPhones(b, phones)
			train(b, s, phones, 0, 0) // The first reset of a phone prepares it.
			for range stalled {
				listen(b, s, "")
			}
			follows := make([]follower, readers-stalled)
			var reading sync.WaitGroup
			for i := range follows {
				conn := listen(b, s, "")
				require.NoError(b, conn.SetReadDeadline(time.Time{}))
				reading.Go(func() { follows[i].read(conn) })
			}
			steps := train(b, s, phones, *think, *duration)
			s.Stop()
			reading.Wait()

			var delays []time.Duration
			for _, f := range follows {
				assert.Zero(b, f.jumps, "a reader lost events")
				assert.Equal(b, steps, f.steps)
				delays = append(delays, f.delays...)
			}
			slices.Sort(delays)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(steps)/duration.Seconds(), "steps/s")
			b.ReportMetric(delays[len(delays)/2].Seconds()*1000, "p50-ms")
			b.ReportMetric(delays[len(delays)*99/100].Seconds()*1000, "p99-ms")
		})
	}
}

// train keeps every phone in episodes of up to ten steps, and counts the steps.
func train(b *testing.B, s *servertest.Server, phones int, think, duration time.Duration) int {
	ctx, cancel := context.WithTimeout(b.Context(), duration)
	defer cancel()
	pause := func() bool {
		select {
		case <-time.After(time.Duration(rand.Float64() * 2 * float64(think))):
		case <-ctx.Done():
		}
		return ctx.Err() == nil
	}
	var steps atomic.Int64
	var trainers sync.WaitGroup
	for range phones {
		trainers.Go(func() {
			for pause() || duration == 0 {
				id := s.Reset(servertest.Object{"family": "all", "split": "train-pool", "max_turns": 5 + rand.IntN(5), "wait_s": 600}).EpisodeID
				for done := false; !done && pause(); steps.Add(1) {
					done = s.Step(id, fmt.Sprintf(`{"action_type": "click", "index": %d}`, rand.IntN(8))).Done
				}
				s.Call(remove, "/v1/episodes/"+id, nil)
				if duration == 0 {
					return
				}
			}
		})
	}
	trainers.Wait()
	return int(steps.Load())
}

// follower reads only the head of each event, as a hundred parsers would be the
// benchmark's own load and not the server's.
type follower struct {
	last         uint64
	jumps, steps int
	delays       []time.Duration
}

func (f *follower) read(conn *websocket.Conn) {
	var message bytes.Buffer
	field := func(name string) string {
		_, after, _ := bytes.Cut(message.Bytes(), []byte(`"`+name+`":`))
		value, _, _ := bytes.Cut(after, []byte(","))
		return string(bytes.Trim(value, `"`))
	}
	for {
		_, body, err := conn.NextReader()
		if message.Reset(); err == nil {
			_, err = message.ReadFrom(body)
		}
		if err != nil {
			return
		}
		seq, _ := strconv.ParseUint(field("seq"), 10, 64)
		if field("type") == "gap" || (f.last != 0 && seq != f.last+1) {
			f.jumps++
		}
		f.last = seq
		if field("type") == "step" {
			at, _ := time.Parse(time.RFC3339Nano, field("time"))
			f.steps, f.delays = f.steps+1, append(f.delays, time.Since(at))
		}
	}
}

// BenchmarkMemory reports the heap after each fifth of its episodes. They are short,
// as what could pile up belongs to an episode: a reset, in every fourth a tap, and
// a finish. Use -benchtime 100000x.
func BenchmarkMemory(b *testing.B) {
	const phones, parts = 4, 5
	s := servertest.Start(b, server.Options{Env: env.Options{Sim: phones}, Retention: retention.Limits{Episodes: 1000, Grace: time.Second}})
	var started atomic.Int64
	for part := 1; part <= parts; part++ {
		var trainers sync.WaitGroup
		for range phones {
			trainers.Go(func() {
				for i := range b.N / parts / phones {
					n := fmt.Sprint(started.Add(1))
					var reset struct {
						ID string `json:"episode_id"`
					}
					request := servertest.Object{"family": "all", "split": "train-pool", "request_id": n, "owner": n, "labels": servertest.Object{"n": n}}
					require.NoError(b, json.Unmarshal(s.Call(post, "/v1/episodes", request).Body, &reset))
					if i%4 == 0 {
						s.TryStep(reset.ID, `{"action_type": "click", "index": 0}`)
					}
					require.Contains(b, string(s.TryStep(reset.ID, complete).Body), `"done":true`)
				}
			})
		}
		trainers.Wait()
		runtime.GC()
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		b.Logf("%d episodes: %.1f MB", started.Load(), float64(stats.HeapAlloc)/1e6)
		b.ReportMetric(float64(stats.HeapAlloc)/1e6, fmt.Sprintf("MB@%d%%", 100*part/parts))
	}
}
