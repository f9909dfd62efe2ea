package prompt

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/internal/rollout/action"
)

func TestEveryExampleInThePromptIsAValidAction(t *testing.T) {
	for _, mode := range []action.Mode{action.DOM, action.CUA, action.Both} {
		examples := regexp.MustCompile(`\{.*\}`).FindAllString(System(Settings{Mode: mode}), -1)
		require.Len(t, examples, 11)
		for _, example := range examples {
			_, err := action.Parse([]byte(example))
			assert.NoError(t, err, example)
		}
	}
	assert.NotContains(t, System(Settings{Mode: action.CUA}), "index")
}

func TestOldScreensDropOutButTheTaskMessagesAndActionsStay(t *testing.T) {
	chat := NewChat(Settings{Mode: action.Both, History: 1})
	var prompt []byte
	for turn := range 4 {
		shown := action.Observation{Instruction: "Buy tea", Turn: turn, MaxTurns: 3, Text: fmt.Sprint("screen-", turn), Message: fmt.Sprint("note-", turn)}
		chat.Show(shown, fmt.Sprint("picture-", turn))
		prompt, _ = json.Marshal(chat.Messages(0))
		chat.Answer(fmt.Appendf(nil, `"%saction-%d"`, strings.Repeat("blah ", 10_000), turn))
	}
	for _, kept := range []string{"Buy tea", "note-0", "note-1", "action-0", "action-2", "screen-2", "picture-2", "screen-3", "picture-3", "No turns are left"} {
		assert.Contains(t, string(prompt), kept)
	}
	assert.NotRegexp(t, `(screen|picture)-[01]`, string(prompt))
	assert.Less(t, len(prompt), 4*maxRecalled+2000)
}

func TestAPromptDoesNotForbidTheTypingThatIsLeft(t *testing.T) {
	for message, mustFinish := range map[string]bool{"": true, action.TypingIsLeft + " press Enter.": false} {
		chat := NewChat(Settings{Mode: action.CUA})
		chat.Show(action.Observation{Turn: 8, MaxTurns: 8, Message: message}, "")
		prompt, err := json.Marshal(chat.Messages(0))
		require.NoError(t, err)
		assert.Equal(t, mustFinish, strings.Contains(string(prompt), "Finish now"))
	}
}

func TestAShorterPromptLosesScreensAndThenTurns(t *testing.T) {
	chat := NewChat(Settings{Mode: action.DOM, History: 2, System: "Theirs."})
	for turn := range 300 {
		chat.Show(action.Observation{Turn: turn, MaxTurns: 999, Text: "SCREEN"}, "")
		chat.Answer([]byte(`"REPLY"`))
	}
	var counts [][2]int
	for shorten := 0; chat.Messages(shorten) != nil; shorten++ {
		text := fmt.Sprint(chat.Messages(shorten))
		counts = append(counts, [2]int{strings.Count(text, "SCREEN"), strings.Count(text, "REPLY")})
	}
	assert.Equal(t, [][2]int{{3, 100}, {2, 100}, {1, 100}, {1, 50}, {1, 25}, {1, 12}, {1, 6}, {1, 3}, {1, 1}, {1, 0}}, counts)
	assert.Equal(t, Message{Role: "system", Content: "Theirs."}, chat.Messages(0)[0])
}

func TestTheTaskAndTheShoppersAnswersAreInEveryPromptOnce(t *testing.T) {
	chat := NewChat(Settings{Mode: action.DOM})
	messages := map[int]string{3: "Navy, please.", 5: "No such element.", 150: "Two of them."}
	for turn := range 300 {
		if turn == 3 || turn == 150 {
			chat.AwaitShopper()
		}
		chat.Show(action.Observation{Instruction: "Buy a kettle.", Turn: turn, MaxTurns: 999, Message: messages[turn]}, "")
		for shorten := 0; turn >= 3 && chat.Messages(shorten) != nil; shorten++ {
			text := fmt.Sprint(chat.Messages(shorten))
			want := []int{1, 1, turn / 150}
			assert.Equal(t, want, []int{strings.Count(text, "Buy a kettle."), strings.Count(text, messages[3]), strings.Count(text, messages[150])}, turn)
		}
		chat.Answer([]byte(`"REPLY"`))
	}
	assert.NotContains(t, fmt.Sprint(chat.Messages(0)), messages[5])
}
