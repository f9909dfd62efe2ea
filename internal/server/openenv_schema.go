package server

import "github.com/cartproof/cartproof/internal/rollout/action"

type object = map[string]any

// openEnvSchemas is written for a model to read, since the Python package verifiers puts
// the action's schema in the prompt.
func openEnvSchemas() object {
	field := func(kind, description string) object { return object{"type": kind, "description": description} }
	return object{
		"action": object{
			// Under the title "Action", verifiers would ask for MCP tools.
			"title": "PhoneAction", "type": "object",
			"description": "One action a turn. End with answer if the task asks a question, and otherwise with status. " +
				"If the task wants a confirmation, send needs_confirmation just before placing the order.",
			// With any other count of required fields, verifiers raises on a reply that is no object.
			"required": []string{"action_type"},
			"properties": object{
				"action_type": object{"type": "string", "enum": action.Types()},
				"index":       field("integer", "The element to act on, from the latest observation."),
				"x":           field("number", "With y, a point to act on in place of index."),
				"y":           field("number", "See x."),
				"x2":          field("number", "With y2, where a swipe ends."),
				"y2":          field("number", "See x2."),
				"text":        field("string", "What input_text types, or the answer."),
				"clear_text":  field("boolean", "Empties the field before input_text types."),
				"press_enter": field("boolean", "Whether input_text then presses Enter; by default it does."),
				"direction":   object{"enum": []string{action.Up, action.Down, action.Left, action.Right}, "description": "For scroll, the side to bring into view; also for swipe."},
				"app_name":    field("string", "For open_app."),
				"goal_status": object{"enum": []string{action.Complete, action.Infeasible}, "description": "For status."},
			},
		},
		"observation": object{
			"title": "PhoneObservation", "type": "object",
			"required": []string{"instruction", "turn", "max_turns", "screen", "message"},
			"properties": object{
				"instruction": field("string", "The task."),
				"turn":        field("integer", "Turns used."),
				"max_turns":   field("integer", "Turns allowed."),
				"screen":      field("object", "Its width and height."),
				"message":     field("string", "Why the last action was refused, or the reply to needs_confirmation."),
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
