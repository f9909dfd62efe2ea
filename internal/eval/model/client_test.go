package model

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/internal/rollout/prompt"
	"github.com/cartproof/cartproof/internal/testkit/modeltest"
)

const (
	testKey = "sk-test-0123456789abcdef"
	click   = `{"action_type":"click","index":3}`
)

func noShorter() []prompt.Message { return nil }

var hello = []prompt.Message{{Role: "user", Content: "hello"}}

func clientAt(t *testing.T, address string) *Client {
	base, err := ParseBaseURL(address)
	require.NoError(t, err)
	return NewClient(Config{Base: base, Model: "m", Key: testKey, Retries: 2, Timeout: time.Minute, Backoff: time.Millisecond})
}

func serve(t *testing.T, replies ...http.HandlerFunc) (*Client, *modeltest.Server) {
	server := modeltest.Start(t, modeltest.InTurn(replies...))
	return clientAt(t, server.URL), server
}

func TestEveryReplyOfTheModelIsAnActionGoodOrBad(t *testing.T) {
	escaped := string(quoted(click))
	call := func(name, arguments string) string {
		return `{"id":"call_1","type":"function","function":{"name":"` + name + `","arguments":` + arguments + `}}`
	}
	for name, c := range map[string]struct{ message, finish, want string }{
		"content":           {`{"content":` + escaped + `}`, "stop", click},
		"prose and a fence": {`{"content":` + string(quoted("The kettle.\n```json\n"+click+"\n```")) + `}`, "stop", click},
		"parts":             {`{"content":[{"type":"thinking","text":"{no}"},{"type":"text","text":` + escaped + `}]}`, "stop", click},
		"think block":       {`{"content":` + string(quoted(`<think>{"action_type":"wait"}?</think>`+click)) + `}`, "stop", click},
		"only a closing":    {`{"content":` + string(quoted(`{maybe}</think>`+click)) + `}`, "stop", click},
		"reasoning field":   {`{"reasoning_content":"{x}","content":` + escaped + `}`, "stop", click},
		"our tool":          {`{"content":"I {will} tap.","tool_calls":[` + call("act", escaped) + `]}`, "tool_calls", click},
		"object arguments":  {`{"content":null,"tool_calls":[` + call("act", click) + `]}`, "tool_calls", click},
		"an action's name":  {`{"content":null,"tool_calls":[` + call("click", `"{\"index\":3}"`) + `]}`, "tool_calls", click},
		"mobile_use": {`{"tool_calls":[` + call("mobile_use", `"{\"action\":\"click\",\"coordinate\":[1,2]}"`) + `]}`, "tool_calls",
			`{"action_type":"click","x":1,"y":2}`},

		"empty":             {`{"content":""}`, "stop", ""},
		"null":              {`{"content":null}`, "content_filter", ""},
		"refusal":           {`{"content":null,"refusal":` + escaped + `}`, "stop", ""},
		"a draft alone":     {`{"content":null,"reasoning_content":` + escaped + `}`, "stop", ""},
		"unclosed thinking": {`{"content":` + string(quoted("<think>"+click)) + `}`, "stop", ""},
		"cut off":           {`{"content":` + escaped + `}`, "length", ""},
		"two calls":         {`{"tool_calls":[` + call("act", escaped) + `,` + call("act", escaped) + `]}`, "tool_calls", ""},
		"broken arguments":  {`{"tool_calls":[` + call("act", `"{\"action_"`) + `]}`, "tool_calls", ""},
		"an unknown tool":   {`{"tool_calls":[` + call("shell", escaped) + `]}`, "tool_calls", ""},
	} {
		client, server := serve(t, modeltest.Complete(json.RawMessage(c.message), c.finish))
		chosen, err := client.Ask(t.Context(), hello, noShorter)
		require.NoError(t, err, name)
		assert.Len(t, server.Requests(), 1, "%s: a model gets no second try", name)
		parsed, err := action.Parse(chosen)
		if c.want == "" {
			assert.Error(t, err, name)
		} else if assert.NoError(t, err, name) {
			assert.JSONEq(t, c.want, string(parsed.JSON()), name)
		}
	}
}

