package model

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/cartproof/cartproof/internal/rollout/action"
)

// completion is the part of a chat completion that is read. Reasoning that comes
// in a field of its own is not among it: a draft there is no action.
type completion struct {
	Choices []choice `json:"choices"`
	Usage   struct {
		Prompt     int64 `json:"prompt_tokens"`
		Completion int64 `json:"completion_tokens"`
	} `json:"usage"`
}

type choice struct {
	Message *struct {
		Content   content `json:"content"`
		Refusal   string  `json:"refusal"`
		ToolCalls []struct {
			Function function `json:"function"`
		} `json:"tool_calls"`
	} `json:"message"`
	FinishReason string `json:"finish_reason"`
}

// content is a string, null, or a list of parts, of which the text ones count.
type content string

func (c *content) UnmarshalJSON(data []byte) error {
	var parts []Part
	if json.Unmarshal(data, &parts) != nil {
		return json.Unmarshal(data, (*string)(c))
	}
	for _, part := range parts {
		if part.Type == "text" {
			*c += content(part.Text)
		}
	}
	return nil
}

type function struct {
	Name string `json:"name"`
	// Arguments are JSON in a string, or from some servers an object.
	Arguments json.RawMessage `json:"arguments"`
}

// text returns what the model said, as text for action.Parse.
func (c choice) text() string {
	text := withoutThinking(string(c.Message.Content))
	// With no brace left in it, a text is sure to be refused as an action.
	prose, _, _ := strings.Cut(cmp.Or(text, c.Message.Refusal), "{")
	switch {
	case c.FinishReason == "length":
		return strings.TrimSpace(prose + " (cut off at the token limit)")
	case len(c.Message.ToolCalls) > 0:
		// Several calls stay several, and are refused as such.
		lines := []string{strings.TrimSpace(prose)}
		for _, call := range c.Message.ToolCalls {
			lines = append(lines, call.Function.text())
		}
		return strings.TrimSpace(strings.Join(lines, "\n"))
	default:
		return cmp.Or(text, prose, "(an empty reply)")
	}
}

// withoutThinking drops a <think> block, whose opening tag may have been in the
// server's template, and whose closing tag may never have come.
func withoutThinking(text string) string {
	const closing = "</think>"
	if end := strings.LastIndex(text, closing); end >= 0 {
		text = text[end+len(closing):]
	}
	text, _, _ = strings.Cut(text, "<think>")
	return strings.TrimSpace(text)
}

func (f function) text() string {
	arguments := ReplyText(f.Arguments)
	var fields map[string]json.RawMessage
	switch {
	case f.Name == toolName:
		return arguments
	case slices.Contains(action.Types(), action.Type(f.Name)) && json.Unmarshal([]byte(arguments), &fields) == nil && fields != nil:
		fields["action_type"] = quoted(f.Name)
		whole, _ := json.Marshal(fields) // They were just read from JSON.
		return string(whole)
	default:
		// Qwen's mobile_use, or a tool that action.Parse will name as unknown.
		return fmt.Sprintf(`{"name": %s, "arguments": %s}`, quoted(f.Name), arguments)
	}
}

// asAction keeps a bare object as it is, and any other text as a JSON string.
func asAction(words string) json.RawMessage {
	if strings.HasPrefix(words, "{") && json.Valid([]byte(words)) {
		return json.RawMessage(words)
	}
	return quoted(words)
}

func quoted(text string) json.RawMessage {
	data, _ := json.Marshal(text) // A string always encodes.
	return data
}

// toolName is the function that Config.Tools offers.
const toolName = "act"

func actTool() any {
	properties := map[string]any{
		"action_type": map[string]any{"type": "string", "enum": action.Types()},
		"direction":   map[string]any{"type": "string", "enum": []string{action.Up, action.Down, action.Left, action.Right}},
		"goal_status": map[string]any{"type": "string", "enum": []string{action.Complete, action.Infeasible}},
	}
	for name, kind := range map[string]string{
		"thought": "string", "index": "integer", "x": "number", "y": "number", "text": "string", "clear_text": "boolean", "press_enter": "boolean",
	} {
		properties[name] = map[string]any{"type": kind}
	}
	return map[string]any{"type": "function", "function": map[string]any{
		"name": toolName, "description": "Take one action on the phone. Give only the fields that it needs.",
		"parameters": map[string]any{"type": "object", "properties": properties, "required": []string{"action_type"}},
	}}
}
