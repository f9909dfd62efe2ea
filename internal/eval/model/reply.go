package model

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/internal/rollout/prompt"
)

// completion is the part of a chat completion that is read.
type completion struct {
	Choices []choice `json:"choices"`
	Usage   struct {
		Prompt     int64 `json:"prompt_tokens"`
		Completion int64 `json:"completion_tokens"`
	} `json:"usage"`
}

type choice struct {
	Message *struct {
		Content content `json:"content"`
		Refusal string  `json:"refusal"`
		// Servers differ in which of these they fill, and with what.
		Reasoning        any `json:"reasoning"`
		ReasoningContent any `json:"reasoning_content"`
		ToolCalls        []struct {
			Function function `json:"function"`
		} `json:"tool_calls"`
	} `json:"message"`
	FinishReason string `json:"finish_reason"`
}

// content is a string, null, or a list of parts, of which the text ones count.
type content string

func (c *content) UnmarshalJSON(data []byte) error {
	var parts []prompt.Part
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

// ending says why a reply ended.
type ending int

const (
	// brokenOff is the server's doing. Servers keep adding reasons, so any unknown one is too.
	brokenOff ending = iota
	finished
	// atLimit and cutShort are the model's own doing, and leave no action.
	atLimit
	cutShort
	contextFull
)

func (c choice) ending() ending {
	switch strings.ToLower(c.FinishReason) {
	case "stop", "tool_calls", "function_call", "end_turn", "stop_sequence", "tool_use", "eos", "eos_token":
		return finished
	case "length", "max_tokens":
		return atLimit
	case "repetition", "content_filter", "refusal":
		return cutShort
	case "model_length", "model_context_window_exceeded":
		return contextFull
	case "":
		// Some servers give no reason for any reply.
		if c.text() != "" {
			return finished
		}
	}
	return brokenOff
}

// text returns what the model said, for action.Parse, with no word of ours. Reasoning that
// comes in a field of its own is left out: a draft there is no action.
func (c choice) text() string {
	said := strings.TrimSpace(string(c.Message.Content))
	if len(c.Message.ToolCalls) == 0 {
		return cmp.Or(said, action.Prose(c.Message.Refusal))
	}
	// Several calls stay several, and are refused as such.
	lines := []string{action.Prose(said)}
	for _, call := range c.Message.ToolCalls {
		lines = append(lines, call.Function.text())
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

func (c choice) hasOnlyReasoning() bool {
	text := c.text()
	inField := slices.ContainsFunc([]any{c.Message.Reasoning, c.Message.ReasoningContent}, func(field any) bool { return field != nil && field != "" })
	return (inField || text != "") && action.WithoutReasoning(text) == ""
}

func (f function) text() string {
	arguments := cmp.Or(prompt.ReplyText(f.Arguments), "{}")
	if f.Name == action.ToolName {
		return arguments
	}
	return fmt.Sprintf(`{"name": %s, "arguments": %s}`, quoted(f.Name), arguments)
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

func actTool() any {
	parameters := action.Schema()
	parameters["properties"].(map[string]any)["thought"] = map[string]any{"type": "string"}
	return map[string]any{"type": "function", "function": map[string]any{
		"name": action.ToolName, "description": "Take one action on the phone. Give only the fields that it needs.", "parameters": parameters,
	}}
}
