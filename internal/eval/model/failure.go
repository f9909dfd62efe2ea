package model

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"regexp"
	"strings"
	"time"
)

const (
	// maxBackoff caps a wait that we choose, and maxWait one that the endpoint asks for.
	maxBackoff = time.Minute
	maxWait    = 15 * time.Minute
)

// remedy is what can be done about a failed request.
type remedy int

const (
	retry         remedy = iota
	redial               // retry, though no connection could be made
	slowDown             // retry, and hold back the other episodes' requests meanwhile
	giveUp               // this request will never pass
	stopRun              // nor will any other
	shortenPrompt        // it may pass with less history
	renameLimit          // it may pass with olderLimitField
)

// Servers tell these failures apart only in words.
var (
	overflow = regexp.MustCompile(`(?i)` + strings.Join([]string{
		`context_length_exceeded|exceeds the context window|request too large`,                                            // OpenAI; the last is a 429 that no wait cures
		`maximum (context|model|prompt) length|context length is only|at most \d+ image`,                                  // vLLM, xAI
		`longer than the model.{1,6}s context length|exceeds the maximum allowed (input )?length|image count \d+ exceeds`, // SGLang
		`(prompt|input) is too long|exceed context limit|request_too_large|too many images`,                               // Anthropic, Bedrock
		`exceed_context_size|exceeds the available context|larger than the max context|context size has been exceeded`,    // llama.cpp
		`exceeds the maximum number of tokens|reduce the length of the messages`,                                          // Gemini, Groq
	}, "|"))
	noTools = regexp.MustCompile(`--enable-auto-tool-choice|requires --jinja|does not support tools`)
	// badLimit is about the limit's value, where the field itself is known.
	badLimit = regexp.MustCompile(`(?i)too large|less than|greater than|at most|at least`)
)

// failure is a request that gave no reply of the model's.
type failure struct {
	remedy  remedy
	message string
	// wait is how long the endpoint asked us to wait, if it did.
	wait time.Duration
}

// explain reads an error in OpenAI's format, or else returns the body.
func explain(body []byte) (message string, outOfCredit bool) {
	var reply struct {
		Error struct {
			Message    string
			Type, Code any
		}
	}
	_ = json.Unmarshal(body, &reply) // A proxy's page is no JSON.
	const quota = "insufficient_quota"
	return cmp.Or(reply.Error.Message, strings.TrimSpace(string(body))), reply.Error.Code == quota || reply.Error.Type == quota
}

func (c *Client) refusal(response *http.Response, body []byte) *failure {
	message, outOfCredit := explain(body)
	status := response.StatusCode
	f := &failure{message: fmt.Sprintf("%d %s: %.300q", status, http.StatusText(status), c.scrub(message)), wait: askedWait(response, time.Now())}
	advice := ""
	switch {
	case status == http.StatusUnauthorized && c.config.Key == "":
		f.remedy, advice = stopRun, "no key was sent, so set "+KeyVariable+" or give --api-key-env"
	case status == http.StatusUnauthorized:
		f.remedy, advice = stopRun, "check the key"
	case status == http.StatusNotFound || status == http.StatusMethodNotAllowed:
		f.remedy, advice = stopRun, "check --model, and --base-url, which usually ends in /v1"
	case status/100 == 3:
		f.remedy, advice = stopRun, "redirects are not followed, so give the final address as --base-url"
	case outOfCredit || status == http.StatusPaymentRequired:
		f.remedy, advice = stopRun, "add credit, then run again with --resume"
	case status == http.StatusRequestEntityTooLarge || overflow.Match(body):
		f.remedy = shortenPrompt
	case c.config.Tools && noTools.Match(body):
		f.remedy, advice = stopRun, "leave out --tools, or turn on the server's tool calls (in vLLM, --enable-auto-tool-choice and --tool-call-parser)"
	case (status == http.StatusBadRequest || status == http.StatusUnprocessableEntity) && strings.Contains(string(body), limitField) && !badLimit.Match(body):
		f.remedy = renameLimit
	case status == http.StatusTooManyRequests:
		f.remedy = slowDown
	case status/100 == 4 && status != http.StatusRequestTimeout && status != http.StatusConflict:
		f.remedy = giveUp
	}
	switch asked := response.Header.Get("X-Should-Retry"); {
	case asked == "false" && f.remedy < giveUp:
		f.remedy = giveUp
	case asked == "true" && (f.remedy == giveUp || f.remedy == stopRun):
		f.remedy = retry
	}
	if f.remedy < giveUp && f.wait > maxWait {
		f.remedy, advice = stopRun, fmt.Sprintf("it asks for a wait of %v, so run again with --resume after that", f.wait.Round(time.Second))
	}
	if advice != "" {
		f.message += "; " + advice
	}
	return f
}

// askedWait reads the headers with which an endpoint says when to come back.
func askedWait(response *http.Response, now time.Time) time.Duration {
	header := response.Header
	if wait, err := time.ParseDuration(header.Get("Retry-After-Ms") + "ms"); err == nil {
		return wait
	}
	if wait, err := time.ParseDuration(header.Get("Retry-After") + "s"); err == nil {
		return wait
	}
	if date, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		return date.Sub(now)
	}
	var longest time.Duration
	for _, limit := range []string{"Requests", "Tokens"} {
		// These come with every reply, and matter only for a limit that is used up.
		if wait, err := time.ParseDuration(header.Get("X-Ratelimit-Reset-" + limit)); err == nil && header.Get("X-Ratelimit-Remaining-"+limit) == "0" {
			longest = max(longest, wait)
		}
	}
	return longest
}

// delay returns the wait after a failed attempt, counted from 0. It is never less than
// was asked for, and has jitter, so that parallel episodes do not return as one.
func (f *failure) delay(first time.Duration, attempt int) time.Duration {
	wait := max(f.wait, min(first<<min(attempt, 16), maxBackoff))
	return wait + rand.N(min(wait, maxBackoff)/4+1)
}
