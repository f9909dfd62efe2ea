package main

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/cartproof/cartproof/internal/eval/model"
	"github.com/cartproof/cartproof/internal/rollout/action"
)

const modelAgentName = "model"

// modelFlags say which model --agent model is, and how it is asked.
type modelFlags struct {
	set         *pflag.FlagSet
	options     model.Options
	temperature float64
	maxTokens   int
	tools       bool
}

func (f *modelFlags) register(cmd *cobra.Command) {
	f.set = pflag.NewFlagSet(modelAgentName, pflag.ContinueOnError)
	f.set.StringVar(&f.options.Config.Model, "model", "", "with --agent model: the model's `NAME` at the endpoint")
	f.set.StringVar(&f.options.BaseURL, "base-url", "", "the OpenAI-compatible endpoint's `URL`, such as http://127.0.0.1:8000/v1")
	f.set.StringVar(&f.options.KeyVariable, "api-key-env", "", "the `VARIABLE` that holds the endpoint's key (default "+model.KeyVariable+"; for OpenAI and loopback, also OPENAI_API_KEY)")
	f.set.Float64Var(&f.temperature, "temperature", 0, "the model's temperature (default: the endpoint's)")
	f.set.IntVar(&f.maxTokens, "max-tokens", 0, "tokens for each reply, reasoning included (default: the endpoint's)")
	f.set.StringVar(&f.options.ExtraBody, "extra-body", "", "more fields for each request to the model, as a `JSON` object")
	f.set.BoolVar(&f.tools, "tools", false, "offer the model its actions as a function too")
	f.set.IntVar(&f.options.Config.Retries, "retries", 7, "how often a failed request to the model is sent again")
	f.set.DurationVar(&f.options.Config.Timeout, "request-timeout", 5*time.Minute, "how long one request to the model may take")
	cmd.Flags().AddFlagSet(f.set)
}

// agent returns nil if the named agent is not a model.
func (f *modelFlags) agent(name string, dialect action.Dialect, stderr io.Writer) (_ *model.Agent, err error) {
	if name != modelAgentName {
		// Otherwise the oracle's score would pass for the model's.
		f.set.VisitAll(func(flag *pflag.Flag) {
			if flag.Changed {
				err = fmt.Errorf("--%s is for a model, but the agent is %s; add --agent model", flag.Name, name)
			}
		})
		return nil, err
	}
	o := f.options
	o.Config.Dialect = dialect
	o.Temperature, o.MaxTokens, o.Tools = ifGiven(f.set, "temperature", f.temperature), ifGiven(f.set, "max-tokens", f.maxTokens), ifGiven(f.set, "tools", f.tools)
	o.Config.Notify = func(note string) { fmt.Fprintln(stderr, oneLine(note)) }
	return model.NewAgent(o)
}

// ifGiven returns a flag's value, or nil if the user left the flag out.
func ifGiven[T any](flags *pflag.FlagSet, name string, value T) *T {
	if !flags.Changed(name) {
		return nil
	}
	return &value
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
		parts = append(parts, fmt.Sprintf("cut off: %d, which a higher --max-tokens may prevent", usage.CutOff))
	}
	if usage.Shortened > 0 {
		parts = append(parts, fmt.Sprintf("prompts shortened to fit the context: %d", usage.Shortened))
	}
	fmt.Fprintln(w, strings.Join(parts, "; "))
	if usage.OnlyReasoning > 0 {
		fmt.Fprintf(w, "%d of the replies had reasoning and no content, and were invalid actions. "+
			"Check that the server's reasoning parser and chat template fit the model.\n", usage.OnlyReasoning)
	}
}
