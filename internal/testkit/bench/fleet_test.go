//go:build interop

package bench

import (
	"bufio"
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

const (
	smallFleet = 10
	// fleetTurn is long beside the time to warm the caches again, and short beside a machine's drift.
	fleetTurn = time.Second
)

// measureFleet returns each fleet a process, and has the two take turns on the machine, as the speed
// of a virtual one may drift by more than they differ.
func measureFleet(t testing.TB, s size) table {
	progress("%d phones and %d, in turns", smallFleet, s.fleet)
	few, many := startFleet(t, smallFleet), startFleet(t, s.fleet)
	// The first round sets the phones up, and grows the heap to its size.
	for _, episodes := range []int{s.fleet, s.fleetEpisodes} {
		few.timed, many.timed = work{}, work{}
		for many.timed.episodes < episodes {
			few.takeTurn()
			many.takeTurn()
		}
	}
	few.end()
	each := many.end() / float64(s.fleet)
	share := many.timed.stepsPerSecond() / few.timed.stepsPerSecond()
	name := fmt.Sprintf("%d phones: ", s.fleet)
	return table{
		figure(fmt.Sprintf("%d phones: rate", smallFleet), "%v", few.timed),
		figure(name+"rate", "%v", many.timed),
		figure(name+"share of that rate", "%.0f%%", 100*share).against("70%", share >= 0.7),
		figure(name+"peak resident memory", "%.2f MB each", each).against("3 MB", each <= 3),
	}
}

// BenchmarkFleets prints the fleets' rows of the table alone.
func BenchmarkFleets(b *testing.B) {
	fmt.Printf("\n%s\n", measureFleet(b, fullSize()))
	b.ReportMetric(0, "ns/op")
}

type work struct {
	steps, episodes int
	seconds         float64
}

func (w work) stepsPerSecond() float64 { return float64(w.steps) / w.seconds }

func (w work) String() string {
	return fmt.Sprintf("%.0f steps/s, %.0f episodes/s (%.0f s)", w.stepsPerSecond(), float64(w.episodes)/w.seconds, w.seconds)
}

// fleetProcess runs BenchmarkFleet. It is stopped but for its turns.
type fleetProcess struct {
	testing.TB
	cmd             *exec.Cmd
	hangUp          func() error
	output          bytes.Buffer
	gone            chan struct{}
	steps, episodes atomic.Int64
	timed           work
}

func startFleet(t testing.TB, phones int) *fleetProcess {
	marks, childsEnd, err := os.Pipe()
	require.NoError(t, err)
	f := &fleetProcess{TB: t, gone: make(chan struct{})}
	f.cmd = exec.CommandContext(t.Context(), os.Args[0], "-test.run=^$", "-test.bench=^BenchmarkFleet$", "-test.benchtime=1x")
	f.cmd.Env = append(os.Environ(), "TMPDIR="+t.TempDir(), fmt.Sprintf("%s=%d", fleetVariable, phones))
	f.cmd.Stdout, f.cmd.Stderr, f.cmd.ExtraFiles = &f.output, &f.output, []*os.File{childsEnd}
	// The system ends a stopped group whose parent has died.
	f.cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	stdin, err := f.cmd.StdinPipe()
	require.NoError(t, err)
	f.hangUp = stdin.Close
	require.NoError(t, f.cmd.Start())
	require.NoError(t, childsEnd.Close())
	go f.count(marks)
	return f
}

func (f *fleetProcess) count(marks *os.File) {
	defer close(f.gone)
	defer marks.Close()
	for reader := bufio.NewReader(marks); ; {
		switch mark, err := reader.ReadByte(); {
		case err != nil:
			return
		case mark == stepMark:
			f.steps.Add(1)
		case mark == episodeMark:
			f.episodes.Add(1)
		}
	}
}

func (f *fleetProcess) takeTurn() {
	steps, episodes, began := f.steps.Load(), f.episodes.Load(), time.Now()
	require.NoError(f, f.cmd.Process.Signal(syscall.SIGCONT))
	select {
	case <-time.After(fleetTurn):
	case <-f.gone:
		err := f.cmd.Wait()
		f.Fatalf("the fleet ended early (%v):\n%s", err, &f.output)
	}
	require.NoError(f, f.cmd.Process.Signal(syscall.SIGSTOP))
	f.timed.seconds += time.Since(began).Seconds()
	f.timed.steps += int(f.steps.Load() - steps)
	f.timed.episodes += int(f.episodes.Load() - episodes)
}

// end lets the open episodes finish, and returns the whole process's peak memory in megabytes.
func (f *fleetProcess) end() float64 {
	require.NoError(f, f.hangUp())
	require.NoError(f, f.cmd.Process.Signal(syscall.SIGCONT))
	require.NoError(f, f.cmd.Wait(), "%s", &f.output)
	return float64(f.cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) * 1024 / 1e6
}
