// Package ledger is the store's witness: an append-only SQLite file of every
// session's operations and turns. Screens, rows and verdicts are all worked out
// from those entries, so any call may be repeated, a session outlives its
// process, and several processes may share one file. Only whole sessions are deleted.
package ledger

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	fastjson "github.com/segmentio/encoding/json"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
)

// What one session may hold.
const (
	MaxOperations = 2000
	MaxTurns      = 2000
)

// DefaultIdleTimeout is how long a session lasts without a turn or an operation.
const DefaultIdleTimeout = 24 * time.Hour

// Errors that the caller causes. Any other is a failure of the ledger.
var (
	ErrUnknownSession = errors.New("there is no such session")
	ErrEnded          = errors.New("the session has ended")
	ErrInvalid        = errors.New("invalid request")
	ErrConflict       = errors.New("conflict")
)

// name is the form of a sid and of an operation's id.
var name = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._:-]{0,127}$`)

const nameRule = "1 to 128 letters, digits and . _ : -, with a letter or digit first"

// Options configure a Ledger. Only Read is required.
type Options struct {
	Read        Reader
	IdleTimeout time.Duration
	Now         func() time.Time
}

// Ledger is safe for concurrent use.
type Ledger struct {
	options Options
	file    *file
	rules   string
	cache   *lru.Cache[key, *session]
}

// Open opens the ledger at path, making it if need be.
func Open(ctx context.Context, path string, options Options) (*Ledger, error) {
	options.IdleTimeout = cmp.Or(options.IdleTimeout, DefaultIdleTimeout)
	if options.Now == nil {
		options.Now = time.Now
	}
	f, err := openFile(ctx, path)
	if err != nil {
		return nil, fmt.Errorf("cannot use %s as the ledger: %w; name another file", path, err)
	}
	cache, _ := lru.New[key, *session](cacheSize) // It fails only for a size below 1.
	return &Ledger{options: options, file: f, rules: currentRules, cache: cache}, nil
}

// Close closes the file. Open sessions stay open in it.
func (l *Ledger) Close() error { return l.file.db.Close() }

// Begin starts a session and returns its token. A repeat gets the same token.
func (l *Ledger) Begin(sid string, task api.Task) (token string, err error) {
	if !name.MatchString(sid) {
		return "", fmt.Errorf("%w: a sid is %s", ErrInvalid, nameRule)
	}
	stored, err := json.Marshal(task)
	if err != nil {
		return "", err
	}
	if err := l.file.begin(header{sid: sid, token: rand.Text(), rules: l.rules, task: string(stored), opened: l.options.Now()}); err != nil {
		return "", fmt.Errorf("writing to the ledger: %w", err)
	}
	return with(l, key{value: sid}, func(s *session) (string, error) {
		// A session of a release that had one shop has no variation.
		inAnotherShop := s.variation != api.Variation{} && s.variation != task.Shop.Variation()
		if s.task.ID != task.ID || inAnotherShop || s.ended != "" {
			return "", fmt.Errorf("%w: the sid %q belongs to another session; choose a new one", ErrConflict, sid)
		}
		return s.token, nil
	})
}

// Bootstrap returns the current screen and every row, for a front end that starts.
func (l *Ledger) Bootstrap(token string) (wire.Reply, error) {
	return withOpen(l, token, func(s *session) (wire.Reply, error) { return s.reply(nil), nil })
}

// Operate applies a front end's request. A repeat of its id gets the first reply.
func (l *Ledger) Operate(token string, request wire.Request) (wire.Reply, error) {
	e := entry{Kind: kindOperation, ID: request.ID, Op: request.Op, Text: request.Text}
	return adding(l, key{token, true}, func(s *session) (none wire.Reply, err error) {
		if err := s.checkOpen(); err != nil {
			return none, err
		}
		first, err := s.checkOperation(e)
		if err != nil {
			return none, err
		}
		if first >= 0 {
			before := s.upTo(first)
			return before.after(e).operationReply(before), nil
		}
		before := s.record
		if err := l.write(s, e); err != nil {
			return none, err
		}
		return s.operationReply(before), nil
	})
}

// checkOperation checks an operation. It returns the place of the entry that it repeats, or -1.
func (s *session) checkOperation(e entry) (first int, err error) {
	switch first = slices.IndexFunc(s.entries, func(old entry) bool { return old.ID == e.ID }); {
	case !name.MatchString(e.ID):
		err = fmt.Errorf("%w: an operation's id is %s", ErrInvalid, nameRule)
	case first >= 0 && s.entries[first] != e:
		err = fmt.Errorf("%w: the id %q was used for another operation", ErrConflict, e.ID)
	case first < 0 && len(s.operations) >= MaxOperations:
		err = fmt.Errorf("%w: a session takes %d operations at most", ErrConflict, MaxOperations)
	}
	return first, err
}

// NoteTurn records a turn. Turns come in order, and a repeat gets the first reply.
func (l *Ledger) NoteTurn(sid string, turn api.Turn) (api.TurnReply, error) {
	if !(entry{Kind: string(turn.Kind)}).isTurn() {
		return api.TurnReply{}, fmt.Errorf("%w: a turn's kind is device, wait, mistake, needs_confirmation, ask_user, complete or infeasible", ErrInvalid)
	}
	return adding(l, key{value: sid}, func(s *session) (api.TurnReply, error) { return l.note(s, turn) })
}

func (l *Ledger) note(s *session, turn api.Turn) (none api.TurnReply, err error) {
	if turn.Number < 1 || turn.Number > MaxTurns {
		return none, fmt.Errorf("%w: a turn's number is from 1 to %d", ErrInvalid, MaxTurns)
	}
	if err := s.checkOpen(); err != nil {
		return none, err
	}
	switch first := slices.IndexFunc(s.session.Events, func(event shop.Event) bool { return event.Turn == turn.Number }); {
	case first >= 0 && !s.entries[first].notes(turn):
		return none, fmt.Errorf("%w: turn %d was noted with another kind or text", ErrConflict, turn.Number)
	case first >= 0:
		return s.turnReply(first), nil
	case s.finished():
		return none, fmt.Errorf("%w: the task was finished in turn %d", ErrConflict, s.session.Turns())
	case turn.Number != s.session.Turns()+1:
		return none, fmt.Errorf("%w: the next turn is %d, not %d", ErrConflict, s.session.Turns()+1, turn.Number)
	}
	e := entry{Kind: string(turn.Kind), Text: turn.Text}
	if turn.Kind == api.TurnComplete {
		if reply := s.Reply(s.session.Catalog, turn.Text); reply.Refused {
			e.Kind, e.Op = string(api.TurnInvalid), reply.Message
		}
	}
	if err := l.write(s, e); err != nil {
		return none, err
	}
	return s.turnReply(len(s.entries) - 1), nil
}

// State returns an api.BackendState as JSON, which the caller must not modify. A
// closed session still has one. An expired one does not, as it never finished.
func (l *Ledger) State(sid string) (json.RawMessage, error) {
	return with(l, key{value: sid}, func(s *session) (json.RawMessage, error) {
		if s.ended == kindExpired {
			return nil, s.checkOpen()
		}
		var err error
		if s.encodedState == nil {
			s.encodedState, err = fastjson.Marshal(s.backendState())
		}
		return s.encodedState, err
	})
}

// Hint asks the expert about an open session, and writes nothing.
func (l *Ledger) Hint(sid string, shown api.Screen) (api.Hint, error) {
	return with(l, key{value: sid}, func(s *session) (api.Hint, error) {
		if err := s.checkOpen(); err != nil {
			return api.Hint{}, err
		}
		return s.Hint(s.session, shown)
	})
}

// End closes a session, if it is open, and returns the evidence that Replay takes.
func (l *Ledger) End(sid string) (json.RawMessage, error) {
	return with(l, key{value: sid}, func(s *session) (json.RawMessage, error) {
		if s.ended == "" {
			if err := l.write(s, entry{Kind: kindClosed}); err != nil {
				return nil, err
			}
		}
		return json.Marshal(evidence{Format: Format, Rules: s.rules, TaskID: s.task.ID, Entries: listed(s.entries)})
	})
}
