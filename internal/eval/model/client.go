package model

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/internal/rollout/prompt"
)

const (
	maxReplyBytes = 16 << 20
	// minSecret is the length below which a key is a placeholder such as "EMPTY",
	// which a model may say for reasons of its own.
	minSecret = 12
	// firstDials is the retries for an endpoint that has never answered, which is likely mistyped.
	firstDials = 2
	// No endpoint's own limit on a reply is below leastLimit tokens, and no context below leastContext.
	leastLimit, leastContext = 256, 2000
	// A reply's limit is sent as limitField, unless the endpoint knows only the older name.
	limitField, olderLimitField = "max_completion_tokens", "max_tokens"
)

// Config says whom to ask, and how.
type Config struct {
	Base  *url.URL
	Model string
	Key   string
	// Body holds more fields for each request, such as temperature.
	Body map[string]any
	// Dialect is the one that the episodes are played in.
	Dialect action.Dialect
	// Tools offers the actions as a function too.
	Tools bool
	// Retries is how often a failed request is sent again, and Timeout bounds each try.
	Retries int
	Timeout time.Duration
	// Backoff is the first wait, which then doubles. The default is half a second.
	Backoff time.Duration
	// Notify, if set, is told of each wait. Episodes may call it at the same time.
	Notify func(string)
}

// Usage counts what a client has spent.
type Usage struct {
	Replies, Retries, CutOff int
	// OnlyReasoning counts whole replies with nothing but reasoning, and Shortened the prompts that did not fit.
	OnlyReasoning, Shortened       int
	PromptTokens, CompletionTokens int64
}

// Client asks one model. It is safe for concurrent use.
type Client struct {
	config Config
	http   *http.Client

	mu    sync.Mutex
	usage Usage
	// notBefore holds back every request after a rate limit.
	notBefore time.Time
	stopped   error
	// reached is whether the endpoint has ever answered.
	reached bool
	// wantsOlderLimit is whether it has refused limitField.
	wantsOlderLimit bool
}

