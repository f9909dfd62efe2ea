package action_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/uitree"
)

// brief writes actions shortly, such as "click 500,500; input_text "a" enter".
func brief(actions []action.Action) string {
	var all []string
	for _, a := range actions {
		parts := []string{string(a.Type), a.GoalStatus, a.Direction, a.AppName}
		if a.X != nil {
			parts = append(parts, fmt.Sprintf("%g,%g", *a.X, *a.Y))
		}
		if a.X2 != nil {
			parts = append(parts, fmt.Sprintf("%g,%g", *a.X2, *a.Y2))
		}
		if a.Words() != "" {
			parts = append(parts, "«"+a.Words()+"»")
		}
		if a.ClearText {
			parts = append(parts, "clear")
		}
		if a.Type == action.InputText && (a.PressEnter == nil || *a.PressEnter) {
			parts = append(parts, "enter")
		}
		all = append(all, strings.Join(strings.Fields(strings.Join(parts, " ")), " "))
	}
	return strings.Join(all, "; ")
}

func toolCall(arguments string) string { return "<tool_call>\n" + qwen(arguments) + "\n</tool_call>" }

// literals are replies as each family writes them, and what they mean. After ! comes a part of the error.
var literals = map[action.Dialect][][2]string{
	"androidworld": {
		{"Reason: it is there.\nAction: {'action_type': 'click', 'x': 1, 'y': 2}", "click 1,2"},
		{toolCall(`{"action": "interact", "text": "Buy?"}`), "ask_user «Buy?»"},
	},
	"qwen2.5-vl": {
		{toolCall(`{"action": "click", "coordinate": [364, 798]}`), "click 364,798"},
		{toolCall(`{"action": "open", "text": "Shop"}`), "open_app Shop"},
		{toolCall(`{"action": "key", "text": "clear"}`), "input_text clear"},
		{toolCall(`{"action": "system_button", "button": "Menu"}`), "!Back, Home or Enter"},
	},
	"qwen3-vl": {
		{"Thought: The kettle is the second row.\nAction: Open the kettle.\n" + toolCall(`{"action": "click", "coordinate": [500, 500]}`), "click 500,500"},
		{toolCall(`{"action": "swipe", "coordinate": [500, 700], "coordinate2": [500, 300]}`), "swipe 500,700 500,300"},
		{toolCall(`{"action": "swipe", "coordinate": [500, 700]}`), "!swipe needs coordinate2"},
		{toolCall(`{"action": "wait"}`) + toolCall(`{"action": "wait"}`), "!one action"},
		{`{"role": "assistant", "content": null, "tool_calls": [{"type": "function", "function": {"name": "mobile_use", "arguments": "{\"action\": \"answer\", \"text\": 12}"}}]}`, "answer «12»"},
		{"I am done.", "!no action"},
	},
	"qwen3.5": {
		{xmlCall("mobile_use", "action", "click", "coordinate", "[500, 500]"), "click 500,500"},
		{xmlCall("mobile_use", "action", "type", "text", "12"), "input_text «12»"},
		{xmlCall("mobile_use", "action", "terminate", "status", "failure"), "status infeasible"},
	},
	"gui-owl": {
		{"<thinking>Hm.</thinking>" + toolCall(`{"action": "long_press", "coordinate": [5, 6], "time": 2}`) + "<conclusion>Held.</conclusion>", "long_press 5,6"},
		{"Action: Ask.\n" + toolCall(`{"action": "interact", "text": "Buy?"}`), "ask_user «Buy?»"},
	},
	"mai-ui": {
		{"Lower.</think>" + toolCall(`{"action": "swipe", "direction": "up", "coordinate": [500, 650]}`), "scroll down 500,650"},
		{toolCall(`{"action": "swipe", "direction": "left"}`), "scroll right"},
		{toolCall(`{"action": "drag", "start_coordinate": [500, 700], "end_coordinate": [500, 300]}`), "swipe 500,700 500,300"},
		{toolCall(`{"action": "click", "coordinate": [480, 490, 520, 510]}`), "click 500,500"},
		{toolCall(`{"action": "terminate", "status": "fail"}`), "status infeasible"},
		{toolCall(`{"action": "ask_user", "text": "Buy?"}`), "ask_user «Buy?»"},
	},
	"ui-tars-1.0": {
		{"Thought: Open it.\nAction: click(start_box='<|box_start|>(500,500)<|box_end|>')", "click 500,500"},
		{"Action: click(start_box='[480, 490, 520, 510]')", "click 500,500"},
		{"Action: scroll(start_box='(500,700)', end_box='(500,300)')", "swipe 500,700 500,300"},
		{"Action: finished()", "status complete"},
		{"Action: call_user(content='')", "needs_confirmation"},
		{"Action: call_user(content='Which?')", "ask_user «Which?»"},
		{"Action: call_user()", "needs_confirmation"},
	},
	"ui-tars-1.5": {
		{"Thought: Not finished(content='x') yet, two item(s) are left.\nAction: click(start_box='(364,798)')", "click 364,798"},
		{"Action: click(point='<point>364 798</point>')", "click 364,798"},
		{"Action: drag(start_point='<point>1 2</point>', end_point='<point>3 4</point>')", "swipe 1,2 3,4"},
		{"Action: scroll(point='<point>364 798</point>', direction='down')", "scroll down 364,798"},
		{"Action: scroll(direction='up')", "scroll up"},
		{`Action: type(content='red kettle\n')`, "input_text «red kettle» enter"},
		{"Action: type(content='red kettle\n')", "input_text «red kettle» enter"},
		{`Action: type(content='men's 5\' "desk"')`, `input_text «men's 5' "desk"»`},
		{"Action: finished(content='Kettle ('red') </think> Action: wait()')", "answer «Kettle ('red') </think> Action: wait()»"},
		{"Action: finished(content='Impossible: none is sold.')", "status infeasible «none is sold.»"},
		{"Action: click(start_box='(1,2)')\n\ntype(content='a')\n\npress_back()", "click 1,2; input_text «a»; navigate_back"},
		{"Action: click(start_box='(1,2)')\n\nclick(3, 4)", "!name=value"},
		{"Action: finished()\n\nwait()", "!can follow"},
		{"Action: " + strings.Repeat("wait()\n\n", 21), "!at most 20"},
		{"Thought: I could say finished(content='x')", "!no action"},
		{"Action: fly()", `!unknown action "fly"`},
	},
	"autoglm": {
		{`<think>Or finish(message="no")?</think><answer>do(action="Tap", element=[500,500])</answer>`, "click 500,500"},
		{`I undo(that). do(action="Swipe", start=[500,700], end=[500,300])`, "swipe 500,700 500,300"},
		{`do(action="Type", text="27" monitor")`, `input_text «27" monitor» clear enter`},
		{`do(action="Long Press", element=[1,2])`, "long_press 1,2"},
		{`do(action="Wait", duration="2 seconds")`, "wait"},
		{`do(action="Tap", element=[1,2], message="Pay $5?")`, "needs_confirmation «Pay $5?»; click 1,2"},
		{`do(action="Take_over", message="Pay?")`, "ask_user «Pay?»"},
		{`finish(message="It costs $24.99.")`, "answer «It costs $24.99.»"},
		{`do(action="Tap")`, "!Tap needs element"},
	},
	"gelab": {
		{"<THINK> action:ABORT\t </THINK>\nexplain:open the kettle\taction:CLICK\tpoint:500,500\tsummary:Searched: found it.", "click 500,500"},
		{"explain:type\naction:TYPE\tvalue:a: b\tpoint:1 2", "input_text 1,2 «a: b» enter"},
		{"action:SLIDE\tpoint1:1,2\tpoint2:3,4", "swipe 1,2 3,4"},
		{"action:INFO\tvalue:Buy?", "ask_user «Buy?»"},
		{"action:COMPLETE\treturn:$5\tsummary:Done.", "answer «$5»"},
		{"action:ABORT\tvalue:none", "status infeasible «none»"},
		{"action:WAIT\tvalue:1\naction:COMPLETE", "!one action"},
	},
	"agentcpm": {
		{`{"thought":"open it","POINT":[500,500]}`, "click 500,500"},
		{`{"POINT":[500,500],"duration":200,"STATUS":"continue"}`, "click 500,500"},
		{`{"POINT":[500,500],"duration":1000}`, "long_press 500,500"},
		{`{"POINT":[500,700],"to":"up"}`, "scroll down 500,700"},
		{`{"POINT":[500,700],"to":[500,300]}`, "swipe 500,700 500,300"},
		{`{"PRESS":"ENTER","TYPE":"red kettle"}`, "input_text «red kettle»; keyboard_enter"},
		{`{"duration":500}`, "wait"},
		{`{"POINT":[1,2],"STATUS":"finish"}`, "click 1,2; status complete"},
		{`{"STATUS":"finish","ANSWER":"$5"}`, "answer «$5»"},
		{`{"STATUS":"impossible"}`, "status infeasible"},
		{`{"STATUS":"need_feedback"}`, "needs_confirmation"},
		{`{"POINT":[1,2],"TO":"up"}`, `!unknown key "TO"`},
	},
	"openai": {
		{`{"type": "click", "button": "left", "x": 360, "y": 800}`, "click 360,800"},
		{`{"type": "click", "button": "back", "x": 0, "y": 0}`, "navigate_back"},
		{`{"type": "scroll", "x": 360, "y": 800, "scroll_x": 10, "scroll_y": 600}`, "scroll down 360,800"},
		{`{"type": "scroll", "x": 360, "y": 800, "scroll_x": -600, "scroll_y": 10}`, "scroll left 360,800"},
		{`{"type": "drag", "path": [{"x": 1, "y": 2}, {"x": 9, "y": 9}, {"x": 3, "y": 4}]}`, "swipe 1,2 3,4"},
		{`[{"type": "reasoning", "content": [{"type": "reasoning_text", "text": "Hm."}]}, {"type": "computer_call", "call_id": "c", "pending_safety_checks": [],
			"actions": [{"type": "keypress", "keys": ["CTRL", "A"]}, {"type": "type", "text": "tea"}, {"type": "keypress", "keys": ["ENTER"]}]}]`,
			"input_text clear; input_text «tea»; keyboard_enter"},
		{`{"type": "computer_call", "action": {"type": "click", "x": 1, "y": 2}, "pending_safety_checks": [{"id": "s", "message": "Buy?"}]}`, "needs_confirmation «Buy?»; click 1,2"},
		{`{"type": "function", "function": {"name": "computer", "arguments": "{\"type\": \"wait\"}"}}`, "wait"},
		{`{"type": "message", "content": [{"type": "output_text", "text": "It costs $5."}]}`, "answer «It costs $5.»"},
		{`24.99`, "answer «24.99»"},
		{`I tap {"type": "click", "x": 1`, "!not valid JSON"},
		{`{"clik": 1}`, "!no action"},
		{`<think>It costs`, "!no action"},
		{`null`, "!no action"},
	},
	"anthropic": {
		{`{"name": "computer", "input": {"action": "left_click", "coordinate": [360, 800]}}`, "click 360,800"},
		{`{"name": "left_click", "toolset_name": "computer", "input": {"coordinate": [360, 800]}}`, "click 360,800"},
		{`{"role": "assistant", "content": [{"type": "thinking", "thinking": "Hm."}, {"type": "text", "text": "I scroll."},
			{"type": "tool_use", "id": "t", "name": "scroll", "input": {"coordinate": [1, 2], "scroll_direction": "down", "scroll_amount": 3}}]}`, "scroll down 1,2"},
		{`{"name": "left_click_drag", "input": {"start_coordinate": [1, 2], "coordinate": [3, 4]}}`, "swipe 1,2 3,4"},
		{`{"name": "computer", "arguments": {"action": "key", "text": "Return"}}`, "keyboard_enter"},
		{`{"name": "zoom", "input": {"region": [1, 2, 3, 4]}}`, `!unknown action "zoom"`},
		{"**IMPOSSIBLE:** none is sold.", "status infeasible «none is sold.»"},
		{"It is ready. Shall I place the order for $24.99?", "needs_confirmation «It is ready. Shall I place the order for $24.99?»"},
		{"I can confirm it costs $5. Anything else?", "answer «I can confirm it costs $5. Anything else?»"},
		{"ASK: The size, please.", "ask_user «The size, please.»"},
		{"I found it. Which size do you want?", "ask_user «I found it. Which size do you want?»"},
		{"Do you prefer red or blue?", "ask_user «Do you prefer red or blue?»"},
		{"It is $5. What else can I do?", "answer «It is $5. What else can I do?»"},
		{"It is $5. Would you like me to add it or not?", "answer «It is $5. Would you like me to add it or not?»"},
		{"CONFIRM: Shall I order?", "needs_confirmation «Shall I order?»"},
	},
	"gemini": {
		{`{"type": "function_call", "name": "click", "arguments": {"x": 500, "y": 500, "intent": "open it"}}`, "click 500,500"},
		{`{"parts": [{"text": "Hm.", "thought": true}, {"functionCall": {"name": "type", "args": {"text": "tea", "press_enter": true}}},
			{"functionCall": {"name": "type", "args": {"text": "x"}}}]}`, "input_text «tea» enter; input_text «x»"},
		{`{"name": "drag_and_drop", "args": {"start_x": 1, "start_y": 2, "end_x": 3, "end_y": 4}}`, "swipe 1,2 3,4"},
		{`{"name": "type_text_at", "args": {"x": 1, "y": 2, "text": "tea"}}`, "input_text 1,2 «tea» clear enter"},
		{`{"name": "click", "args": {"x": 1, "y": 2, "safety_decision": {"decision": "require_confirmation", "explanation": "Buy?"}}}`, "needs_confirmation «Buy?»; click 1,2"},
		{`{"name": "go_back"}`, "navigate_back"},
		{`{"parts": [{"text": "Hm.", "thought": true}, {"text": "$5"}]}`, "answer «$5»"},
	},
}

