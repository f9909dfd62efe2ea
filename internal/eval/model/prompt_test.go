package model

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
		examples := regexp.MustCompile(`\{.*\}`).FindAllString(systemPrompt(mode), -1)
		require.Len(t, examples, 9)
		for _, example := range examples {
			_, err := action.Parse([]byte(example))
			assert.NoError(t, err, example)
		}
	}
	assert.NotContains(t, systemPrompt(action.CUA), "index")
}

func TestOldScreensDropOutButTheTaskMessagesAndActionsStay(t *testing.T) {
	chat := NewChat(action.Both, 1)
	var prompt []byte
	for turn := range 4 {
		shown := action.Observation{Instruction: "Buy tea", Turn: turn, MaxTurns: 3, Text: fmt.Sprint("screen-", turn), Message: fmt.Sprint("note-", turn)}
		prompt, _ = json.Marshal(chat.Show(shown, fmt.Sprint("picture-", turn)))
		chat.Answer(quoted(strings.Repeat("blah ", 10_000) + fmt.Sprint("action-", turn)))
	}
	for _, kept := range []string{"Buy tea", "note-0", "note-1", "action-0", "action-2", "screen-2", "picture-2", "screen-3", "picture-3", "No turns are left"} {
		assert.Contains(t, string(prompt), kept)
	}
	assert.NotRegexp(t, `(screen|picture)-[01]`, string(prompt))
	assert.Less(t, len(prompt), 4*maxRecalled+2000)
}

func TestAPromptDoesNotForbidTheTypingThatIsLeft(t *testing.T) {
	for message, mustFinish := range map[string]bool{"": true, action.TypingIsLeft + " press Enter.": false} {
		prompt, err := json.Marshal(NewChat(action.CUA, 1).Show(action.Observation{Turn: 8, MaxTurns: 8, Message: message}, ""))
		require.NoError(t, err)
		assert.Equal(t, mustFinish, strings.Contains(string(prompt), "Finish now"))
	}
}
