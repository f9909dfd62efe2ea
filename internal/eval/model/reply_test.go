package model

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/internal/rollout/prompt"
	"github.com/cartproof/cartproof/internal/testkit/modeltest"
)

func recorded(t *testing.T, name string) http.HandlerFunc {
	data, err := os.ReadFile("testdata/replies/" + name + ".json")
	require.NoError(t, err)
	var reply struct {
		Status int
		Body   json.RawMessage
	}
	require.NoError(t, json.Unmarshal(data, &reply))
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(reply.Status)
		_, _ = w.Write(reply.Body)
	}
}

func TestRecordedRepliesThatHoldAnAction(t *testing.T) {
	const point = `{"action_type":"click","x":254,"y":830}`
	for name, want := range map[string]string{"python-dict": `{"action_type":"click","index":2}`, "xml-call": point, "x-as-list": point} {
		client, _ := serve(t, recorded(t, name))
		chosen, err := client.Ask(t.Context(), hello, noShorter)
		require.NoError(t, err)
		parsed, err := action.Parse(chosen)
		require.NoError(t, err, name)
		assert.JSONEq(t, want, string(parsed.JSON()))
	}
}

func TestWhatIsRetriedAndWhatStopsTheRun(t *testing.T) {
	for want, c := range map[string]struct {
		reply http.HandlerFunc
		tries int
		stops bool
	}{
		"insufficient_system_resource": {recorded(t, "server-gave-up"), 3, false},
		"server_interrupted":           {modeltest.Complete(map[string]string{"content": click}, "server_interrupted"), 3, false},
		"do not fit":                   {modeltest.Fail(429, "rate_limit_exceeded", "Request too large for gpt-4o on tokens per min"), 1, false},
		"for good":                     {modeltest.Fail(500, "server_error", "for good", "X-Should-Retry", "false"), 1, false},
		"for now":                      {modeltest.Fail(400, "busy", "for now", "X-Should-Retry", "true"), 3, false},
		"extra_forbidden":              {recorded(t, "max-tokens-refused"), 1, false},
		"leave out --tools":            {modeltest.Fail(400, "BadRequestError", `"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set`), 1, true},
	} {
		client, server := serve(t, c.reply)
		client.config.Tools = true
		_, err := client.Ask(t.Context(), hello, noShorter)
		require.ErrorContains(t, err, want)
		assert.Len(t, server.Requests(), c.tries, want)
		assert.Equal(t, c.stops, client.Stopped() != nil, want)
	}
}

func TestARefusedLimitIsSentUnderItsOlderName(t *testing.T) {
	client, server := serve(t, recorded(t, "max-tokens-refused"), modeltest.Say(click))
	client.config.Body, client.config.Retries = map[string]any{limitField: 99}, 0
	for range 2 {
		_, err := client.Ask(t.Context(), hello, noShorter)
		require.NoError(t, err)
	}
	require.Len(t, server.Requests(), 3)
	for _, request := range server.Requests()[1:] {
		assert.Contains(t, request.Body, `"max_tokens":99`)
		assert.NotContains(t, request.Body, limitField)
	}
}

func player(t *testing.T, client *Client, mode action.Mode) func(turn int) json.RawMessage {
	chat := prompt.NewChat(rollout.Request{Mode: mode}.Prompt())
	agent, err := (&Agent{Client: client}).New(rollout.Privileged{Chat: func() prompt.Chat { return chat }})
	require.NoError(t, err)
	return func(turn int) json.RawMessage {
		shown := action.Observation{Instruction: "Buy tea", Turn: turn, MaxTurns: 99, Text: fmt.Sprint("screen-", turn, strings.Repeat(".", 500))}
		chat.Show(shown, "")
		chosen, err := agent.Act(t.Context(), shown)
		require.NoError(t, err)
		chat.Answer(chosen)
		return chosen
	}
}

func TestTheModelsTurnsHoldOnlyItsOwnWords(t *testing.T) {
	client, server := serve(t, recorded(t, "only-reasoning"), modeltest.Say(""),
		modeltest.Complete(map[string]string{"content": "I tap " + click}, "length"),
		modeltest.Complete(map[string]string{"content": "tap tap " + click}, "repetition"), modeltest.Say("<mm:think>hm</mm:think>"+click))
	play := player(t, client, action.Both)
	for turn, want := range []string{"", "", "I tap", "tap tap", "<mm:think>hm</mm:think>" + click} {
		assert.Equal(t, quoted(want), play(turn))
	}
	play(5)
	var said []any
	for i, message := range server.Requests()[5].Messages[1:] {
		require.Equal(t, []string{"user", "assistant"}[i%2], message.Role)
		if message.Role == "assistant" {
			said = append(said, message.Content)
		}
	}
	assert.Equal(t, []any{"I tap", "tap tap", click}, said)
	assert.Equal(t, [2]int{1, 1}, [2]int{client.Usage().OnlyReasoning, client.Usage().CutOff})
	assert.Equal(t, "I tap", prompt.ReplyText(quoted("I tap (cut off at the token limit)")))
}

func TestAnOverflowShortensTheHistoryAndPlayGoesOn(t *testing.T) {
	refuse := func(status int, message string) http.HandlerFunc { return modeltest.Fail(status, "error", message) }
	for _, overflowed := range []http.HandlerFunc{
		refuse(400, "'max_tokens' or 'max_completion_tokens' is too large: 512. This model's maximum context length is 4096 tokens"),
		refuse(400, "At most 1 image(s) may be provided in one prompt."),
		refuse(400, "The input (9000 tokens) is longer than the model's context length (8192 tokens)."),
		refuse(400, "prompt is too long: 210000 tokens > 200000 maximum"),
		refuse(400, "request (8293 tokens) exceeds the available context size (8192 tokens), try increasing it"),
		refuse(200, "Your input exceeds the context window of this model"),
		refuse(429, "Request too large for gpt-4o"),
		refuse(413, ""),
		func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprint(w, `{"choices":[{"finish_reason":"length","message":{"content":"I"}}],"usage":{"prompt_tokens":8190,"completion_tokens":2}}`)
		},
	} {
		server := modeltest.Start(t, func(r modeltest.Request) http.HandlerFunc {
			if len(r.Body) > len(quoted(prompt.System(prompt.Settings{Mode: action.DOM})))+1500 {
				return overflowed
			}
			return modeltest.Say(click)
		})
		client := clientAt(t, server.URL)
		play := player(t, client, action.DOM)
		for turn := range 15 {
			require.JSONEq(t, click, string(play(turn)))
		}
		last := server.Requests()[len(server.Requests())-1]
		assert.Regexp(t, `Buy tea.*Turn 14 of.*screen-14`, last.Body)
		assert.NotContains(t, last.Body, "Turn 1 of")
		assert.Equal(t, [2]int{15, 0}, [2]int{client.Usage().Replies, client.Usage().Retries})
	}
}
