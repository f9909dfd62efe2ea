//go:build interop

package deploy_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/wire"
	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/server"
	"github.com/cartproof/cartproof/internal/sim"
	"github.com/cartproof/cartproof/internal/sim/failures"
	"github.com/cartproof/cartproof/internal/testkit/adbtest"
	"github.com/cartproof/cartproof/internal/testkit/envtest"
	"github.com/cartproof/cartproof/internal/testkit/servertest"
)

const (
	scroll   = `{"action_type": "scroll", "direction": "down"}`
	complete = `{"action_type": "status", "goal_status": "complete"}`
)

func run(t *testing.T, input string, command ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
	cmd.Stdin, cmd.Env = strings.NewReader(input), append(os.Environ(), "CARTPROOF_VERIFY_KEY=any")
	output, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s", output)
	return string(output)
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(text)
}

func TestInteropAlertsFireAndTheFilesAreValid(t *testing.T) {
	run(t, "", "promtool", "check", "config", "prometheus/prometheus.yml")
	run(t, "", "promtool", "test", "rules", "prometheus/alerts_test.yml")
	assert.Contains(t, run(t, "", "docker-compose", "-f", "compose.yml", "config"), "grafana/provisioning")

	alerts := read(t, "prometheus/alerts.yml")
	names := regexp.MustCompile(`alert: (\w+)`).FindAllStringSubmatch(alerts, -1)
	assert.Equal(t, len(names), strings.Count(alerts, "action: "), "each alert says what to do")
	for _, name := range names {
		assert.Contains(t, read(t, "prometheus/alerts_test.yml"), "alertname: "+name[1]+"\n")
	}
	page := string(servertest.Start(t, server.Options{}).Call(http.MethodGet, "/metrics", nil).Body)
	run(t, page, "promtool", "check", "metrics")
	for _, metric := range regexp.MustCompile(`cartproof_\w+`).FindAllString(alerts, -1) {
		assert.True(t, strings.Contains(page, "# TYPE "+metric+" "), "an alert reads %s, which is not served", metric)
	}
}

// startPrometheus runs the shipped configuration, with short intervals, with a file for each host.
func startPrometheus(t *testing.T, hosts ...*servertest.Server) (query func(expr string) map[string]string) {
	dir, address := t.TempDir(), adbtest.FreeAddr(t)
	files := map[string]string{
		"prometheus.yml": strings.ReplaceAll(read(t, "prometheus/prometheus.yml"), "15s", "1s"),
		"alerts.yml":     read(t, "prometheus/alerts.yml"),
	}
	for i, host := range hosts {
		files[fmt.Sprintf("targets/%d.yml", i)] = strings.Replace(read(t, "prometheus/targets/local.yml"), "127.0.0.1:8470", strings.TrimPrefix(host.Base, "http://"), 1)
	}
	require.NoError(t, os.Mkdir(filepath.Join(dir, "targets"), 0o700))
	for name, text := range files {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	cmd := exec.CommandContext(t.Context(), "prometheus", "--config.file", dir+"/prometheus.yml", "--storage.tsdb.path", dir+"/data", "--web.listen-address", address)
	require.NoError(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() })

	client := &http.Client{Timeout: servertest.Patience}
	// The values are by device, and only those that are numbers.
	return func(expr string) map[string]string {
		values := map[string]string{}
		response, err := client.Get("http://" + address + "/api/v1/query?query=" + url.QueryEscape(expr))
		if err != nil {
			return values
		}
		defer response.Body.Close()
		var reply struct {
			Data struct {
				Result []struct {
					Metric map[string]string
					Value  [2]any
				}
			}
		}
		_ = json.NewDecoder(response.Body).Decode(&reply)
		for _, sample := range reply.Data.Result {
			if sample.Value[1] != "NaN" {
				values[sample.Metric["device"]] = fmt.Sprint(sample.Value[1])
			}
		}
		return values
	}
}

func TestInteropPrometheusAnswersEveryPanelWithWhatWasInjected(t *testing.T) {
	options := server.Options{Env: env.Options{Sim: 2, Profiles: envtest.Impatient(6 * time.Second)}}
	s, other := servertest.Start(t, options), servertest.Start(t, options)
	query := startPrometheus(t, s, other)
	await := func(expr, want string) {
		require.Eventually(t, func() bool { return query(expr)[""] == want }, servertest.Patience, 100*time.Millisecond, expr)
	}
	await(`count(cartproof_queue_length)`, "2")

	// Each round is a group of two, in which the first phone or the second has a failure injected.
	crash := func(phone *sim.Phone) { require.NoError(t, phone.CrashApp(wire.Package)) }
	breakTree := func(phone *sim.Phone) { phone.Inject(failures.DumpNullRoot, failures.Always) }
	for _, round := range []struct {
		host   *servertest.Server
		phone  int
		strike func(*sim.Phone)
	}{{s, 0, crash}, {s, 1, breakTree}, {s, 0, crash}, {s, 0, func(*sim.Phone) {}}, {other, 1, crash}, {s, 1, breakTree}} {
		group := servertest.Decode[server.Group](round.host.Call(http.MethodPost, "/v1/groups", servertest.Object{"family": "VU-CHECKOUT", "seed": 0, "n": 2}))
		phone := round.host.Env.Phones()[round.phone].Sim
		round.strike(phone)
		for _, episode := range group.Episodes {
			round.host.TryStep(episode.EpisodeID, scroll)
			round.host.TryStep(episode.EpisodeID, complete)
		}
		phone.ClearFailures()
	}
	await(`sum(cartproof_groups_total)`, "6")

	var board struct {
		Panels []struct {
			Title   string
			Targets []struct{ Expr string }
		}
	}
	require.NoError(t, json.Unmarshal([]byte(read(t, "grafana/dashboards/cartproof.json")), &board))
	answers := map[string]map[string]string{}
	for _, panel := range board.Panels {
		for _, target := range panel.Targets {
			answers[panel.Title] = query(strings.NewReplacer("$instance", ".+", "$__rate_interval", "5m").Replace(target.Expr))
			assert.NotEmpty(t, answers[panel.Title], "%s: %s", panel.Title, target.Expr)
		}
	}
	assert.Equal(t, map[string]string{"": "3"}, answers["NO_CRASH failures"])
	assert.Equal(t, map[string]string{"sim-0": "2", "sim-1": "1"}, answers["NO_CRASH failures by device"])
	assert.Equal(t, map[string]string{"": "2"}, answers["VALID_UI failures"])
	assert.Equal(t, map[string]string{"sim-1": "2"}, answers["VALID_UI failures by device"])
}
