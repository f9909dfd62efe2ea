package action_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/internal/rollout/action"
)

func qwen(arguments string) string {
	return `{"name": "mobile_use", "arguments": ` + arguments + `}`
}

func TestActionsAsAgentsWriteThem(t *testing.T) {
	const click, point = `{"action_type":"click","index":3}`, `{"action_type":"click","x":10,"y":20}`
	for _, c := range [][2]string{
		{click, click},
		{`{"action_type": "click", "index": "3", "x": null, "metadata": {}}`, click},
		{`"{\"action_type\": \"click\", \"index\": 3}"`, click},
		{"Reason: it is the cheapest.\nAction: ```json\n" + click + "\n```", click},
		{`{"action_type": "answer", "text": 12.50}`, `{"action_type":"answer","text":"12.50"}`},
		{qwen(`{"action": "click", "coordinate": [10, 20]}`), point},
		{"I see {a list}. <tool_call>" + qwen(`{"action": "click", "coordinate": [10, 20]}`) + "</tool_call>", point},
		{`{"type": "function", "function": ` + qwen(`"{\"action\": \"click\", \"coordinate\": [10, 20]}"`) + `}`, point},
		{qwen(`{"action": "type", "text": "mug"}`), `{"action_type":"input_text","text":"mug","press_enter":false}`},
		{qwen(`{"action": "swipe", "coordinate": [1, 2], "coordinate2": [3, 4]}`), `{"action_type":"swipe","x":1,"y":2,"x2":3,"y2":4}`},
		{qwen(`{"action": "system_button", "button": "Back"}`), `{"action_type":"navigate_back"}`},
		{qwen(`{"action": "wait", "time": 2}`), `{"action_type":"wait"}`},
		{qwen(`{"action": "terminate", "status": "failure"}`), `{"action_type":"status","goal_status":"infeasible"}`},
	} {
		got, err := action.Parse([]byte(c[0]))
		require.NoError(t, err, c[0])
		assert.JSONEq(t, c[1], string(got.JSON()), c[0])
	}
}

func TestInvalidActionsAreExplained(t *testing.T) {
	for _, c := range [][2]string{
		{``, "a JSON object"},
		{`[1]`, "a JSON object"},
		{`{"action_type": "click"`, "not valid JSON"},
		{`{}`, "no action_type"},
		{`{"action_type": "tap"}`, `unknown action_type "tap"`},
		{`{"action_type": "click"}`, "needs index"},
		{`{"action_type": "click", "indx": 1}`, `unknown field "indx"`},
		{`{"action_type": "click", "index": 1.5}`, "whole number"},
		{`{"action_type": "click", "x": 1}`, "both of its coordinates"},
		{`{"action_type": "click", "x": 1e999, "y": 1}`, "a number"},
		{`{"action_type": "click", "index": 1, "x": 1, "y": 1}`, "not both"},
		{`{"action_type": "scroll", "direction": "sideways"}`, "a direction"},
		{`{"action_type": "status"}`, "goal_status"},
		{`{"action_type": "answer"}`, "needs text"},
		{`{"action_type": "wait"} {"action_type": "wait"}`, "one action a turn"},
		{`{"action_type": "answer", "text": "` + strings.Repeat("x", action.MaxText+1) + `"}`, "characters long"},
		{strings.Repeat(" ", action.MaxSize+1), "bytes long"},
		{`{"name": "browser", "arguments": {}}`, "unknown tool"},
		{qwen(`{"action": "system_button", "button": "Menu"}`), "Back, Home or Enter"},
		{qwen(`{"action": "click", "coordinate": [1]}`), "[x, y]"},
	} {
		_, err := action.Parse([]byte(c[0]))
		assert.ErrorContains(t, err, c[1], "%.60s", c[0])
	}
}

func FuzzAnAcceptedActionAlwaysResolves(f *testing.F) {
	f.Add(`{"action_type": "swipe", "index": 1, "x2": 5, "y2": 5}`)
	f.Add(`{"action_type": "input_text", "x": 100, "y": 100, "text": "a"}`)
	f.Add(qwen(`{"action": "long_press", "coordinate": [720, 1600]}`))
	f.Fuzz(func(t *testing.T, raw string) {
		parsed, err := action.Parse([]byte(raw))
		if err != nil {
			return
		}
		again, err := action.Parse(parsed.JSON())
		require.NoError(t, err)
		require.Equal(t, parsed, again)
		if gesture, err := action.Resolve(parsed, view(), action.Space{}); err == nil && gesture.At != nil {
			require.True(t, view().Window.Contains(gesture.At.X, gesture.At.Y), "a gesture began outside the app")
		}
	})
}
