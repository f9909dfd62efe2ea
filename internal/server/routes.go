package server

import (
	"context"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/cartproof/cartproof/internal/server/stream"
	"github.com/cartproof/cartproof/uitree"
)

// MaxBody is the longest request body.
const MaxBody = 1 << 20

// mountAPI adds the HTTP API. Its OpenAPI document is generated from the calls' types.
func (s *Server) mountAPI(mux router) {
	useOurErrors()
	config := huma.DefaultConfig("cartproof control port", "1")
	// The default pages load scripts from elsewhere, and the hook adds a field to each reply.
	config.DocsPath, config.SchemasPath, config.CreateHooks = "", "", nil
	format := huma.Format{Marshal: writeReply, Unmarshal: json.Unmarshal}
	config.Formats = map[string]huma.Format{"application/json": format, "json": format}
	config.RejectUnknownQueryParameters = true
	config.Components.SecuritySchemes = map[string]*huma.SecurityScheme{"key": {Type: "http", Scheme: "bearer"}}
	config.Security = []map[string][]string{{"key": {}}}
	config.Components.Schemas.RegisterTypeAlias(reflect.TypeFor[uitree.Rect](), reflect.TypeFor[[4]int]())
	routes := humago.New(mux, config)

	route(routes, "POST /v1/episodes", "reset", "Start an episode", s.reset)
	route(routes, "POST /v1/groups", "reset-group", "Start n episodes of one task, all or none", s.resetGroup)
	route(routes, "POST /v1/episodes/{id}/steps", "step", "Take an action", s.step)
	route(routes, "GET /v1/episodes/{id}", "status", "Describe an episode, live or stored", s.status)
	route(routes, "DELETE /v1/episodes/{id}", "release", "Release an episode; if it has not ended, it is void", s.release)
	route(routes, "POST /v1/episodes/{id}/heartbeat", "heartbeat", "Renew a lease", s.heartbeat)
	route(routes, "GET /v1/episodes/{id}/screenshot", "screenshot", "Get a screenshot as plain bytes", s.screenshot)
	route(routes, "GET /v1/episodes/{id}/prompt", "prompt", "Get the chat for the next turn, in the episode's dialect", s.prompt)
	route(routes, "GET /v1/episodes/{id}/mcp", "mcp", "Get the URL and token with which an agent plays this episode over MCP", s.mcpAccess)
	route(routes, "GET /v1/episodes/{id}/hint", "hint", "Ask the expert, which keeps the episode out of success rates", s.hint)
	route(routes, "GET /v1/episodes", "list", "List the live episodes", s.list)
	route(routes, "DELETE /v1/episodes", "release-owner", "Release every live episode of an owner", s.releaseOwner)
	route(routes, "POST /v1/heartbeat", "heartbeat-owner", "Renew every lease of an owner", s.heartbeatOwner)
	route(routes, "GET /v1/tasks", "tasks", "List tasks", s.tasks)
	route(routes, "GET /v1/devices", "devices", "List the devices", s.devices)
	route(routes, "POST /v1/sessions", "open-session", "Open a task for a person or an outside browser agent", s.openSession)
	route(routes, "DELETE /v1/sessions/{sid}", "close-session", "Close such a session", s.closeSession)
	route(routes, "GET /api/verify/{sid}", "verify", "Get the backend's state, which gives the task's answer away", s.verify)
	route(routes, "GET /health", "health", "Say that the process is up", health)
	route(routes, "GET /ready", "ready", "Say whether episodes can be started", s.ready)
	mux.HandleFunc("GET "+stream.Path, s.serveStream)
	finishDocument(config.OpenAPI)
}

// reply is a 200 with a JSON body.
type reply[T any] struct{ Body T }

func ok[T any](body T) (*reply[T], error) { return &reply[T]{body}, nil }

func route[In, Out any](routes huma.API, pattern, id, summary string, call func(context.Context, *In) (*Out, error)) {
	method, path, _ := strings.Cut(pattern, " ")
	operation := huma.Operation{
		OperationID: id, Method: method, Path: path, Summary: summary, MaxBodyBytes: MaxBody, BodyReadTimeout: time.Minute,
		// An action is the agent's, and is never refused, whatever it holds.
		SkipValidateBody: id == "step",
	}
	if isOpen(path) {
		operation.Security = []map[string][]string{{}}
	}
	huma.Register(routes, operation, func(ctx context.Context, in *In) (*Out, error) {
		out, err := call(ctx, in)
		if err != nil {
			return nil, problemOf(err).withHeaders()
		}
		return out, nil
	})
}

// finishDocument says what the generator cannot tell from Go's types.
func finishDocument(document *huma.OpenAPI) {
	schemas := document.Components.Schemas.Map()
	for name, schema := range schemas {
		// Replies may gain fields; requests refuse those that they do not know.
		if !strings.HasSuffix(name, "Request") {
			schema.AdditionalProperties = true
			continue
		}
		// An optional field that is null counts as left out.
		for field, property := range schema.Properties {
			// One with no type of its own takes null already, or refers to a schema that does.
			if slices.Contains(schema.Required, field) || property.Type == "" {
				continue
			}
			property.Nullable = true
			if property.Enum != nil {
				property.Enum = append(property.Enum, nil)
			}
		}
	}
	schemas["Action"].Nullable, schemas["From"].Nullable, schemas["From"].AdditionalProperties = true, true, false
	schemas["Fault"].Nullable, schemas["Observation"].Nullable = true, true
	schemas["EpisodeStatus"].Properties["versions"].Nullable = true
	schemas["EpisodeStatus"].Properties["final_verifier_verdicts"].Nullable = true
	document.Paths["/v1/episodes/{id}/screenshot"].Get.Responses["200"].Content = map[string]*huma.MediaType{"image/png": {}, "image/jpeg": {}}
}
