//go:build interop && linux

package main

import (
	"bufio"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/ledger"
	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/env/authkey"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
	"github.com/cartproof/cartproof/internal/testkit/servertest"
)

var (
	soakLength = flag.Duration("soak", 40*time.Second, "how long TestInteropSoak lasts")
	soakSeed   = flag.Uint64("soak.seed", 1, "the seed of its troubles and its trainers' choices")
)

const (
	soakKeep    = 60
	soakMaxDisk = 3_000_000
	soakGrace   = 4 * time.Second
	soakPhones  = 4
)

// soak is two servers and now and then a run, on one folder of a small disk.
type soak struct {
	t         *testing.T
	disk      smallDisk
	out, temp string
	log       *os.File
	began     time.Time
	// think is a trainer's mean time for a step, and calm the time between two troubles.
	think, calm time.Duration
	// steady is never killed, so that its memory tells something.
	steady, killed *soakServer
	watch          *soakWatch
	// ran has the rewards that runs printed.
	ran map[string]float64
}

type soakServer struct {
	args    []string
	process *exec.Cmd
	url     atomic.Pointer[string]
}

func TestInteropSoak(t *testing.T) {
	if !inOwnMounts(t) {
		return
	}
	s := newSoak(t)
	s.start(s.steady)
	s.start(s.killed)
	ctx, stop := context.WithTimeout(t.Context(), *soakLength)
	var working sync.WaitGroup
	defer working.Wait()
	defer stop()
	for i, server := range []*soakServer{s.steady, s.killed} {
		for j, size := range []int{1, 1, 1, soakPhones - 1} {
			trainer := soakTrainer{soak: s, server: server, size: size, owner: fmt.Sprint("trainer-", j), random: seeded(1 + 10*i + j)}
			working.Go(func() { trainer.train(ctx) })
		}
	}
	working.Go(func() {
		for pause(ctx, soakGrace/8) && !t.Failed() {
			s.watch.look()
		}
		stop()
	})
	s.makeTrouble(ctx)
	working.Wait()
	s.watch.look()
	s.checkRuns()
	s.checkLedger()
	s.watch.conclude()
}

func newSoak(t *testing.T) *soak {
	s := &soak{
		t: t, disk: mountSmallDisk(t), temp: t.TempDir(), began: time.Now(), ran: map[string]float64{},
		think: min(*soakLength/800, 400*time.Millisecond), calm: min(*soakLength/40, 20*time.Second),
		steady: &soakServer{args: []string{"--keep", strconv.Itoa(soakKeep)}},
		killed: &soakServer{args: []string{"--max-disk", strconv.Itoa(soakMaxDisk), "--record", "compact"}},
	}
	s.out, s.watch = s.disk.path("out"), newSoakWatch(s)
	var err error
	s.log, err = os.Create(filepath.Join(t.TempDir(), "log"))
	require.NoError(t, err)
	t.Cleanup(func() {
		if text, _ := os.ReadFile(s.log.Name()); t.Failed() {
			t.Logf("seed %d; the processes' last words:\n%s", *soakSeed, text[max(0, len(text)-6000):])
		}
		assert.NoError(t, s.log.Close())
	})
	return s
}

func seeded(stream int) *rand.Rand { return rand.New(rand.NewPCG(*soakSeed, uint64(stream))) }