// NewClient contacts nobody yet.
func NewClient(config Config) *Client {
	config.Backoff = cmp.Or(config.Backoff, 500*time.Millisecond)
	// Each parallel episode keeps its connection between turns. The default keeps two in all.
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConns, transport.MaxIdleConnsPerHost = 0, math.MaxInt
	return &Client{config: config, http: &http.Client{
		Transport: transport,
		Timeout:   config.Timeout,
		// A redirect would take the screens, and perhaps the key, to a host that nobody named.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

// Endpoint returns the base URL as it may be shown and stored: without its query.
func (c *Client) Endpoint() string {
	return c.scrubSecret(c.config.Base.Scheme + "://" + c.config.Base.Host + c.config.Base.Path)
}

// Usage returns the counts so far.
func (c *Client) Usage() Usage {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.usage
}

// Stopped returns the failure, if there was one, that every later request would meet too.
func (c *Client) Stopped() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.stopped
}

// Ask returns the model's reply as an action, however bad. An error is the endpoint's.
// If the prompt does not fit, shorten returns a shorter one, or nil if there is none.
func (c *Client) Ask(ctx context.Context, messages []prompt.Message, shorten func() []prompt.Message) (json.RawMessage, error) {
	var next time.Time
	for attempt := 0; ; {
		if err := c.await(ctx, next); err != nil {
			return nil, err
		}
		fields := c.request(messages)
		reply, failed := c.post(ctx, fields)
		if failed == nil && filledContext(reply, fields) {
			failed = &failure{remedy: shortenPrompt}
		}
		switch {
		case failed == nil:
			return c.accept(reply), nil
		case ctx.Err() != nil:
			return nil, context.Cause(ctx)
		case failed.remedy == renameLimit && fields[limitField] != nil:
			c.update(func() { c.wantsOlderLimit = true })
		case failed.remedy == shortenPrompt:
			if messages = shorten(); messages != nil {
				c.update(func() { c.usage.Shortened++ })
				continue
			}
			if len(reply.Choices) > 0 {
				return c.accept(reply), nil
			}
			return nil, fmt.Errorf("%s: %s; the task and one screen alone do not fit, so serve a longer context, or lower --max-tokens or --screenshot-max-side", c.Endpoint(), failed.message)
		default:
			var err error
			if next, err = c.plan(failed, attempt); err != nil {
				return nil, err
			}
			attempt++
		}
	}
}

func (c *Client) update(change func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	change()
}

func (c *Client) request(messages []prompt.Message) map[string]any {
	fields := map[string]any{"model": c.config.Model, "messages": messages}
	if c.config.Tools {
		fields["tools"] = []any{actTool()}
	}
	maps.Copy(fields, c.config.Body)
	c.mu.Lock()
	defer c.mu.Unlock()
	if limit := fields[limitField]; limit != nil && c.wantsOlderLimit {
		fields[olderLimitField] = limit
		delete(fields, limitField)
	}
	return fields
}

// filledContext reports whether a reply was cut off because the prompt left it no room.
// Most servers call that "length" too, but it comes before the reply's own limit.
func filledContext(reply completion, request map[string]any) bool {
	limit := int64(leastLimit)
	for _, name := range []string{olderLimitField, limitField} {
		given, _ := json.Marshal(request[name]) // The request was sent, so it encodes.
		_ = json.Unmarshal(given, &limit)       // Null leaves the default.
	}
	ended, used := reply.Choices[0].ending(), reply.Usage
	return ended == contextFull || (ended == atLimit && used.Prompt >= leastContext && used.Completion < limit)
}

// accept counts a reply as the model's turn.
func (c *Client) accept(reply completion) json.RawMessage {
	first := reply.Choices[0]
	text, ended, onlyReasoning := first.text(), first.ending(), first.hasOnlyReasoning()
	if ended != finished {
		// What looks like an action may be a draft in reasoning that was never closed.
		text = action.Prose(text)
		if !c.config.Dialect.IsDefault() {
			text = "" // There even prose may be read as a call, or as the answer.
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.usage.Replies++
	switch {
	case ended == atLimit || ended == contextFull:
		c.usage.CutOff++
	case ended == finished && onlyReasoning:
		c.usage.OnlyReasoning++
	}
	return asAction(c.scrubSecret(text))
}

// plan returns the time of the next try, or the error if there is to be none.
func (c *Client) plan(failed *failure, attempt int) (next time.Time, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	wait := failed.delay(c.config.Backoff, attempt)
	next = time.Now().Add(wait)
	if failed.remedy == slowDown && next.After(c.notBefore) {
		c.notBefore = next
	}
	err = fmt.Errorf("%s: %s", c.Endpoint(), failed.message)
	switch {
	case failed.remedy == stopRun:
		c.stopped = err
		return next, err
	case failed.remedy >= giveUp:
		return next, err
	case failed.remedy == redial && !c.reached && attempt >= min(c.config.Retries, firstDials):
		c.stopped = fmt.Errorf("%w; check --base-url, and that the server is up", err)
		return next, c.stopped
	case attempt >= c.config.Retries:
		return next, fmt.Errorf("%w (try %d of %d)", err, attempt+1, attempt+1)
	}
	c.usage.Retries++
	if c.config.Notify != nil {
		c.config.Notify(fmt.Sprintf("%v; retry %d of %d in %v", err, attempt+1, c.config.Retries, wait.Round(100*time.Millisecond)))
	}
	return next, nil
}

// await waits for a request's own time, and for a rate limit, which may grow meanwhile.
func (c *Client) await(ctx context.Context, own time.Time) error {
	for {
		c.mu.Lock()
		wait, stopped := max(time.Until(own), time.Until(c.notBefore)), c.stopped
		c.mu.Unlock()
		if stopped != nil || wait <= 0 {
			return stopped
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

func (c *Client) post(ctx context.Context, fields map[string]any) (none completion, _ *failure) {
	body, err := json.Marshal(fields)
	if err != nil {
		return none, &failure{remedy: giveUp, message: err.Error()}
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.config.Base.JoinPath(completionsPath).String(), bytes.NewReader(body))
	if err != nil {
		return none, c.unreached(err)
	}
	request.Header.Set("Content-Type", "application/json")
	if c.config.Key != "" {
		request.Header.Set("Authorization", "Bearer "+c.config.Key)
	}
	response, err := c.http.Do(request)
	if err != nil {
		return none, c.unreached(err)
	}
	defer response.Body.Close()
	c.update(func() { c.reached = true })
	data, err := io.ReadAll(io.LimitReader(response.Body, maxReplyBytes))
	switch {
	case err != nil:
		return none, c.unreached(err)
	case response.StatusCode != http.StatusOK:
		return none, c.refusal(response, data)
	}
	return c.read(data)
}

func (c *Client) read(data []byte) (completion, *failure) {
	var reply completion
	// Gateways report a failure upstream with status 200.
	if json.Unmarshal(data, &reply) != nil || len(reply.Choices) == 0 || reply.Choices[0].Message == nil {
		message, _ := explain(data)
		failed := &failure{message: fmt.Sprintf("the reply is no chat completion: %.300q", c.scrub(message))}
		if overflow.Match(data) {
			failed.remedy = shortenPrompt
		}
		return completion{}, failed
	}
	c.update(func() {
		c.usage.PromptTokens += reply.Usage.Prompt
		c.usage.CompletionTokens += reply.Usage.Completion
	})
	if first := reply.Choices[0]; first.ending() == brokenOff {
		return completion{}, &failure{message: fmt.Sprintf("the server broke off the reply, with finish_reason %.60q", c.scrub(first.FinishReason))}
	}
	return reply, nil
}

func (c *Client) unreached(err error) *failure {
	// The wrapper repeats the URL with its query.
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	failed := &failure{message: c.scrub(err.Error())}
	if cause, ok := errors.AsType[*net.OpError](err); ok && cause.Op == "dial" {
		failed.remedy = redial
	}
	return failed
}

// scrub takes the key and the URL's query out of an error, as endpoints repeat them.
func (c *Client) scrub(text string) string {
	for _, secret := range []string{c.config.Key, c.config.Base.RawQuery} {
		if secret != "" {
			text = strings.ReplaceAll(text, secret, "[hidden]")
		}
	}
	return text
}

// scrubSecret is for text whose meaning counts, which a placeholder key must not garble.
func (c *Client) scrubSecret(text string) string {
	if len(c.config.Key) < minSecret {
		return text
	}
	return strings.ReplaceAll(text, c.config.Key, "[hidden]")
}
