package stream

import (
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/hybrid"
	"github.com/cartproof/cartproof/internal/rollout"
)

func open(t *testing.T, dir string, capacity int) *Log {
	t.Helper()
	l, err := Open(dir, capacity)
	require.NoError(t, err)
	return l
}

func publish(l *Log, events int) {
	for range events {
		l.Publish(rollout.Event{Type: rollout.EventEnd})
	}
}

// seqs returns what a reader gets after a seq, with a gap as its negated seq.
func seqs(l *Log, after uint64) (got []int) {
	p := l.read(after, nil)
	if p.from != after {
		got = append(got, -int(p.from))
	}
	for _, e := range p.entries {
		got = append(got, int(e.seq))
	}
	return got
}

func TestNumbersGoOnAfterACleanStopAndJumpAfterAKill(t *testing.T) {
	dir := t.TempDir()
	first := open(t, dir, DefaultCapacity)
	publish(first, 3)
	require.NoError(t, first.Close(t.Context()))

	killed := open(t, dir, DefaultCapacity)
	publish(killed, 1)
	for after, want := range map[uint64][]int{4: nil, 3: {4}, 2: {-3, 4}, 999: {-3, 4}} {
		assert.Equal(t, want, seqs(killed, after), after)
	}
	last := open(t, dir, DefaultCapacity)
	publish(last, 1)
	assert.Equal(t, []int{-(reserve + 3), reserve + 4}, seqs(last, 4))
}

func TestOnlyTheLatestEventsAreKept(t *testing.T) {
	l := open(t, t.TempDir(), 1)
	publish(l, 3)
	assert.Equal(t, []int{-2, 3}, seqs(l, 1))
}

func TestALostCountStopsNoStartAndShowsAsAGap(t *testing.T) {
	for _, damaged := range []string{"", "\x00\x00\x00", "many"} {
		dir := t.TempDir()
		require.NoError(t, os.WriteFile(filepath.Join(dir, SeqFile), []byte(damaged), 0o600))
		l := open(t, dir, DefaultCapacity)
		first := int(l.Last())
		publish(l, 3)
		assert.Equal(t, []int{-first, first + 1, first + 2, first + 3}, seqs(l, 2))
		assert.Less(t, first, 1<<53, "a browser must not round it")
	}
}

func TestASlowDiskHoldsUpNoStepAndNoNumberIsServedTwice(t *testing.T) {
	// The last number that was saved is served as an event or, once forgotten, as a gap.
	for capacity, served := range map[int]int{DefaultCapacity: reserve, 1: -reserve} {
		synctest.Test(t, func(t *testing.T) {
			dir, disk := t.TempDir(), make(chan error)
			l := open(t, dir, capacity)
			write := l.write
			l.write = func(seq uint64) error {
				if err := <-disk; err != nil {
					return err
				}
				return write(seq)
			}
			afterAKill := func() uint64 {
				seq, err := readSeq(filepath.Join(dir, SeqFile))
				require.NoError(t, err)
				return seq
			}
			l.last = reserve - 1
			publish(l, 3)
			assert.Equal(t, afterAKill(), l.Last())
			assert.Equal(t, []int{served}, seqs(l, reserve-1))
			waiting := l.read(reserve, nil).grown

			disk <- errors.New("the disk is full")
			synctest.Wait()
			assert.Empty(t, seqs(l, reserve))
			publish(l, 1)
			close(disk)
			<-waiting
			synctest.Wait()
			assert.Contains(t, seqs(l, reserve), reserve+3)
			assert.Greater(t, afterAKill(), l.Last())
		})
	}
}

func TestFilters(t *testing.T) {
	e := &entry{
		kind: rollout.EventStep, episode: "e1", device: "sim-0", labels: map[string]string{"run": "7", "note": "a=b"},
		verdicts: map[string]hybrid.Status{hybrid.NoCrash: hybrid.Pass, hybrid.ValidUI: hybrid.Fail},
	}
	for text, want := range map[string]bool{
		"": true, "episode_id=e0,e1&device=sim-0": true, "episode=e1&device=sim-1": false, "type=start&type=step": true,
		"label=run%3D7&label=note%3Da%3Db": true, "label=run%3D7&label=other%3D": false,
		"verifier=VALID_UI&status=FAIL": true, "verifier=NO_CRASH&status=FAIL": false,
	} {
		values, err := url.ParseQuery(text)
		require.NoError(t, err)
		query, err := ParseQuery(values)
		require.NoError(t, err)
		assert.Equal(t, want, query.matches(e), text)
	}
}
