package fleet

import (
	"context"

	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/prompt"
)

// Chat returns what the agent of a live episode has seen and said.
func (f *Fleet) Chat(id string) (prompt.Chat, error) {
	return ask(f, id, func(l *lease) (prompt.Chat, error) { return l.episode.Chat(), nil })
}

// Hint asks the expert about a live episode.
func (f *Fleet) Hint(ctx context.Context, id string) (rollout.Hint, error) {
	return ask(f, id, func(l *lease) (rollout.Hint, error) {
		defer l.update()
		return l.episode.Hint(ctx)
	})
}

// ask uses an episode that has not ended. It waits for a step that is under way.
func ask[T any](f *Fleet, id string, use func(*lease) (T, error)) (none T, err error) {
	l, stored, err := f.lookUp(id)
	switch {
	case err != nil:
		return none, err
	case l == nil && stored.Metadata.Running():
		return none, runsElsewhere(id)
	case l == nil:
		return none, whyOver(stored.Metadata)
	}
	l.stepMu.Lock()
	defer l.stepMu.Unlock()
	if l.episode.Ended() {
		return none, whyOver(l.episode.Metadata())
	}
	return use(l)
}
