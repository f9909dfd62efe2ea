package server_test

import (
	"bytes"
	"encoding/json"
	"image"
	"net/http"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/wire"
	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/internal/rollout/fault"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
	"github.com/cartproof/cartproof/internal/server"
	"github.com/cartproof/cartproof/internal/testkit/servertest"
)

type bearerTransport struct {
	http.Transport
	token string
}

func (b *bearerTransport) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+b.token)
	return b.Transport.RoundTrip(r)
}

func mcpAccess(s *servertest.Server, id string) server.MCPAccess {
	return servertest.Decode[server.MCPAccess](s.Call(get, "/v1/episodes/"+id+"/mcp", nil))
}

// mcpAgent has an episode's URL and token, and no key.
type mcpAgent struct {
	*mcp.ClientSession
	t *testing.T
}

func connectMCP(t *testing.T, s *servertest.Server, id string) mcpAgent {
	access := mcpAccess(s, id)
	transport := &bearerTransport{token: access.Token}
	t.Cleanup(transport.CloseIdleConnections)
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(),
		&mcp.StreamableClientTransport{Endpoint: access.URL, HTTPClient: &http.Client{Transport: transport, Timeout: servertest.Patience}}, nil)
	require.NoError(t, err)
	t.Cleanup(func() { _ = session.Close() })
	return mcpAgent{session, t}
}

