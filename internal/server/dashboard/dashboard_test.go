package dashboard_test

import (
	"context"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/cartproof/cartproof/internal/rollout/trajectory"
	"github.com/cartproof/cartproof/internal/server"
	"github.com/cartproof/cartproof/internal/server/dashboard"
	"github.com/cartproof/cartproof/internal/server/dashboard/index"
	"github.com/cartproof/cartproof/internal/testkit/servertest"
)

const (
	scroll = `{"action_type":"scroll","direction":"down"}`
	finish = `{"action_type":"status","goal_status":"complete"}`
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// view serves a folder until the test ends.
func view(t *testing.T, dir string) servertest.Client {
	ctx, stop := context.WithCancel(context.Background())
	address, ended := make(chan string, 1), make(chan error, 1)
	go func() {
		defer close(address)
		ended <- server.View(ctx, dir, "", servertest.Key, func(url string) error { address <- url; return nil })
	}()
	t.Cleanup(func() { stop(); assert.NoError(t, <-ended) })
	return servertest.NewClient(t, <-address, servertest.Key)
}

func get(c servertest.Client, path string) servertest.Response {
	return c.Call(http.MethodGet, path, nil)
}

func list(t *testing.T, c servertest.Client, query string) (page index.Page) {
	servertest.Eventually(t, "the folder is read", func() bool {
		page = servertest.Decode[index.Page](get(c, "/dashboard/episodes?"+query))
		return !page.Reading
	})
	return page
}

func TestWithoutTheKeyThereIsOnlyThePageThatAsksForIt(t *testing.T) {
	s := servertest.Start(t, server.Options{})
	id := s.Reset(servertest.Object{"mode": "both"}).EpisodeID
	for _, c := range []servertest.Client{s.Client, view(t, s.Out)} {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, c.Base+"/", nil)
		require.NoError(t, err)
		request.Close = true
		response, err := http.DefaultClient.Do(request)
		require.NoError(t, err)
		page, err := io.ReadAll(response.Body)
		require.NoError(t, err)
		require.NoError(t, response.Body.Close())

		assert.Equal(t, http.StatusUnauthorized, response.StatusCode)
		assert.Contains(t, string(page), "Enter the key")
		for _, secret := range []string{id, s.Out, servertest.Key} {
			assert.NotContains(t, string(page), secret)
		}
		assert.Equal(t, 1, strings.Count(string(page), "</script"), "a script must not end its own element")
		assert.Regexp(t, `^default-src 'none'; script-src 'sha256-[^ ]+'; style-src 'sha256-[^ ]+';`, response.Header.Get("Content-Security-Policy"))
		assert.Empty(t, response.Cookies())
		assert.Equal(t, page, get(c, "/").Body)

		stranger := servertest.NewClient(t, c.Base, "guess")
		for _, path := range []string{"/dashboard/about", "/dashboard/episodes", "/dashboard/episodes/" + id, "/dashboard/episodes/" + id + "/screens/0"} {
			assert.Equal(t, http.StatusOK, get(c, path).Status, path)
			get(stranger, path+"?key="+servertest.Key).Refused(http.StatusUnauthorized, server.CodeUnauthorized)
		}
	}
}

func TestAnEpisodeIsRunningUntilItEndsWhoeverRunsIt(t *testing.T) {
	s := servertest.Start(t, server.Options{})
	id := s.Reset(servertest.Object{"family": "VU-CHECKOUT", "seed": 0}).EpisodeID
	s.Step(id, scroll)
	states := func(c servertest.Client) []string {
		return []string{list(t, c, "").Episodes[0].State, servertest.Decode[dashboard.Rollout](get(c, "/dashboard/episodes/"+id)).State}
	}
	assert.Equal(t, []string{"running", "running"}, states(s.Client))
	assert.Equal(t, []string{"running", "running"}, states(view(t, s.Out)))
	assert.Equal(t, 1, list(t, view(t, s.Out), "").Episodes[0].Steps)

	s.Step(id, finish)
	assert.Equal(t, []string{"failure", "failure"}, states(s.Client))
	latest := servertest.Decode[dashboard.Rollout](get(s.Client, "/dashboard/episodes/"+id+"?from=2"))
	require.Len(t, latest.Steps, 1)
	assert.Equal(t, finish, latest.Steps[0].Sent)
	assert.Len(t, latest.Steps[0].Rows, 4)
	assert.Len(t, latest.Steps[0].Tables, 7)
}

func TestAViewReachesOnlyTheEpisodesThatItWasGiven(t *testing.T) {
	s := servertest.Start(t, server.Options{})
	var ids []string
	for range 2 {
		ids = append(ids, s.Reset(servertest.Object{"mode": "cua", "family": "VU-CHECKOUT"}).EpisodeID)
		s.Step(ids[len(ids)-1], finish)
	}
	s.Stop()
	one := view(t, filepath.Join(s.Out, ids[0]))
	assert.Equal(t, 1, list(t, one, "").Matched)
	assert.Equal(t, "image/png", get(one, "/dashboard/episodes/"+ids[0]+"/screens/1").Header.Get("Content-Type"))
	get(one, "/dashboard/episodes/"+ids[1]).Refused(http.StatusNotFound, server.CodeNotFound)
	one.Call(http.MethodPost, "/v1/episodes", servertest.Object{}).Refused(http.StatusNotFound, server.CodeNotFound)

	inner := filepath.Join(s.Out, "inner")
	require.NoError(t, os.Mkdir(inner, 0o755))
	get(view(t, inner), "/dashboard/episodes/..%2F"+ids[0]).Refused(http.StatusNotFound, server.CodeNotFound)

	all := view(t, s.Out)
	assert.Contains(t, get(all, "/dashboard/episodes?outcom=void").Refused(http.StatusBadRequest, server.CodeInvalid).Message, "outcom")
	require.NoError(t, os.WriteFile(filepath.Join(s.Out, ids[1], "screen-000.png"), []byte("<html><script>"), 0o644))
	for _, step := range []string{"0", "2", "-1", "x"} {
		get(all, "/dashboard/episodes/"+ids[1]+"/screens/"+step).Refused(http.StatusNotFound, server.CodeNotFound)
	}
	require.NoError(t, os.WriteFile(filepath.Join(s.Out, ids[1], trajectory.StepsFile), []byte("{\n"), 0o644))
	assert.Contains(t, get(all, "/dashboard/episodes/"+ids[1]).Refused(http.StatusUnprocessableEntity, "UNREADABLE").Message, "steps.jsonl, line 1")
}
