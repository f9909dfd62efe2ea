// Package apidoc is the private API as an OpenAPI document, made from the types
// that the client decodes, and checks a backend's replies against it.
package apidoc

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/wire"
	"github.com/cartproof/cartproof/hybrid"
)

const jsonType = "application/json"

// Spec is the document, with the means to check a reply.
type Spec struct {
	Document *huma.OpenAPI
	// exact is the same schemas, closed to unknown fields.
	exact huma.Registry
}

// New builds the document.
func New() *Spec {
	s := &Spec{exact: newRegistry(false), Document: &huma.OpenAPI{
		OpenAPI:  "3.1.0",
		Info:     &huma.Info{Title: "cartproof's private API of a backend", Version: "1", Description: overview},
		Security: []map[string][]string{{"key": {}}},
		Components: &huma.Components{
			Schemas:         newRegistry(true),
			SecuritySchemes: map[string]*huma.SecurityScheme{"key": {Type: "http", Scheme: "bearer"}},
		},
	}}
	for _, c := range calls() {
		s.Document.AddOperation(s.operation(c))
	}
	return s
}

func (s *Spec) operation(c call) *huma.Operation {
	content := func(t reflect.Type) map[string]*huma.MediaType {
		return map[string]*huma.MediaType{jsonType: {Schema: s.Document.Components.Schemas.Schema(t, true, "")}}
	}
	failure := content(reflect.TypeFor[api.ErrorBody]())
	method, path, _ := strings.Cut(c.route, " ")
	operation := &huma.Operation{
		OperationID: c.id, Method: method, Path: path, Summary: c.summary, Description: c.rules, Parameters: c.query,
		Responses: map[string]*huma.Response{
			"200":     {Description: "The only status of success.", Content: content(c.reply)},
			"401":     {Description: "The key is wrong or missing.", Content: failure},
			"default": {Description: "Any other failure. In an episode, it is the fault BACKEND_FAILED.", Content: failure},
		},
	}
	for status, cause := range c.refusals {
		operation.Responses[status] = &huma.Response{Description: cause, Content: failure}
	}
	if strings.Contains(path, "{sid}") {
		operation.Parameters = []*huma.Param{{Name: "sid", In: "path", Required: true, Description: "The session's name.", Schema: &huma.Schema{Type: huma.TypeString}}}
		operation.Responses["404"] = &huma.Response{Description: "There is no such session.", Content: failure}
	}
	if c.request != nil {
		operation.RequestBody = &huma.RequestBody{Required: true, Content: content(c.request)}
	}
	return operation
}

func newRegistry(allowUnknown bool) huma.Registry {
	registry := huma.NewMapRegistry("#/components/schemas/", huma.DefaultSchemaNamer)
	registry.Schema(reflect.TypeFor[api.ErrorBody](), true, "")
	for _, c := range calls() {
		registry.Schema(c.reply, true, "")
		if c.request != nil {
			registry.Schema(c.request, true, "")
		}
	}
	schemas, notes := registry.Map(), fieldNotes()
	for name, schema := range schemas {
		schema.AdditionalProperties, schema.Required = allowUnknown, nil
		for field, property := range schema.Properties {
			// A Task shares the notes of the TaskSummary that it embeds.
			note, required := strings.CutPrefix(cmp.Or(notes[name+"."+field], notes[name+"Summary."+field]), "!")
			if property.Description, property.Nullable = note, !required && property.Type != ""; required {
				schema.Required = append(schema.Required, field)
			}
		}
		slices.Sort(schema.Required)
	}
	narrow(schemas)
	for _, schema := range schemas {
		schema.PrecomputeMessages()
	}
	return registry
}

// narrow says what the generator cannot tell from Go's types.
func narrow(schemas map[string]*huma.Schema) {
	result := schemas["Result"].Properties
	result["status"].Enum = []any{string(hybrid.Pass), string(hybrid.Fail), string(hybrid.InProgress)}
	result["progress"].Minimum, result["progress"].Maximum = new(0.0), new(1.0)
	result["score"].Minimum, result["score"].Maximum = new(0.0), new(1.0)
	turn := schemas["Turn"].Properties
	turn["turn"].Minimum = new(1.0)
	for _, kind := range wire.TurnKinds() {
		turn["kind"].Enum = append(turn["kind"].Enum, string(kind))
	}
	screen := schemas["Screen"].Properties
	screen["window"] = &huma.Schema{Type: huma.TypeArray, Items: &huma.Schema{Type: huma.TypeInteger}, Description: screen["window"].Description}
	screen["elements"].Items = &huma.Schema{Type: huma.TypeObject}
	delete(schemas, "Element")
	delete(schemas, "Rect")
	schemas["Task"].Properties["max_turns"].Minimum = new(1.0)
	schemas["BackendState"].Properties["verifiers"].MinItems = new(1)
	value := &huma.Schema{AnyOf: []*huma.Schema{{Type: huma.TypeInteger}, {Type: huma.TypeString, Nullable: true}}}
	rows := &huma.Schema{Type: huma.TypeArray, Items: &huma.Schema{Type: huma.TypeObject, AdditionalProperties: value}}
	rows.PrecomputeMessages()
	value.PrecomputeMessages()
	schemas["BackendState"].Properties["mirror"].AdditionalProperties = rows
}

// Check says how a body breaks the schema of T, one of the API's types. Its
// unknown fields are no error, but are given too, as they may be misspelt ones.
func Check[T any](s *Spec, body []byte) (unknown []string, err error) {
	var value any
	if err := json.Unmarshal(body, &value); err != nil {
		return nil, fmt.Errorf("it is not JSON: %w", err)
	}
	if broken := validate[T](s.Document.Components.Schemas, value); len(broken) > 0 {
		return nil, errors.New(strings.Join(broken, "; "))
	}
	return validate[T](s.exact, value), nil
}

func validate[T any](registry huma.Registry, value any) (problems []string) {
	const mostShown = 5
	var result huma.ValidateResult
	huma.Validate(registry, registry.Schema(reflect.TypeFor[T](), true, ""), huma.NewPathBuffer([]byte("body"), len("body")), huma.ModeReadFromServer, value, &result)
	for _, err := range result.Errors {
		if detail, ok := errors.AsType[*huma.ErrorDetail](err); ok {
			problems = append(problems, fmt.Sprintf("%.100s: %s", detail.Location, detail.Message))
		}
	}
	slices.Sort(problems)
	return problems[:min(len(problems), mostShown)]
}