// pause paces the soak, and reports whether it goes on.
func pause(ctx context.Context, length time.Duration) bool {
	select {
	case <-time.After(length):
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}

// launch starts cartproof on the folder, and returns its lines.
func (s *soak) launch(args ...string) (*exec.Cmd, *bufio.Scanner) {
	cmd := exec.CommandContext(s.t.Context(), os.Args[0], append(args, "--out", s.out)...)
	cmd.Env = append(os.Environ(), asBinary+"=1", authkey.KeyVariable+"="+servertest.Key, "TMPDIR="+s.temp)
	cmd.Stderr, cmd.SysProcAttr = s.log, &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	stdout, err := cmd.StdoutPipe()
	require.NoError(s.t, err)
	require.NoError(s.t, cmd.Start())
	s.t.Cleanup(func() { _ = cmd.Wait() })
	return cmd, bufio.NewScanner(stdout)
}

func (s *soak) start(server *soakServer) {
	var lines *bufio.Scanner
	args := []string{"serve", "--listen", "127.0.0.1:0", "--sim", strconv.Itoa(soakPhones), "--grace", soakGrace.String()}
	server.process, lines = s.launch(append(args, server.args...)...)
	require.True(s.t, lines.Scan(), "a server must start")
	var ready struct{ URL string }
	require.NoError(s.t, json.Unmarshal(lines.Bytes(), &ready))
	server.url.Store(&ready.URL)
}

func (s *soak) client(server *soakServer) servertest.Client {
	return servertest.NewClient(s.t, *server.url.Load(), servertest.Key)
}

// makeTrouble goes through every trouble in a seeded order, again and again, and at least once.
func (s *soak) makeTrouble(ctx context.Context) {
	random, steady := seeded(0), s.client(s.steady)
	fill := func(inodes bool) {
		free := s.disk.fill(s.t, inodes)
		awaitFull(s.t, steady, "the disk is full")
		pause(ctx, s.calm/2)
		free()
	}
	troubles := []func(){
		func() {
			s.killed.url.Store(nil)
			_, _ = s.killed.process.Process.Kill(), s.killed.process.Wait()
			s.start(s.killed)
		},
		func() { s.run(random, false) },
		func() { s.run(random, true) },
		func() { fill(false) },
		func() { fill(true) },
		func() {
			paths, _ := filepath.Glob(filepath.Join(s.temp, "*"))
			for _, path := range paths {
				_ = os.RemoveAll(path) // As a cleaner does, it leaves what is made meanwhile.
			}
		},
	}
	for round := 1; ctx.Err() == nil; round++ {
		for _, i := range random.Perm(len(troubles)) {
			if !pause(ctx, s.calm) && round > 1 {
				return
			}
			s.watch.sample(steady)
			troubles[i]()
		}
	}
}

// run plays two episodes to their end, or is killed after its first.
func (s *soak) run(random *rand.Rand, kill bool) {
	episodes := "2"
	if kill {
		episodes = "100"
	}
	cmd, lines := s.launch("run", "--json", "--record", "compact", "-n", episodes, "--seed", strconv.Itoa(random.IntN(1000)))
	for lines.Scan() {
		if kill {
			_ = cmd.Process.Kill()
		}
		line := parseRunLines(s.t, lines.Text()+"\n")[0]
		require.Equal(s.t, new(1.0), line.TerminalReward, lines.Text())
		s.ran[line.EpisodeID] = 1
	}
	require.Equal(s.t, kill, cmd.Wait() != nil)
}

// checkLedger wants no session that has ended to outlive its episode, or its place among
// those that were played by hand. The newest in the file is never deleted.
func (s *soak) checkLedger() {
	file, err := ledger.Open(s.t.Context(), filepath.Join(s.out, env.LedgerFile), ledger.Options{})
	require.NoError(s.t, err)
	defer file.Close()
	assert.EventuallyWithT(s.t, func(t *assert.CollectT) {
		withoutFolder := map[bool]int{}
		for sid, err := range file.SIDs(s.t.Context()) {
			require.NoError(t, err)
			ended, err := file.EndedAt(s.t.Context(), sid)
			require.NoError(t, err)
			if !ended.IsZero() && trajectory.IsGone(filepath.Join(s.out, sid)) {
				withoutFolder[trajectory.IsID(sid)]++
			}
		}
		assert.LessOrEqual(t, withoutFolder[true], 1, "sessions of episodes")
		assert.LessOrEqual(t, withoutFolder[false], soakKeep+1, "sessions played by hand")
	}, servertest.Patience, 200*time.Millisecond)
}

// checkRuns wants every result of every run, in the folder and in the ledger.
func (s *soak) checkRuns() {
	steady := s.client(s.steady)
	assert.NotEmpty(s.t, s.ran)
	for id, reward := range s.ran {
		assert.Equal(s.t, &reward, steady.Status(id).TerminalReward)
		assert.Equal(s.t, 200, steady.Call("GET", "/api/verify/"+id, nil).Status, id)
	}
	assert.Contains(s.t, mustSucceed(s.t, "rescore", s.out), " 0 differ, 0 unreadable")
}
