package server

import (
	"context"

	"github.com/cartproof/cartproof/internal/rollout/prompt"
)

// Prompt is the chat for an episode's next turn.
type Prompt struct {
	Messages []prompt.Message `json:"messages" nullable:"true" doc:"As an OpenAI-compatible endpoint takes them. Null if there is no prompt as short as was asked for."`
}

func (s *Server) prompt(_ context.Context, in *struct {
	EpisodePath
	Shorten int `query:"shorten" minimum:"0" doc:"After an overflow, ask again with one more, and keep that number for the rest of the episode."`
}) (*reply[Prompt], error) {
	chat, err := s.Fleet.Chat(in.ID)
	if err != nil {
		return nil, err
	}
	return ok(Prompt{Messages: chat.Messages(in.Shorten)})
}
