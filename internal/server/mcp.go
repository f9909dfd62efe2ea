package server

import (
	"context"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/cartproof/cartproof/backend/api"
)

// mcpPath, followed by an episode's id, is where that episode is served as MCP tools.
const mcpPath = "/mcp/"

// MCPAccess is all that an agent needs to play one episode over MCP.
type MCPAccess struct {
	URL   string `json:"url" doc:"For MCP's streamable HTTP, at the host that this call named."`
	Path  string `json:"path" doc:"The URL's path, for agents that reach the server by another address."`
	Token string `json:"token" doc:"Sent as Authorization: Bearer TOKEN. It opens this URL and nothing else."`
}

type mcpAccessInput struct {
	EpisodePath
	host string
}

func (in *mcpAccessInput) Resolve(ctx huma.Context) []error {
	in.host = ctx.Host()
	return nil
}

func (s *Server) mcpAccess(_ context.Context, in *mcpAccessInput) (*reply[MCPAccess], error) {
	if _, err := s.Fleet.Status(in.ID); err != nil {
		return nil, err
	}
	path := mcpPath + in.ID
	return ok(MCPAccess{URL: "http://" + in.host + path, Path: path, Token: deriveToken(s.options.Key, path)})
}

// hasMCPToken reports whether a request is for an episode's tools, with the token of that very path.
func hasMCPToken(r *http.Request, key string) bool {
	return strings.HasPrefix(r.URL.Path, mcpPath) && api.IsKey(api.Bearer(r), deriveToken(key, r.URL.Path))
}

// episodeKey holds, in a tool call's context, the id of the episode that its URL names.
type episodeKey struct{}

func (s *Server) mountMCP(mux router) {
	tools := s.mcpTools()
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return tools }, &mcp.StreamableHTTPOptions{
		// The URL names the episode, so there is no session to keep, expire or share.
		Stateless: true, JSONResponse: true, MaxRequestBodyBytes: MaxBody,
		// It would refuse a proxy on this machine, and a rebound page has no token.
		DisableLocalhostProtection: true,
	})
	mux.HandleFunc(mcpPath+"{id}", func(w http.ResponseWriter, r *http.Request) {
		handler.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), episodeKey{}, r.PathValue("id"))))
	})
}