func (a mcpAgent) try(tool, arguments string) (*mcp.CallToolResult, error) {
	return a.CallTool(a.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
}

func (a mcpAgent) call(tool, arguments string) *mcp.CallToolResult {
	a.t.Helper()
	result, err := a.try(tool, arguments)
	require.NoError(a.t, err)
	assert.Nil(a.t, result.StructuredContent)
	return result
}

func resultText(result *mcp.CallToolResult) string { return result.Content[0].(*mcp.TextContent).Text }

func TestMCPShowsTheObservationAndLookingUsesNoTurn(t *testing.T) {
	s := withPhones(t, 1)
	started := s.Reset(checkout(servertest.Object{"mode": "both", "screenshot_format": "jpeg", "screenshot_max_side": 400}))
	agent := connectMCP(t, s, started.EpisodeID)
	listed, err := agent.ListTools(t.Context(), nil)
	require.NoError(t, err)
	assert.Len(t, listed.Tools, len(action.Types())+1)

	for tool, turn := range map[string]int{"look": 0, "wait": 1} {
		before := s.Status(started.EpisodeID)
		result := agent.call(tool, `{}`)
		after := s.Status(started.EpisodeID)
		assert.Equal(t, before.Steps+turn, after.Steps, tool)
		assert.True(t, after.LeaseExpiresAt.After(*before.LeaseExpiresAt), "%s renews the lease", tool)

		require.Len(t, result.Content, 2)
		assert.Contains(t, resultText(result), started.Observation.Instruction)
		assert.Contains(t, resultText(result), strings.TrimSpace(started.Observation.Text))
		for _, secret := range []string{started.TaskID, started.Verifiers[0].VerifierID, "reward"} {
			assert.NotContains(t, resultText(result), secret)
		}
		picture := result.Content[1].(*mcp.ImageContent)
		size, _, err := image.DecodeConfig(bytes.NewReader(picture.Data))
		require.NoError(t, err)
		assert.Equal(t, []any{"image/jpeg", 400}, []any{picture.MIMEType, size.Height})
	}
}

func TestMCPExplainsAnInvalidActionWhichUsesATurn(t *testing.T) {
	s := withPhones(t, 1)
	id := s.Reset(checkout(nil)).EpisodeID
	agent := connectMCP(t, s, id)
	for i, arguments := range []string{
		`{"index": 9999}`, `{"index": "the cart"}`, `{"idx": 1}`, `null`,
		`{"action_type": "status", "goal_status": "complete"}`, `{"name": "status", "arguments": {"goal_status": "complete"}}`,
	} {
		result := agent.call("click", arguments)
		status := s.Status(id)
		assert.True(t, result.IsError, arguments)
		assert.Equal(t, i+1, status.Steps, arguments)
		require.NotEmpty(t, status.Observation.Message, arguments)
		assert.Contains(t, resultText(result), status.Observation.Message)
	}
	assert.False(t, agent.call("look", `{}`).IsError)

	before := s.Status(id).Steps
	for tool, arguments := range map[string]string{"hint": `{}`, "click": `[1]`} {
		_, err := agent.try(tool, arguments)
		assert.Error(t, err, tool)
	}
	assert.Equal(t, before, s.Status(id).Steps)
}

func TestMCPEndsAlikeWhateverTheVerdictAndLaterCallsAreHarmless(t *testing.T) {
	s := withPhones(t, 2)
	failed, truncated := s.Reset(checkout(nil)).EpisodeID, s.Reset(checkout(servertest.Object{"max_turns": 1})).EpisodeID
	first, second := connectMCP(t, s, failed), connectMCP(t, s, truncated)
	first.call("scroll", `{"direction": "down"}`)
	ended := first.call("status", `{"goal_status": "complete"}`)
	assert.False(t, second.call("wait", `{}`).IsError)
	assert.Equal(t, ended, second.call("wait", `{}`))
	assert.True(t, s.Status(truncated).Truncated)

	status, next := s.Status(failed), s.Reset(checkout(nil)).EpisodeID
	assert.Equal(t, new(-1.0), status.TerminalReward)
	for _, tool := range []string{"look", "navigate_home", "failed_to_complete_task"} {
		assert.Equal(t, ended, first.call(tool, `{}`))
		assert.Equal(t, ended, second.call(tool, `{}`))
	}
	assert.Equal(t, status, s.Status(failed))
	assert.Zero(t, s.Status(next).Steps, "the phone's next episode is untouched")
}

func TestAFaultOverMCPIsAnErrorAndVoidsTheEpisode(t *testing.T) {
	s := withPhones(t, 1)
	id := s.Reset(checkout(nil)).EpisodeID
	agent := connectMCP(t, s, id)
	require.NoError(t, s.Env.Phones()[0].Sim.CrashApp(wire.Package))
	for _, tool := range []string{"failed_to_complete_task", "look", "wait"} {
		_, err := agent.try(tool, `{}`)
		var failure *jsonrpc.Error
		require.ErrorAs(t, err, &failure, tool)
		assert.Equal(t, string(fault.AppCrashed)+": the episode cannot go on", failure.Message)
	}
	status := s.Status(id)
	assert.Equal(t, []any{"void", trajectory.Verdict{}}, []any{status.Status, status.Verdict})
}

func TestAnMCPTokenOpensNothingElse(t *testing.T) {
	s := withPhones(t, 2)
	id, other := s.Reset(checkout(nil)).EpisodeID, s.Reset(checkout(nil)).EpisodeID
	access := mcpAccess(s, id)
	paths := []string{mcpAccess(s, other).Path, access.Path + "/", access.Path + "/../" + other, "/mcp/", "/", "/v1/stream", "/ws", "/openapi.json"}
	document := servertest.Decode[struct{ Paths servertest.Object }](s.Call(get, "/openapi.json", nil))
	require.Contains(t, document.Paths, "/api/verify/{sid}")
	for path := range document.Paths {
		if path != "/health" && path != "/ready" {
			paths = append(paths, strings.NewReplacer("{id}", id, "{sid}", id).Replace(path))
		}
	}
	agent := servertest.NewClient(t, s.Base, access.Token)
	for _, path := range paths {
		for _, method := range []string{get, post, remove} {
			agent.Call(method, path, nil).Refused(http.StatusUnauthorized, server.CodeUnauthorized)
		}
	}
	for _, token := range []string{"", server.OpenEnvToken(servertest.Key)} {
		servertest.NewClient(t, s.Base, token).Call(post, access.Path, nil).Refused(http.StatusUnauthorized, server.CodeUnauthorized)
	}
	s.Call(get, "/v1/episodes/unknown/mcp", nil).Refused(http.StatusNotFound, server.CodeNotFound)
}

func TestMCPToolsMeanTheSameInEveryDialect(t *testing.T) {
	s := withPhones(t, 1)
	for _, dialect := range action.Dialects() {
		id := s.Reset(checkout(servertest.Object{"dialect": dialect})).EpisodeID
		agent := connectMCP(t, s, id)
		assert.False(t, agent.call("scroll", `{"direction": "down"}`).IsError, dialect)
		agent.call("status", `{"goal_status": "complete"}`)
		require.Equal(t, new(-1.0), s.Status(id).TerminalReward, dialect)
	}
}
