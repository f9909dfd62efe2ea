package rollout

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/internal/rollout/prompt"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
)

// Prompt returns how the episode's prompts are worded.
func (r Request) Prompt() prompt.Settings {
	settings := prompt.Settings{Dialect: r.Dialect, Mode: r.Mode, Marks: r.Picture.Marks, History: r.Dialect.Defaults().History, System: r.SystemPrompt}
	if r.History != nil {
		settings.History = *r.History
	}
	return settings
}

// SystemPromptDigest stands for the user's system prompt where its text is too long, or is "" if there is none.
func (r Request) SystemPromptDigest() string {
	if r.SystemPrompt == "" {
		return ""
	}
	sum := sha256.Sum256([]byte(r.SystemPrompt))
	return fmt.Sprintf("sha256:%x", sum[:6])
}

// Chat returns what the agent has seen and said so far. Later steps do not change it.
func (e *Episode) Chat() prompt.Chat { return e.chat }

// Say returns a reply in the episode's dialect that takes an action, which may name an index,
// on the current screen. If the dialect needs more replies for it, rest is what to say after the step.
func (e *Episode) Say(a action.Action) (reply string, rest *action.Action, err error) {
	return e.request.Dialect.Say(a, e.view, e.request.Space, e.turns.typing.selected)
}

// tell returns the messages of all the reply's actions so far. An invalid or declined one cancels the rest.
func (e *Episode) tell(step *trajectory.Step, message string) string {
	if step.CancelsReply() && e.pending > 0 {
		message += fmt.Sprintf("\nThe rest of your reply was not performed (actions left: %d).", e.pending)
		e.pending = 0
	}
	if step.Continues {
		message = strings.TrimSpace(e.told + "\n" + message)
	}
	e.told = message
	return message
}

// fitScreen settles the picture's size and the coordinates, once the screen is known. A dialect
// has the coordinates of its picture also in mode dom.
func (e *Episode) fitScreen() {
	r := &e.request
	r.Picture = r.Dialect.Picture(r.Picture, e.view.Size)
	fitted := r.Picture.Fit(e.view.Size)
	if (r.Mode.HasScreenshot() || !r.Dialect.IsDefault()) && r.Space == (action.Space{}) && fitted != e.view.Size {
		r.Space = action.Space(fitted)
		e.meta.CoordSpace = r.Space.String()
	}
}

// Speaking makes a scripted agent, which reads elements and writes AndroidWorld's actions,
// play in the episode's dialect and in any mode.
func Speaking(newAgent NewAgent) NewAgent {
	return func(p Privileged) (Agent, error) {
		agent, err := newAgent(p)
		if err != nil || p.episode.request.Dialect.IsDefault() {
			return agent, err
		}
		return &speaker{agent: agent, episode: p.episode}, nil
	}
}

type speaker struct {
	agent   Agent
	episode *Episode
	// rest is what is left of the agent's last action.
	rest *action.Action
}

func (s *speaker) Act(ctx context.Context, shown action.Observation) (json.RawMessage, error) {
	if s.rest == nil {
		shown.Show(s.episode.view, action.Both, s.episode.request.Space)
		raw, err := s.agent.Act(ctx, shown)
		meant, invalid := action.Parse(raw)
		if err != nil || invalid != nil {
			return raw, err
		}
		s.rest = &meant
	}
	meant := *s.rest
	reply, rest, invalid := s.episode.Say(meant)
	if s.rest = rest; invalid != nil {
		return meant.JSON(), nil //nolint:nilerr // The step says what is wrong with it.
	}
	return json.Marshal(reply)
}