func TestEachDialectReadsItsModelsReplies(t *testing.T) {
	for _, d := range action.Dialects() {
		require.NotEmpty(t, literals[d], d)
		for _, c := range append(literals[d], [2]string{`{"action_type": "navigate_home"}`, "navigate_home"}) {
			quoted, _ := json.Marshal(c[0])
			for _, raw := range [][]byte{[]byte(c[0]), quoted} {
				actions, err := d.Read(raw)
				if problem, fails := strings.CutPrefix(c[1], "!"); fails {
					assert.ErrorContains(t, err, problem, "%s: %s", d, c[0])
				} else if assert.NoError(t, err, "%s: %s", d, c[0]) {
					assert.Equal(t, c[1], brief(actions), "%s: %s", d, c[0])
				}
			}
		}
	}
}

func TestEveryLessonIsReadAsItIsTaught(t *testing.T) {
	for _, d := range action.Dialects()[1:] {
		lessons, _ := d.Lessons()
		var types []action.Type
		for _, lesson := range lessons {
			for _, tag := range reasoningTags {
				draft := tag[0] + lessons[0].Example + "\n" + tag[1]
				actions, err := d.Read([]byte(draft + lesson.Example))
				require.NoError(t, err, "%s: %s", d, draft+lesson.Example)
				require.Len(t, actions, 1)
				assert.Equal(t, lesson.Means.GivesUp(), actions[0].GivesUp(), "%s: %s", d, lesson.Example)
				assert.True(t, lesson.Means.Type == actions[0].Type || lesson.Means.Finishes() && actions[0].Finishes(), "%s: %s", d, lesson.Example)
				_, err = d.Read([]byte(draft))
				assert.Error(t, err, "%s: %s", d, draft)
			}
			types = append(types, lesson.Means.Type)
		}
		assert.Subset(t, types, []action.Type{action.Click, action.InputText, action.NavigateBack, action.NeedsConfirmation, action.AskUser, action.Answer, action.Status}, d)
	}
}

