package apidoc

import (
	"encoding/json"
	"flag"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"testing"

	"github.com/danielgtaylor/huma/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/uitree"
)

const published = "../../../docs/backend-api.json"

var update = flag.Bool("update", false, "write "+published+" anew")

func TestThePublishedDocumentIsTheCodes(t *testing.T) {
	want, err := json.MarshalIndent(New().Document, "", "  ")
	require.NoError(t, err)
	if *update {
		require.NoError(t, os.WriteFile(published, append(want, '\n'), 0o644))
	}
	got, err := os.ReadFile(published)
	require.NoError(t, err)
	assert.JSONEq(t, string(want), string(got), "run: go test ./backend/api/apidoc -update")
}

func TestEveryFieldHasANoteAndEveryNoteAField(t *testing.T) {
	unused := fieldNotes()
	for name, schema := range New().Document.Components.Schemas.Map() {
		for field, property := range schema.Properties {
			assert.NotEmpty(t, property.Description, "%s.%s", name, field)
			delete(unused, name+"."+field)
		}
	}
	assert.Empty(t, unused)
}

func TestTheClientMakesExactlyTheDocumentedCalls(t *testing.T) {
	spec, mux, made := New(), http.NewServeMux(), make(chan string, 10)
	var documented []string
	for _, c := range calls() {
		documented = append(documented, c.id)
		mux.HandleFunc(c.route, func(w http.ResponseWriter, r *http.Request) {
			made <- c.id
			assert.Len(t, r.URL.Query(), len(c.query))
			for name := range r.URL.Query() {
				assert.True(t, slices.ContainsFunc(c.query, func(p *huma.Param) bool { return p.Name == name }), name)
			}
			body, _ := io.ReadAll(r.Body)
			check := map[string]func(*Spec, []byte) ([]string, error){"open-session": Check[api.OpenRequest], "note-turn": Check[api.Turn], "hint": Check[api.Screen]}[c.id]
			if assert.Equal(t, c.request != nil, len(body) > 0) && c.request != nil {
				unknown, err := check(spec, body)
				assert.NoError(t, err)
				assert.Empty(t, unknown)
			}
			_, _ = io.WriteString(w, "{}")
		})
	}
	server := httptest.NewServer(mux)
	defer server.Close()
	client, ctx := api.NewClient(server.URL, "key"), t.Context()
	defer client.Close()
	succeeds := func(_ any, err error) { require.NoError(t, err) }
	succeeds(client.Tasks(ctx, api.Selection{Families: []string{"f"}, Tiers: []string{"t"}, Split: "eval", Level: 1, N: 1}))
	succeeds(client.Open(ctx, api.OpenRequest{SID: "s", TaskID: "t"}))
	succeeds(client.NoteTurn(ctx, "s", api.Turn{Number: 1, Kind: api.TurnComplete, Text: "42"}))
	succeeds(client.Verify(ctx, "s"))
	succeeds(client.Hint(ctx, "s", api.Screen{Elements: []uitree.Element{{Text: "a"}}}))
	succeeds(client.CloseSession(ctx, "s"))
	close(made)
	for _, id := range documented {
		assert.Equal(t, id, <-made)
	}
}

func TestCheckNamesWhatIsWrongWithABackendState(t *testing.T) {
	const row = `"revision": 0, "verifiers": [{"verifier_id": "V", "status": "PASS", "failure_code": null}]`
	spec := New()
	for body, want := range map[string]string{
		`{` + row + `}`: "",
		`{` + row + `, "mirror": {"cart": [{"n": 1, "sku": "a", "note": null}], "orders": []}}`: "",
		`{` + row + `, "mirror": {"cart": [{"price": 1.5}]}}`:                                   "mirror.cart[0].price",
		`{` + row + `, "mirror": {"cart": [{"gift": true}]}}`:                                   "mirror.cart[0].gift",
		`{` + row + `, "mirror": {"cart": {}}}`:                                                 "mirror.cart",
		`{"revision": 0, "verifiers": [{"verifier_id": "V", "status": "pass"}]}`:                "verifiers[0].status",
		`{"revision": 0, "verifiers": []}`:                                                      "verifiers",
		`{"verifiers": [{"verifier_id": "V", "status": "PASS"}]}`:                               "revision",
		`<html>`: "not JSON",
	} {
		unknown, err := Check[api.BackendState](spec, []byte(body))
		if assert.Empty(t, unknown, body); want == "" {
			assert.NoError(t, err, body)
		} else {
			assert.ErrorContains(t, err, want, body)
		}
	}
	unknown, err := Check[api.BackendState](spec, []byte(`{`+row+`, "operation": []}`))
	require.NoError(t, err)
	assert.Equal(t, []string{"body.operation: unexpected property"}, unknown)
}
