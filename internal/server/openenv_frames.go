package server

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"

	"github.com/danielgtaylor/huma/v2"

	"github.com/cartproof/cartproof/hybrid"
	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
)

// The protocol's error codes. Only codeCapacity closes the socket.
const (
	codeInvalidJSON = "INVALID_JSON"
	codeUnknownType = "UNKNOWN_TYPE"
	codeValidation  = "VALIDATION_ERROR"
	codeExecution   = "EXECUTION_ERROR"
	codeCapacity    = "CAPACITY_REACHED"
)

type clientFrame struct {
	Type string          `json:"type"`
	Data json.RawMessage `json:"data"`
}

type frame struct {
	Type string `json:"type"`
	Data any    `json:"data"`
}

// observationData keeps verdicts and pictures out of Observation, all of which may go into a prompt.
type observationData struct {
	Observation action.Observation  `json:"observation"`
	Reward      *float64            `json:"reward"`
	Done        bool                `json:"done"`
	Metadata    observationMetadata `json:"metadata"`
}

type observationMetadata struct {
	EpisodeID     string `json:"episode_id"`
	TaskID        string `json:"task_id"`
	Truncated     bool   `json:"truncated"`
	InvalidAction bool   `json:"invalid_action"`
	trajectory.Verdict
	Verifiers  []hybrid.Result `json:"verifiers"`
	Screenshot []byte          `json:"screenshot,omitempty"`
}

type stateData struct {
	EpisodeID *string `json:"episode_id"`
	StepCount int     `json:"step_count"`
}

type errorData struct {
	Code    string `json:"code"`
	Message string `json:"message"`
	Fault   bool   `json:"fault"`
}

func errorFrame(code, format string, args ...any) frame {
	return frame{"error", errorData{Code: code, Message: fmt.Sprintf(format, args...)}}
}

// frameOf puts our own code in the message, which is all that clients show.
func frameOf(err error) frame {
	detail, code := problemOf(err).Detail, codeExecution
	switch detail.Code {
	case CodeBusy, CodeDraining:
		code = codeCapacity
	case CodeInvalid, CodeNotFound:
		code = codeValidation
	}
	return frame{"error", errorData{Code: code, Message: detail.Code + ": " + detail.Message, Fault: detail.Fault}}
}

var nonFinite = regexp.MustCompile(`NaN|Infinity`)

// readRequest allows for Python, which reads a model's NaN as a number and writes
// it back as what is not JSON. That is a bad action, and not a bad frame.
func readRequest(message []byte) (r clientFrame, err error) {
	if err = json.Unmarshal(message, &r); err != nil && json.Unmarshal(nonFinite.ReplaceAll(message, []byte("0")), &r) == nil && r.Type == "step" {
		r.Data, err = json.Marshal(string(message))
	}
	return r, err
}

// actionIn unwraps a model's text. OpenEnv's text environments take it in message, and the
// Python package verifiers puts it in the schema's one required field.
func actionIn(data json.RawMessage) json.RawMessage {
	var fields map[string]json.RawMessage
	if json.Unmarshal(data, &fields) == nil {
		delete(fields, "metadata") // Each of OpenEnv's typed actions has it.
	}
	for name, value := range fields {
		var text string
		isText := len(fields) == 1 && json.Unmarshal(value, &text) == nil
		if isText && (name == "message" || name == "action_type" && !slices.Contains(action.Types(), action.Type(text))) {
			return value
		}
	}
	if data == nil {
		return json.RawMessage("null")
	}
	return data
}

// resetOptions are the HTTP API's, and a few more.
type resetOptions struct {
	ResetRequest
	Reward   string `json:"reward,omitempty" enum:"hybrid,score,progress"`
	Elements *bool  `json:"elements,omitempty"`
	// EpisodeID is OpenEnv's name for the client's own id. It becomes a label.
	EpisodeID string `json:"episode_id,omitempty" maxLength:"256"`
}

// resetReader checks resets against the same schema as the HTTP API.
type resetReader struct {
	registry huma.Registry
	schema   *huma.Schema
}

func newResetReader() resetReader {
	registry := huma.NewMapRegistry("#/", huma.DefaultSchemaNamer)
	return resetReader{registry, registry.Schema(reflect.TypeFor[resetOptions](), false, "")}
}

func (r resetReader) read(data json.RawMessage) (options resetOptions, err error) {
	if data == nil {
		return options, nil
	}
	var fields map[string]any
	if json.Unmarshal(data, &fields) != nil {
		return options, errors.New(`data must be an object, such as {"tier": "t1", "seed": 0}`)
	}
	maps.DeleteFunc(fields, func(_ string, value any) bool { return value == nil })
	var found huma.ValidateResult
	huma.Validate(r.registry, r.schema, huma.NewPathBuffer(nil, 0), huma.ModeWriteToServer, fields, &found)
	if detail, isBad := errors.AsType[*huma.ErrorDetail](errors.Join(found.Errors...)); isBad {
		return options, fmt.Errorf("%.80s: %.200s", detail.Location, detail.Message)
	}
	if err := json.Unmarshal(data, &options); err != nil {
		return options, err
	}
	if options.RequestID != "" {
		return options, errors.New("request_id: it would give two sockets one episode; leave it out")
	}
	if options.LeaseTTL != nil {
		return options, errors.New("lease_ttl_s: a lease lasts as long as its socket; leave it out")
	}
	if options.EpisodeID != "" {
		labels := map[string]string{"openenv_episode_id": options.EpisodeID}
		maps.Copy(labels, options.Labels)
		options.Labels = labels
	}
	return options, nil
}