func TestTypingIsSaidInTheDialectsOwnSteps(t *testing.T) {
	for d, want := range map[action.Dialect]string{
		"qwen3-vl":    "long_press 500,150; input_text «tea»; keyboard_enter",
		"ui-tars-1.0": "long_press 500,150; input_text «tea» enter",
		"autoglm":     "click 500,150; input_text «tea» clear enter",
		"gemini":      "long_press 500,150; input_text «tea» enter",
	} {
		field := uitree.Element{Text: "old", Editable: true, Bounds: uitree.Rect{Top: 200, Right: 1000, Bottom: 400}}
		view := action.View{Size: action.Size{Width: 1000, Height: 2000}, Window: uitree.Rect{Right: 1000, Bottom: 2000}, Elements: []uitree.Element{field}}
		var said []action.Action
		for rest := (&action.Action{Type: action.InputText, Index: new(0), Text: new("tea"), ClearText: true}); rest != nil; {
			reply, next, err := d.Say(*rest, view, d.Defaults().Space, len(said) == 1)
			require.NoError(t, err)
			actions, err := d.Read([]byte(reply))
			require.NoError(t, err)
			said, rest, view.Elements[0].Focused = append(said, actions...), next, true
		}
		assert.Equal(t, want, brief(said), d)
	}
}