func TestFailuresOfTheEndpoint(t *testing.T) {
	raw := func(status int, body string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(status)
			_, _ = io.WriteString(w, body)
		}
	}
	for want, c := range map[string]struct {
		reply http.HandlerFunc
		tries int
		stops bool
	}{
		"500":                {modeltest.Fail(500, "server_error", "sorry"), 3, false},
		"Bad gateway":        {raw(502, "<h1>Bad gateway</h1>"), 3, false},
		"408":                {raw(408, ""), 3, false},
		"Rate limit":         {modeltest.Fail(429, "rate_limit_exceeded", "Rate limit reached"), 3, false},
		"upstream":           {modeltest.Fail(200, "server_error", "upstream died"), 3, false},
		"no chat completion": {raw(200, `{"choices":[]}`), 3, false},
		"broke off":          {modeltest.Complete(map[string]string{"content": click}, "abort"), 3, false},
		"EOF":                {func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }, 3, false},
		"maximum context":    {modeltest.Fail(400, "context_length_exceeded", "maximum context length"), 1, false},
		"check the key":      {modeltest.Fail(401, "invalid_api_key", "Incorrect API key provided: "+testKey), 1, true},
		"check --model":      {modeltest.Fail(404, "model_not_found", "no such model"), 1, true},
		"add credit":         {modeltest.Fail(429, "insufficient_quota", "You exceeded your quota"), 1, true},
		"a wait of 24h":      {modeltest.Fail(429, "rate_limit_exceeded", "per day", "Retry-After", "86400"), 1, true},
	} {
		client, server := serve(t, c.reply)
		_, err := client.Ask(t.Context(), hello, noShorter)
		require.ErrorContains(t, err, want)
		assert.NotContains(t, err.Error(), testKey)
		assert.Len(t, server.Requests(), c.tries, want)
		assert.Equal(t, c.stops, client.Stopped() != nil, want)
	}
}

func TestARateLimitHoldsBackEveryEpisode(t *testing.T) {
	client, server := serve(t, modeltest.Fail(429, "rate_limit_exceeded", "slow down", "Retry-After-Ms", "200"), modeltest.Say(click))
	other := make(chan error)
	client.config.Notify = func(string) {
		go func() {
			_, err := client.Ask(t.Context(), hello, noShorter)
			other <- err
		}()
	}
	_, err := client.Ask(t.Context(), hello, noShorter)
	require.NoError(t, err)
	require.NoError(t, <-other)
	requests := server.Requests()
	require.Len(t, requests, 3)
	for _, later := range requests[1:] {
		assert.GreaterOrEqual(t, later.At.Sub(requests[0].At), 200*time.Millisecond)
		assert.Equal(t, "Bearer "+testKey, later.Header.Get("Authorization"))
	}
	assert.Equal(t, Usage{Replies: 2, Retries: 1, PromptTokens: 200, CompletionTokens: 20}, client.Usage())
}

func TestEachWayToAskForAWait(t *testing.T) {
	now := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	for want, header := range map[time.Duration]http.Header{
		0:                       {"Retry-After": {"soon"}},
		1500 * time.Millisecond: {"Retry-After": {"1.5"}},
		time.Minute:             {"Retry-After": {now.Add(time.Minute).Format(http.TimeFormat)}},
		6 * time.Minute: {
			"X-Ratelimit-Reset-Tokens": {"6m0s"}, "X-Ratelimit-Remaining-Tokens": {"0"},
			"X-Ratelimit-Reset-Requests": {"9h"}, "X-Ratelimit-Remaining-Requests": {"59"},
		},
	} {
		assert.Equal(t, want, askedWait(&http.Response{Header: header}, now))
	}
}

