package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/cartproof/cartproof/internal/eval"
	"github.com/cartproof/cartproof/internal/eval/model"
	"github.com/cartproof/cartproof/internal/rollout"
)

const modelAgentName = "model"

// modelFlags say which model --agent model is, and how it is asked.
type modelFlags struct {
	set                          *pflag.FlagSet
	config                       model.Config
	baseURL, keyVariable, extras string
	temperature                  float64
	maxTokens, history           int
}

func (f *modelFlags) register(cmd *cobra.Command) {
	f.set = pflag.NewFlagSet(modelAgentName, pflag.ContinueOnError)
	f.set.StringVar(&f.config.Model, "model", "", "with --agent model: the model's `NAME` at the endpoint")
	f.set.StringVar(&f.baseURL, "base-url", "", "the OpenAI-compatible endpoint's `URL`, such as http://127.0.0.1:8000/v1")
	f.set.StringVar(&f.keyVariable, "api-key-env", "", "the `VARIABLE` that holds the endpoint's key (default "+model.KeyVariable+"; for OpenAI and loopback, also OPENAI_API_KEY)")
	f.set.Float64Var(&f.temperature, "temperature", 0, "the model's temperature (default: the endpoint's)")
	f.set.IntVar(&f.maxTokens, "max-tokens", 0, "tokens for each reply, reasoning included (default: the endpoint's)")
	f.set.StringVar(&f.extras, "extra-body", "", "more fields for each request to the model, as a `JSON` object")
	f.set.BoolVar(&f.config.Tools, "tools", false, "offer the model its actions as a function too")
	f.set.IntVar(&f.history, "history", model.DefaultHistory, "how many earlier screens the model's prompt keeps")
	f.set.IntVar(&f.config.Retries, "retries", 7, "how often a failed request to the model is sent again")
	f.set.DurationVar(&f.config.Timeout, "request-timeout", 5*time.Minute, "how long one request to the model may take")
	cmd.Flags().AddFlagSet(f.set)
}

// client returns the model's client and notes its settings in the request, or returns
// nil if the request is for another agent.
func (f *modelFlags) client(request *rollout.Request, stderr io.Writer) (_ *model.Client, err error) {
	if request.Agent != modelAgentName {
		// Otherwise the oracle's score would pass for the model's.
		f.set.VisitAll(func(flag *pflag.Flag) {
			if flag.Changed {
				err = fmt.Errorf("--%s is for a model, but the agent is %s; add --agent model", flag.Name, request.Agent)
			}
		})
		return nil, err
	}
	config := f.config
	switch {
	case config.Model == "" || f.baseURL == "":
		return nil, errors.New("--agent model needs --model NAME and --base-url URL, such as http://127.0.0.1:8000/v1 or https://api.openai.com/v1")
	case f.history < 0 || config.Retries < 0 || f.maxTokens < 0:
		return nil, errors.New("--history, --retries and --max-tokens must be 0 or more")
	case f.temperature < 0 || math.IsNaN(f.temperature) || math.IsInf(f.temperature, 0):
		return nil, errors.New("--temperature must be 0 or more")
	case config.Timeout <= 0:
		return nil, errors.New("--request-timeout must be above 0, such as 90s")
	}
	if config.Base, err = model.ParseBaseURL(f.baseURL); err != nil {
		return nil, fmt.Errorf("--base-url: %w", err)
	}
	if config.Key, err = model.FindKey(config.Base, f.keyVariable, os.Getenv); err != nil {
		return nil, fmt.Errorf("--api-key-env: %w", err)
	}
	if config.Body, err = f.body(); err != nil {
		return nil, err
	}
	config.Notify = func(note string) { fmt.Fprintln(stderr, oneLine(note)) }
	client := model.NewClient(config)

	request.Agent = modelAgentName + ":" + config.Model
	request.Labels[eval.HistoryLabel] = strconv.Itoa(f.history)
	request.Labels[eval.AgentPrefix+"base-url"] = client.Endpoint()
	request.Labels[eval.AgentPrefix+"prompt"] = model.PromptVersion()
	for _, name := range []string{"temperature", "max-tokens", "tools"} {
		if flag := f.set.Lookup(name); flag.Changed {
			request.Labels[eval.AgentPrefix+name] = flag.Value.String()
		}
	}
	// Either may hold a secret, so only their digests are kept.
	if f.extras != "" {
		request.Labels[eval.AgentPrefix+"extra-body"] = runDigest(fmt.Append(nil, config.Body))
	}
	if query := config.Base.RawQuery; query != "" {
		request.Labels[eval.AgentPrefix+"base-url-query"] = runDigest([]byte(query))
	}
	return client, nil
}

func (f *modelFlags) body() (map[string]any, error) {
	var extras map[string]json.RawMessage
	if f.extras != "" && json.Unmarshal([]byte(f.extras), &extras) != nil {
		return nil, errors.New(`--extra-body must be a JSON object, such as '{"reasoning_effort": "low"}'`)
	}
	body := map[string]any{}
	for name, value := range extras {
		if name == "model" || name == "messages" || name == "stream" {
			return nil, fmt.Errorf("--extra-body cannot set %s; leave it out", name)
		}
		body[name] = value
	}
	if f.set.Changed("temperature") {
		body["temperature"] = f.temperature
	}
	if f.maxTokens > 0 {
		body["max_completion_tokens"] = f.maxTokens
	}
	return body, nil
}

func printModelUsage(w io.Writer, usage model.Usage) {
	if usage.Replies == 0 {
		return
	}
	parts := []string{fmt.Sprintf("Replies from the model: %d", usage.Replies)}
	if usage.PromptTokens > 0 {
		parts = append(parts, fmt.Sprintf("tokens: %d of prompt, %d of completion", usage.PromptTokens, usage.CompletionTokens))
	}
	if usage.Retries > 0 {
		parts = append(parts, fmt.Sprintf("retries: %d", usage.Retries))
	}
	if usage.CutOff > 0 {
		parts = append(parts, fmt.Sprintf("cut off: %d, which a higher --max-tokens may mend", usage.CutOff))
	}
	fmt.Fprintln(w, strings.Join(parts, "; "))
}