func TestAPictureIsSizedSoThatTheModelsServerLeavesItAlone(t *testing.T) {
	screen := action.Size{Width: 720, Height: 1600}
	assert.Equal(t, action.Size{Width: 728, Height: 1596}, action.Dialect("ui-tars-1.5").Picture(action.Picture{}, screen).Fit(screen))
	assert.Equal(t, action.Size{Width: 364, Height: 784}, action.Dialect("qwen2.5-vl").Picture(action.Picture{MaxSide: 800}, screen).Fit(screen))
	assert.Equal(t, screen, action.Dialect("qwen3-vl").Picture(action.Picture{}, screen).Fit(screen))
}

// fuzzReader checks that any reply is refused or read as valid actions, and that an answer is read as it was written.
func fuzzReader(f *testing.F, d action.Dialect) {
	for _, c := range literals[d] {
		f.Add(c[0])
	}
	f.Fuzz(func(t *testing.T, text string) {
		actions, err := d.Read([]byte(text))
		require.Equal(t, err == nil, len(actions) > 0)
		for _, a := range actions {
			again, err := action.Parse(a.JSON())
			require.NoError(t, err)
			require.JSONEq(t, string(a.JSON()), string(again.JSON()))
		}
		if strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' || strings.ContainsRune("<[{`", r) }) ||
			len(text) > 500 || strings.Contains(strings.ToLower(text), "assistant") {
			return // A dialect without quotes cannot tell these from its own marks.
		}
		text = "It is " + text + " now."
		reply, _, err := d.Say(action.Action{Type: action.Answer, Text: &text}, action.View{}, action.Space{}, false)
		require.NoError(t, err)
		actions, err = d.Read([]byte(reply))
		require.NoError(t, err, reply)
		require.Equal(t, text, actions[0].Words())
	})
}