func TestAWaitEndsWithItsContextAndAHungRequestWithItsTimeout(t *testing.T) {
	client, _ := serve(t, modeltest.Fail(503, "server_error", "overloaded", "Retry-After", "600"))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	client.config.Notify = func(string) { cancel() }
	_, err := client.Ask(ctx, hello, noShorter)
	require.ErrorIs(t, err, context.Canceled)

	client, _ = serve(t, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	client.http.Timeout = 20 * time.Millisecond
	_, err = client.Ask(t.Context(), hello, noShorter)
	assert.ErrorContains(t, err, "try 3 of 3")
}

func TestAnEndpointThatNeverAnsweredStopsTheRun(t *testing.T) {
	closed := httptest.NewServer(nil)
	closed.Close()
	client := clientAt(t, closed.URL+"/v1?token=hush")
	client.config.Retries = 50
	_, err := client.Ask(t.Context(), hello, noShorter)
	require.ErrorContains(t, err, "check --base-url")
	assert.NotContains(t, err.Error(), "hush")
	assert.Equal(t, firstDials, client.Usage().Retries)
	assert.Error(t, client.Stopped())
}

func TestARedirectIsNotFollowed(t *testing.T) {
	_, elsewhere := serve(t, modeltest.Say(click))
	client, _ := serve(t, http.RedirectHandler(elsewhere.URL+completionsPath, http.StatusTemporaryRedirect).ServeHTTP)
	_, err := client.Ask(t.Context(), hello, noShorter)
	require.ErrorContains(t, err, "redirects are not followed")
	assert.Empty(t, elsewhere.Requests())
}

func TestAnEchoedKeyIsHiddenButAPlaceholderGarblesNothing(t *testing.T) {
	client, _ := serve(t, modeltest.Say(testKey+click))
	chosen, err := client.Ask(t.Context(), hello, noShorter)
	require.NoError(t, err)
	assert.Equal(t, "[hidden]"+click, prompt.ReplyText(chosen))

	client.config.Key = "x"
	chosen, err = client.Ask(t.Context(), hello, noShorter)
	require.NoError(t, err)
	assert.True(t, strings.HasSuffix(prompt.ReplyText(chosen), click))
}

func TestOpenAIsKeyGoesOnlyToOpenAIAndThisMachine(t *testing.T) {
	env := map[string]string{openAIKeyVariable: " openai\n", "OTHER": "other"}
	find := func(address, variable string) string {
		base, err := ParseBaseURL(address)
		require.NoError(t, err)
		key, err := FindKey(base, variable, func(name string) string { return env[name] })
		require.NoError(t, err)
		return key
	}
	for address, want := range map[string]string{
		"https://api.openai.com/v1": "openai", "http://localhost:1/v1": "openai", "http://[::1]:1": "openai",
		"http://api.openai.com/v1": "", "https://api.openai.com.example/v1": "", "https://models.example/v1": "",
	} {
		assert.Equal(t, want, find(address, ""), address)
	}
	assert.Equal(t, "other", find("https://models.example", "OTHER"))
	env[KeyVariable] = "ours"
	assert.Equal(t, "ours", find("https://api.openai.com/v1", ""))
}

func TestABaseURLAsUsersTypeIt(t *testing.T) {
	server := modeltest.Start(t, modeltest.InTurn(modeltest.Say(click)))
	for _, suffix := range []string{"/", "/chat/completions", "?api-version=1", " "} {
		client := clientAt(t, server.URL+suffix)
		_, err := client.Ask(t.Context(), hello, noShorter)
		assert.NoError(t, err, suffix)
		assert.Equal(t, server.URL, client.Endpoint())
	}
	for _, bad := range []string{"", "localhost:8000", "ftp://models.example", "http://me:hush@models.example"} {
		_, err := ParseBaseURL(bad)
		require.Error(t, err, bad)
		assert.NotContains(t, err.Error(), "hush")
	}
}
