package stream

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/cartproof/cartproof/hybrid"
	"github.com/cartproof/cartproof/internal/atomicfile"
	"github.com/cartproof/cartproof/internal/rollout"
)

const (
	// DefaultCapacity is how many bytes of the latest events a reader can resume from.
	DefaultCapacity = 32 << 20
	// SeqFile, in the folder of trajectories, carries the count over a restart.
	SeqFile = ".stream-seq"
	// reserve is how far ahead of the count the file is kept. After a kill the
	// count starts from there, so no number is used twice.
	reserve   = 1_000_000
	batchSize = 256
)

// entry is an event as readers get it, with what filters look at.
type entry struct {
	seq  uint64
	json []byte

	kind            rollout.EventType
	episode, device string
	labels          map[string]string
	verdicts        map[string]hybrid.Status
}

// Log holds the latest events. It is safe for concurrent use.
type Log struct {
	// write saves a number to the file.
	write          func(seq uint64) error
	capacity       int
	readers, saver sync.WaitGroup

	mu      sync.Mutex
	entries []*entry
	size    int
	last    uint64
	// reserved is the number in the file. Readers get no event past it, as that
	// number could be used again after a kill.
	reserved uint64
	saving   bool
	// grown is closed at the next event. It is nil while nobody waits.
	grown  chan struct{}
	closed bool
}

// Open goes on counting from where the last log in dir stopped.
func Open(dir string, capacity int) (*Log, error) {
	path := filepath.Join(dir, SeqFile)
	last, err := readSeq(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot read %s (%w); remove it, and the stream counts from 1 again", path, err)
	}
	l := &Log{capacity: capacity, last: last, write: func(seq uint64) error { return writeSeq(path, seq) }}
	return l, l.save(last + reserve)
}

// Publish appends an event. It never waits for a reader or for the disk.
func (l *Log) Publish(from rollout.Event) {
	event := newEvent(from)
	body, _ := json.Marshal(event) // Its numbers came through the gate, and its action is valid JSON.
	e := &entry{kind: event.Type, episode: event.EpisodeID, device: event.Device, labels: event.Labels, verdicts: from.Episode.FinalVerdicts}

	l.mu.Lock()
	defer l.mu.Unlock()
	if l.closed {
		return
	}
	l.last++
	e.seq = l.last
	e.json = append(fmt.Appendf(make([]byte, 0, len(body)+28), `{"seq":%d,`, e.seq), body[1:]...)
	l.entries, l.size = append(l.entries, e), l.size+len(e.json)
	for l.size > l.capacity && len(l.entries) > 1 {
		l.size -= len(l.entries[0].json)
		l.entries[0], l.entries = nil, l.entries[1:]
	}
	if !l.saving && l.last+reserve/2 > l.reserved {
		l.saving = true
		l.saver.Go(func() { _ = l.save(e.seq + reserve) }) // If it fails, the next event tries again.
	}
	l.wake()
}

// Close lets readers finish, until ctx ends. It saves the exact count, so that one
// who has had every event resumes with no gap.
func (l *Log) Close(ctx context.Context) error {
	l.mu.Lock()
	l.closed = true
	last := l.last
	l.mu.Unlock()
	l.saver.Wait()
	err := l.save(last)

	finished := make(chan struct{})
	go func() { l.readers.Wait(); close(finished) }()
	select {
	case <-finished:
	case <-ctx.Done():
	}
	return err
}

// join counts a reader in, unless the log is closed.
func (l *Log) join() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.closed {
		l.readers.Add(1)
	}
	return !l.closed
}

// Last returns the seq of the latest event that readers can get.
func (l *Log) Last() uint64 {
	l.mu.Lock()
	defer l.mu.Unlock()
	return min(l.last, l.reserved)
}

// page is what one read returns.
type page struct {
	// from is the seq that entries follow. If it is not the reader's, there is a gap.
	from    uint64
	entries []*entry
	// grown is set when there is nothing to read yet, and ended when there never will be.
	grown <-chan struct{}
	ended bool
}

func (l *Log) read(after uint64, buffer []*entry) page {
	l.mu.Lock()
	defer l.mu.Unlock()
	last := min(l.last, l.reserved)
	forgotten := min(l.last-uint64(len(l.entries)), last)
	p := page{from: after}
	// A number from the future is another server's, so nothing here has been seen.
	if after < forgotten || after > last {
		p.from = forgotten
	}
	unread := l.entries[p.from-forgotten : last-forgotten]
	p.entries = append(buffer[:0], unread[:min(len(unread), batchSize)]...)
	if len(unread) == 0 {
		if l.grown == nil {
			l.grown = make(chan struct{})
		}
		p.grown, p.ended = l.grown, l.closed
	}
	return p
}

func (l *Log) wake() {
	if l.grown != nil {
		close(l.grown)
		l.grown = nil
	}
}

// save writes the file, without the lock, and lets readers have the events up to seq.
func (l *Log) save(seq uint64) error {
	err := l.write(seq)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.saving = false
	if err == nil {
		l.reserved = seq
	}
	l.wake()
	return err
}

func readSeq(path string) (uint64, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return 0, err
	}
	seq, err := strconv.ParseUint(strings.TrimSpace(string(text)), 10, 64)
	if err != nil {
		// A power cut has emptied it. The clock is past every number that was used, so
		// a reader who resumes is told of a gap.
		return uint64(time.Now().UnixMicro()), nil //nolint:nilerr
	}
	return seq, nil
}

func writeSeq(path string, seq uint64) error {
	err := atomicfile.Write(path, atomicfile.Options{Replace: true}, func(w io.Writer) error {
		_, err := fmt.Fprintln(w, seq)
		return err
	})
	if err != nil {
		return fmt.Errorf("cannot save the stream's count: %w", err)
	}
	return nil
}
