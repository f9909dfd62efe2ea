package retention

import (
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"github.com/cartproof/cartproof/backend/ledger"
	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
)

// handPlayedShare is how many times as much of Limits.Bytes episodes get as sessions that have none.
const handPlayedShare = 10

func (p *Pruner) ledgerPath() string { return filepath.Join(p.dir, env.LedgerFile) }

// BoundLedger holds the ledger of a store that runs alone to the limits, until ctx ends.
func BoundLedger(ctx context.Context, path string, idleTimeout time.Duration, limits Limits, log *slog.Logger) {
	for ctx.Err() == nil {
		began := time.Now()
		err := deleteSessions(ctx, path, idleTimeout, log, func(file *ledger.Ledger) ([]string, error) {
			var over []stored
			err := eachSession(ctx, file, nil, func(session stored) {
				if !session.ended.IsZero() {
					over = append(over, session)
				}
			})
			return limits.surplus(over), err
		})
		if err != nil && ctx.Err() == nil {
			log.Warn("cannot prune the ledger", "error", err)
		}
		select {
		case <-time.After(limits.pauseAfter(began)):
		case <-ctx.Done():
		}
	}
}

// pruneLedger follows a survey. It deletes the sessions that have outlived their episodes'
// folders, and holds those that were played by hand to the limits.
func (p *Pruner) pruneLedger(ctx context.Context) {
	err := deleteSessions(ctx, p.ledgerPath(), ledger.DefaultIdleTimeout, p.log, func(file *ledger.Ledger) (spent []string, err error) {
		var handPlayed []stored
		err = eachSession(ctx, file, p.ended, func(session stored) {
			switch {
			case p.deleted[session.name]: // Even if it is open, as a kill leaves it.
				spent = append(spent, session.name)
			case session.ended.IsZero():
			case !trajectory.IsID(session.name):
				handPlayed = append(handPlayed, session)
			case time.Since(session.ended) >= p.limits.Grace && trajectory.IsGone(filepath.Join(p.dir, session.name)):
				spent = append(spent, session.name)
			}
		})
		limits := p.limits
		limits.Bytes /= handPlayedShare
		return append(spent, limits.surplus(handPlayed)...), err
	})
	if err == nil {
		clear(p.deleted)
	}
	p.warn(ctx, "cannot prune the ledger", err)
}

// deleteSessions deletes the sessions that choose names, if there is a ledger at path.
func deleteSessions(ctx context.Context, path string, idleTimeout time.Duration, log *slog.Logger, choose func(*ledger.Ledger) ([]string, error)) (err error) {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	file, err := ledger.Open(ctx, path, ledger.Options{IdleTimeout: idleTimeout})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	sids, err := choose(file)
	if err != nil {
		return err
	}
	deleted, err := file.Delete(ctx, sids)
	if err != nil || deleted == 0 {
		return err
	}
	log.Info("deleted old sessions from the ledger", "count", deleted)
	return file.Shrink(ctx)
}

// eachSession visits every session but those in skip, with its end.
func eachSession(ctx context.Context, file *ledger.Ledger, skip map[string]stored, visit func(stored)) error {
	for sid, err := range file.SIDs(ctx) {
		if err != nil {
			return err
		}
		if _, skipped := skip[sid]; !skipped {
			ended, err := file.EndedAt(ctx, sid)
			if err != nil {
				return err
			}
			visit(stored{name: sid, ended: ended})
		}
	}
	return nil
}

// surplus names the sessions that are past the limits and their grace.
func (l Limits) surplus(sessions []stored) (sids []string) {
	sortByEnd(sessions)
	for i, session := range sessions {
		if l.exceeded(len(sessions)-i, 0) && time.Since(session.ended) >= l.Grace {
			sids = append(sids, session.name)
		}
	}
	return sids
}
