package ledger

import (
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/cartproof/cartproof/backend/api"
)

// session is a copy in memory of one session of the file. Several may exist, in
// this process and in others: each reads what is new before it is used, and an
// entry's number can be written only once.
type session struct {
	id                int64
	sid, token, rules string
	task              api.TaskSummary
	variation         api.Variation

	mu sync.Mutex
	record
	// ended is kindClosed or kindExpired, after which there are no entries.
	ended     string
	lastEntry time.Time
	// encodedState is the encoded backend state, until the next entry.
	encodedState json.RawMessage
}

// key finds a session by its sid or by its token.
type key struct {
	value   string
	isToken bool
}

// cacheSize, in keys, of which a session has two, bounds memory even if no session is ever closed.
// A session that was evicted is read from the file again.
const cacheSize = 12 << 10

// with runs use on an up-to-date session, and again if another writer added an
// entry before use could write its own.
func with[T any](l *Ledger, k key, use func(*session) (T, error)) (result T, err error) {
	s, err := l.find(k)
	if err != nil {
		return result, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for err = errOvertaken; errors.Is(err, errOvertaken); {
		if err = l.catchUp(s); err == nil {
			result, err = use(s)
		}
	}
	if s.ended != "" || errors.Is(err, ErrUnknownSession) {
		l.cache.Remove(key{s.sid, false})
		l.cache.Remove(key{s.token, true})
	}
	return result, err
}

// adding is with for a use that nearly always writes an entry. Its number can be written only if the
// session was up to date, so the file need not be read first. Any other outcome is worked out again.
func adding[T any](l *Ledger, k key, use func(*session) (T, error)) (T, error) {
	if s, cached := l.cache.Get(k); cached {
		if result, added, err := tryAdding(l, s, use); added {
			return result, err
		}
	}
	return with(l, k, use)
}

func tryAdding[T any](l *Ledger, s *session, use func(*session) (T, error)) (result T, added bool, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if l.isIdle(s) {
		return result, false, nil
	}
	before := len(s.entries)
	result, err = use(s)
	return result, len(s.entries) > before, err
}

func (l *Ledger) isIdle(s *session) bool {
	return l.options.Now().Sub(s.lastEntry) > l.options.IdleTimeout
}

// withOpen is with for a front end's token, which works only until its session ends.
func withOpen[T any](l *Ledger, token string, use func(*session) (T, error)) (T, error) {
	return with(l, key{token, true}, func(s *session) (none T, err error) {
		if err := s.checkOpen(); err != nil {
			return none, err
		}
		return use(s)
	})
}

func (l *Ledger) find(k key) (*session, error) {
	if s, cached := l.cache.Get(k); cached {
		return s, nil
	}
	h, err := l.file.find(k)
	if err != nil {
		return nil, err
	}
	if err := checkRules(h.rules, l.rules); err != nil {
		return nil, fmt.Errorf("%w: it was opened under %w", ErrEnded, err)
	}
	var task api.Task
	if err := json.Unmarshal([]byte(h.task), &task); err != nil {
		return nil, fmt.Errorf("the ledger's copy of a task: %w", err)
	}
	r, err := newRecord(task, l.options.Read)
	if err != nil {
		return nil, err
	}
	s := &session{id: h.id, sid: h.sid, token: h.token, rules: h.rules, task: task.TaskSummary, variation: task.Shop.Variation(), record: r, lastEntry: h.opened}
	l.cache.Add(key{s.sid, false}, s)
	l.cache.Add(key{s.token, true}, s)
	return s, nil
}

// catchUp reads what others have written, and ends a session that was abandoned.
func (l *Ledger) catchUp(s *session) error {
	if s.ended != "" {
		return nil
	}
	entries, newest, err := l.file.entriesAfter(s.id, len(s.entries))
	if err != nil {
		return fmt.Errorf("reading the ledger: %w", err)
	}
	for _, e := range entries {
		s.take(e, newest)
	}
	if s.ended == "" && l.isIdle(s) {
		return l.write(s, entry{Kind: kindExpired})
	}
	return nil
}

// write stores an entry before it takes effect.
func (l *Ledger) write(s *session, e entry) error {
	now := l.options.Now()
	if err := l.file.append(s.id, len(s.entries)+1, e, now); err != nil {
		return err
	}
	s.take(e, now)
	return nil
}

func (s *session) take(e entry, at time.Time) {
	if e.Kind == kindClosed || e.Kind == kindExpired {
		s.ended = e.Kind
		return
	}
	s.record, s.lastEntry, s.encodedState = s.after(e), at, nil
}

func (s *session) checkOpen() error {
	switch s.ended {
	case kindClosed:
		return fmt.Errorf("%w: it was closed", ErrEnded)
	case kindExpired:
		return fmt.Errorf("%w: it was idle for too long", ErrEnded)
	default:
		return nil
	}
}