func FuzzDialectAndroidWorld(f *testing.F) { fuzzReader(f, "androidworld") }
func FuzzDialectQwen25VL(f *testing.F)     { fuzzReader(f, "qwen2.5-vl") }
func FuzzDialectQwen3VL(f *testing.F)      { fuzzReader(f, "qwen3-vl") }
func FuzzDialectQwen35(f *testing.F)       { fuzzReader(f, "qwen3.5") }
func FuzzDialectGUIOwl(f *testing.F)       { fuzzReader(f, "gui-owl") }
func FuzzDialectMAIUI(f *testing.F)        { fuzzReader(f, "mai-ui") }
func FuzzDialectUITARS10(f *testing.F)     { fuzzReader(f, "ui-tars-1.0") }
func FuzzDialectUITARS15(f *testing.F)     { fuzzReader(f, "ui-tars-1.5") }
func FuzzDialectAutoGLM(f *testing.F)      { fuzzReader(f, "autoglm") }
func FuzzDialectGELab(f *testing.F)        { fuzzReader(f, "gelab") }
func FuzzDialectAgentCPM(f *testing.F)     { fuzzReader(f, "agentcpm") }
func FuzzDialectOpenAI(f *testing.F)       { fuzzReader(f, "openai") }
func FuzzDialectAnthropic(f *testing.F)    { fuzzReader(f, "anthropic") }
func FuzzDialectGemini(f *testing.F)       { fuzzReader(f, "gemini") }
