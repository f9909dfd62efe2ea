package action_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/internal/rollout/action"
)

const (
	draft = `{"action_type":"status","goal_status":"complete"}`
	meant = `{"action_type":"click","index":2}`
)

var reasoningTags = [][2]string{
	{"<think>", "</think>"}, {"<thinking>", "</thinking>"}, {"<thinking>", "</think>"}, {"<THINK>", "</THINK>"},
	{"<mm:think>", "</mm:think>"}, {"<seed:think>", "</seed:think>"}, {"<reasoning>", "</reasoning>"}, {"<thought>", "</thought>"},
	{"[THINK]", "[/THINK]"}, {"◁think▷", "◁/think▷"}, {"<|START_THINKING|>", "<|END_THINKING|>"}, {"<|channel>thought\n", "<channel|>"},
	{"<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>"},
	{"<|channel|>analysis<|message|>", "assistantfinal"},
}

func xmlCall(tool string, parameters ...string) string {
	text := "<tool_call>\n<function=" + tool + ">\n"
	for i := 0; i < len(parameters); i += 2 {
		text += "<parameter=" + parameters[i] + ">\n" + parameters[i+1] + "\n</parameter>\n"
	}
	return text + "</function>\n</tool_call>"
}

// assertReads tries a text as it is, and as the JSON string that HTTP carries.
func assertReads(t *testing.T, want, text string) {
	t.Helper()
	quoted, _ := json.Marshal(text)
	for _, raw := range [][]byte{[]byte(text), quoted} {
		got, err := action.Parse(raw)
		if want == "" {
			assert.Error(t, err, "%.200s", text)
		} else if assert.NoError(t, err, "%.200s", text) {
			assert.JSONEq(t, want, string(got.JSON()), "%.200s", text)
		}
	}
}

func TestReasoningIsNeverPerformedAndNeverBlocks(t *testing.T) {
	thoughts := []string{
		draft, "<tool_call>" + draft + "</tool_call>", "Action: " + draft, xmlCall("mobile_use", "action", "wait"), `it's {"action_type": "cli`,
		"<function=mobile_use><parameter=action>wait", `{'a': '`, `{"action_type":"answer","text":"</think>"}` + draft,
	}
	for _, tag := range reasoningTags {
		for _, thought := range thoughts {
			assertReads(t, meant, tag[0]+thought+tag[1]+meant)
			assertReads(t, meant, thought+tag[1]+xmlCall("act", "action_type", "click", "index", "2"))
			assertReads(t, meant, meant+tag[0]+thought)
			assertReads(t, "", tag[0]+thought)
			assertReads(t, "", tag[0]+thought+tag[1])
			assertReads(t, "", thought+tag[1])
		}
		answer, _ := json.Marshal(map[string]string{"action_type": "answer", "text": "a" + tag[1] + tag[0]})
		assertReads(t, string(answer), "<think>Hm.</think> So: "+strings.NewReplacer(`\u003c`, "<", `\u003e`, ">").Replace(string(answer)))
		assertReads(t, string(answer), xmlCall("mobile_use", "action", "answer", "text", "a"+tag[1]+tag[0]))
	}
	assertReads(t, "", "<think><reflection>No.</reflection>"+draft)
	long := "<think>" + strings.Repeat("Or "+draft+"? ", 2000) + "</think>" + meant
	assertReads(t, meant, long)
	assert.JSONEq(t, `"{\"action_type\":\"click\",\"index\":2}"`, string(action.Shorten([]byte(long))))
}

func TestCallsAsModelsSpellThem(t *testing.T) {
	const point, clearing = `{"action_type":"click","x":254,"y":830}`, `{"action_type":"input_text","text":"","clear_text":true,"press_enter":false}`
	for _, c := range [][2]string{
		{meant, "Reason: it's {the} field, unlike " + draft + ".\nAction: {'action_type': 'click', 'index': 2,}"},
		{meant, `I noted {"price": 3}. ` + meant + " That is {all}.<|end|>"},
		{meant, `{"name": "click", "arguments": {"index": 2}}`},
		{`{"action_type":"input_text","text":"it's 5\" é","clear_text":true}`, `{'action_type': 'input_text', 'text': 'it\'s 5" \u00e9', 'clear_text': True, 'index': None}`},
		{point, `{"action_type": "click", "x": [254, 830]}`},
		{point, `{'action': 'click', 'coordinate': (254, 830)}`},
		{point, xmlCall("mobile_use", "action", "click", "coordinate", "[254, 830]")},
		{`{"action_type":"input_text","text":"null","press_enter":false}`, xmlCall("mobile_use", "action", "type", "text", "null")},
		{clearing, qwen(`{"action": "key", "text": "clear"}`)},
		{clearing, qwen(`{"action": "key", "text": "KEYCODE_CLEAR"}`)},
		{"", qwen(`{"action": "key", "text": "power"}`)},
		{"", `{"action_type": "click", "x": [254, 830], "y": 1}`},
		{"", `Go: {"action_type": "click", "index": 1 2}`},
		{"", `{"action_type": "click", "metadata": ` + draft},
		{"", xmlCall("mobile_use", "action", "wait") + xmlCall("mobile_use", "action", "wait")},
		{"", strings.Repeat("<function=a><parameter=b>", 30_000)},
	} {
		assertReads(t, c[0], c[1])
	}
}

func TestTheSchemaHasEveryFieldThatTheParserReads(t *testing.T) {
	properties := action.Schema()["properties"].(map[string]any)
	require.Contains(t, properties, "app_name")
	_, err := action.Parse([]byte(`{"nonsense": 1}`))
	_, listed, _ := strings.Cut(err.Error(), "the fields are ")
	assert.Len(t, strings.Split(listed, ", "), len(properties))
	for name, property := range properties {
		assert.Contains(t, listed, name)
		assert.NotContains(t, []any{property.(map[string]any)["type"], property.(map[string]any)["description"]}, "", name)
	}
}

func FuzzReasoningNeverChangesTheAction(f *testing.F) {
	for i, seed := range []string{draft, `{'a': "`, "<function=a><parameter=text>", "</think><think>", xmlCall("act", "action_type", "wait")} {
		f.Add(seed, uint8(i))
	}
	f.Fuzz(func(t *testing.T, text string, which uint8) {
		if len(text) > action.MaxText {
			return
		}
		tag := reasoningTags[int(which)%len(reasoningTags)]
		// Whatever came before, a closing tag on its own line leaves only what follows.
		assertReads(t, meant, tag[0]+text+"\n</think></think>"+tag[1]+meant)
		assertReads(t, "", "So: "+action.Prose(text))
		answer := action.Action{Type: action.Answer, Text: &text}.JSON()
		assertReads(t, string(answer), tag[0]+draft+tag[1]+strings.NewReplacer(`\\`, `\\`, `\u003c`, "<", `\u003e`, ">").Replace(string(answer)))
	})
}
