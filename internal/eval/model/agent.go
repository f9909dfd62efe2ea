// Package model lets a model behind an OpenAI-compatible endpoint play
// episodes. A failure of the endpoint is an error, and voids the episode; whatever
// the model itself says is an action, good or bad.
package model

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"strconv"

	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/internal/rollout/prompt"
)

// Options are what a user says of a model. A nil one was not given.
type Options struct {
	// Config's Base, Key, Body and Tools are made from the fields below.
	Config               Config
	BaseURL, KeyVariable string
	// ExtraBody is a JSON object with more fields for each request.
	ExtraBody   string
	Temperature *float64
	MaxTokens   *int
	Tools       *bool
}

// Agent is a model that plays episodes.
type Agent struct {
	*Client
	// Settings record how the model is asked. They hold no secret.
	Settings map[string]string
}

// NewAgent checks the options, and contacts nobody yet.
func NewAgent(o Options) (_ *Agent, err error) {
	config := o.Config
	switch t := o.Temperature; {
	case config.Model == "" || o.BaseURL == "":
		return nil, errors.New("--agent model needs --model NAME and --base-url URL, such as http://127.0.0.1:8000/v1 or https://api.openai.com/v1")
	case config.Retries < 0 || (o.MaxTokens != nil && *o.MaxTokens < 0):
		return nil, errors.New("--retries and --max-tokens must be 0 or more")
	case t != nil && (*t < 0 || math.IsNaN(*t) || math.IsInf(*t, 0)):
		return nil, errors.New("--temperature must be 0 or more")
	case o.Tools != nil && *o.Tools && !config.Dialect.IsDefault():
		return nil, fmt.Errorf("--tools offers the actions of androidworld, not of %s; leave it out, or declare that model's tools in --extra-body", config.Dialect)
	case config.Timeout <= 0:
		return nil, errors.New("--request-timeout must be above 0, such as 90s")
	}
	if config.Base, err = ParseBaseURL(o.BaseURL); err != nil {
		return nil, fmt.Errorf("--base-url: %w", err)
	}
	if config.Key, err = FindKey(config.Base, o.KeyVariable, os.Getenv); err != nil {
		return nil, fmt.Errorf("--api-key-env: %w", err)
	}
	if config.Body, err = o.body(); err != nil {
		return nil, err
	}
	config.Tools = o.Tools != nil && *o.Tools
	client := NewClient(config)
	return &Agent{Client: client, Settings: o.settings(client)}, nil
}

func (o Options) body() (map[string]any, error) {
	var extras map[string]json.RawMessage
	if o.ExtraBody != "" && json.Unmarshal([]byte(o.ExtraBody), &extras) != nil {
		return nil, errors.New(`--extra-body must be a JSON object, such as '{"reasoning_effort": "low"}'`)
	}
	body := map[string]any{}
	for name, value := range extras {
		if name == "model" || name == "messages" || name == "stream" {
			return nil, fmt.Errorf("--extra-body cannot set %s; leave it out", name)
		}
		body[name] = value
	}
	if o.Temperature != nil {
		body["temperature"] = *o.Temperature
	}
	if o.MaxTokens != nil && *o.MaxTokens > 0 {
		body[limitField] = *o.MaxTokens
	}
	return body, nil
}

func (o Options) settings(client *Client) map[string]string {
	settings := map[string]string{"base-url": client.Endpoint(), "prompt": prompt.Version(o.Config.Dialect)}
	if o.Temperature != nil {
		settings["temperature"] = strconv.FormatFloat(*o.Temperature, 'g', -1, 64)
	}
	if o.MaxTokens != nil {
		settings["max-tokens"] = strconv.Itoa(*o.MaxTokens)
	}
	if o.Tools != nil {
		settings["tools"] = strconv.FormatBool(*o.Tools)
	}
	// Either may hold a secret, so only their digests are kept.
	if o.ExtraBody != "" {
		settings["extra-body"] = Digest(fmt.Append(nil, client.config.Body))
	}
	if query := client.config.Base.RawQuery; query != "" {
		settings["base-url-query"] = Digest([]byte(query))
	}
	return settings
}

// Digest stands in for a setting that is too long or too secret to store.
func Digest(data []byte) string {
	sum := sha256.Sum256(data)
	return fmt.Sprintf("sha256:%x", sum[:6])
}

// Name is what trajectories call the agent.
func (a *Agent) Name() string { return "model:" + a.config.Model }

// New is a rollout.NewAgent. The model gets nothing but the episode's prompts.
func (a *Agent) New(p rollout.Privileged) (rollout.Agent, error) {
	// What did not fit once stays out for the rest of the episode.
	shortened := 0
	return rollout.AgentFunc(func(ctx context.Context, _ action.Observation) (json.RawMessage, error) {
		chat := p.Chat()
		return a.Ask(ctx, chat.Messages(shortened), func() []prompt.Message {
			messages := chat.Messages(shortened + 1)
			if messages != nil {
				shortened++
			}
			return messages
		})
	}), nil
}
