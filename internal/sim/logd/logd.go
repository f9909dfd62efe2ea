// Package logd keeps a simulated phone's log buffers, and reads them as logcat does.
package logd

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"time"
)

// Buffer is one of Android's log buffers.
type Buffer int

// The buffers.
const (
	Main Buffer = iota
	Radio
	Events
	System
	Crash
	bufferCount
)

// String returns the name that logcat's -b takes.
func (b Buffer) String() string { return [...]string{"main", "radio", "events", "system", "crash"}[b] }

const (
	// Kept is how many entries each buffer holds before it forgets the oldest.
	Kept = 128
	// maxMessage is the most that Android logs of one message.
	maxMessage = 4068
)

// Entry is one message, which may have several lines.
type Entry struct {
	Buffer Buffer
	PID    int
	// Priority is one of "VDIWEF".
	Priority     byte
	Tag, Message string

	time     time.Time
	sequence uint64
}

// Log is a phone's buffers. Its zero value is empty, and it is safe for concurrent use.
type Log struct {
	mu       sync.Mutex
	buffers  [bufferCount][]Entry
	sequence uint64
	grown    chan struct{}
}

// Write adds entries, so that a reader sees all of them or none.
func (l *Log) Write(entries ...Entry) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, entry := range entries {
		l.sequence++
		entry.time, entry.sequence = time.Now(), l.sequence
		if len(entry.Message) > maxMessage {
			entry.Message = strings.Clone(entry.Message[:maxMessage])
		}
		buffer := l.buffers[entry.Buffer]
		l.buffers[entry.Buffer] = append(buffer[max(0, len(buffer)+1-Kept):], entry)
	}
	if l.grown != nil {
		close(l.grown)
		l.grown = nil
	}
}

// read returns the wanted entries after a sequence number in order, the latest
// number, and a channel that closes at the next write.
func (l *Log) read(buffers []Buffer, after uint64, wanted func(*Entry) bool) ([]Entry, uint64, <-chan struct{}) {
	l.mu.Lock()
	defer l.mu.Unlock()
	var entries []Entry
	for _, buffer := range buffers {
		for i := range l.buffers[buffer] {
			if entry := &l.buffers[buffer][i]; entry.sequence > after && wanted(entry) {
				entries = append(entries, *entry)
			}
		}
	}
	slices.SortFunc(entries, func(a, b Entry) int { return cmp.Compare(a.sequence, b.sequence) })
	if l.grown == nil {
		l.grown = make(chan struct{})
	}
	return entries, l.sequence, l.grown
}

func (l *Log) clear(buffers []Buffer) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, buffer := range buffers {
		l.buffers[buffer] = nil
	}
}
