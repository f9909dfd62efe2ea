package server

import (
	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/internal/rollout/prompt"
)

type object = map[string]any

// openEnvSchemas is written for a model to read, since the Python package verifiers puts
// the action's schema in the prompt.
func openEnvSchemas() object {
	field := func(kind, description string) object { return object{"type": kind, "description": description} }
	// With any other count of required fields than its one, verifiers raises on a reply that is no object.
	actions := action.Schema()
	// Under the title "Action", verifiers would ask for MCP tools.
	actions["title"] = "PhoneAction"
	actions["description"] = prompt.System(prompt.Settings{Mode: action.DOM})
	return object{
		"action": actions,
		"observation": object{
			"title": "PhoneObservation", "type": "object",
			"required": []string{"instruction", "turn", "max_turns", "screen", "message"},
			"properties": object{
				"instruction": field("string", "The task."),
				"turn":        field("integer", "Turns used."),
				"max_turns":   field("integer", "Turns allowed."),
				"screen":      field("object", "Its width and height."),
				"message":     field("string", "Why the last action was refused, or the reply to ask_user or needs_confirmation."),
				"elements":    field("array", "What is on the screen, each with its index."),
				"text":        field("string", "The same elements, compact."),
			},
		},
		"state": object{
			"title": "State", "type": "object",
			"required": []string{"episode_id", "step_count"},
			"properties": object{
				"episode_id": object{"type": []string{"string", "null"}},
				"step_count": field("integer", "Steps taken in the episode."),
			},
		},
	}
}
