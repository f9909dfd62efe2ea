package fleet

import "github.com/cartproof/cartproof/internal/rollout/prompt"

// Chat returns what the agent of a live episode has seen and said. It waits for a step that is under way.
func (f *Fleet) Chat(id string) (prompt.Chat, error) {
	l, stored, err := f.lookUp(id)
	switch {
	case err != nil:
		return prompt.Chat{}, err
	case l == nil && stored.Metadata.Running():
		return prompt.Chat{}, runsElsewhere(id)
	case l == nil:
		return prompt.Chat{}, whyOver(stored.Metadata)
	}
	l.stepMu.Lock()
	defer l.stepMu.Unlock()
	if l.episode.Ended() {
		return prompt.Chat{}, whyOver(l.episode.Metadata())
	}
	return l.episode.Chat(), nil
}
