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
)

const (
	maxReplyBytes = 16 << 20
	// minSecret is the length below which a key is a placeholder such as "EMPTY",
	// which a model may say for reasons of its own.
	minSecret = 12
	// firstDials is the retries for an endpoint that has never answered, which is likely mistyped.
	firstDials = 2
)

// Config says whom to ask, and how.
type Config struct {
	Base  *url.URL
	Model string
	Key   string
	// Body holds more fields for each request, such as temperature.
	Body map[string]any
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
	Replies, Retries, CutOff       int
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
func (c *Client) Ask(ctx context.Context, messages []Message) (json.RawMessage, error) {
	fields := map[string]any{"model": c.config.Model, "messages": messages}
	if c.config.Tools {
		fields["tools"] = []any{actTool()}
	}
	maps.Copy(fields, c.config.Body)
	body, err := json.Marshal(fields)
	if err != nil {
		return nil, err
	}
	var next time.Time
	for attempt := 0; ; attempt++ {
		if err := c.await(ctx, next); err != nil {
			return nil, err
		}
		reply, failed := c.post(ctx, body)
		if failed == nil {
			return asAction(c.scrubSecret(reply.text())), nil
		}
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		if next, err = c.plan(failed, attempt); err != nil {
			return nil, err
		}
	}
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
	case failed.remedy == giveUp:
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

func (c *Client) post(ctx context.Context, body []byte) (choice, *failure) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.config.Base.JoinPath(completionsPath).String(), bytes.NewReader(body))
	if err != nil {
		return choice{}, c.unreached(err)
	}
	request.Header.Set("Content-Type", "application/json")
	if c.config.Key != "" {
		request.Header.Set("Authorization", "Bearer "+c.config.Key)
	}
	response, err := c.http.Do(request)
	if err != nil {
		return choice{}, c.unreached(err)
	}
	defer response.Body.Close()
	c.mu.Lock()
	c.reached = true
	c.mu.Unlock()
	data, err := io.ReadAll(io.LimitReader(response.Body, maxReplyBytes))
	switch {
	case err != nil:
		return choice{}, c.unreached(err)
	case response.StatusCode != http.StatusOK:
		return choice{}, c.refusal(response, data)
	}
	return c.read(data)
}

func (c *Client) read(data []byte) (choice, *failure) {
	var reply completion
	// Gateways report a failure upstream with status 200.
	if json.Unmarshal(data, &reply) != nil || len(reply.Choices) == 0 || reply.Choices[0].Message == nil {
		message, _ := explain(data)
		return choice{}, &failure{message: fmt.Sprintf("the reply is no chat completion: %.300q", c.scrub(message))}
	}
	first := reply.Choices[0]
	if first.FinishReason == "error" || first.FinishReason == "abort" {
		return choice{}, &failure{message: "the server broke off the reply, with finish_reason " + first.FinishReason}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.usage.Replies++
	c.usage.PromptTokens += reply.Usage.Prompt
	c.usage.CompletionTokens += reply.Usage.Completion
	if first.FinishReason == "length" {
		c.usage.CutOff++
	}
	return first, nil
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
