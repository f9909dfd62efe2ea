package server_test

import (
	"encoding/json"
	"net/http"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/tasks"
	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/eval/rescore"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
	"github.com/cartproof/cartproof/internal/server"
	"github.com/cartproof/cartproof/internal/testkit/servertest"
)

const longTask = "vu-checkout-train-pool-0000"

func from(id string, step int) servertest.Object {
	return servertest.Object{"episode_id": id, "step": step}
}

func tryHint(s *servertest.Server, id string) servertest.Response {
	return s.Call(http.MethodGet, "/v1/episodes/"+id+"/hint", nil)
}

// followHints takes so many of the expert's steps, or fewer if the episode ends.
func followHints(s *servertest.Server, id string, steps int) (replies []rollout.Reply) {
	for len(replies) < steps && (replies == nil || !replies[len(replies)-1].Done) {
		replies = append(replies, s.Step(id, string(servertest.Decode[rollout.Hint](tryHint(s, id)).Action.JSON())))
	}
	return replies
}

func TestAGroupForksFromALiveOrEndedEpisode(t *testing.T) {
	for _, record := range []trajectory.Record{trajectory.Full, trajectory.Compact} {
		s := servertest.Start(t, server.Options{Env: env.Options{Sim: 3, Record: record}})
		parent := s.Reset(servertest.Object{"task_id": longTask, "mode": "both", "screenshot_max_side": 320, "max_turns": 40}).EpisodeID
		seen := followHints(s, parent, 3)
		prompt := s.Call(http.MethodGet, "/v1/episodes/"+parent+"/prompt", nil).Body

		request := servertest.Object{"from": from(parent, 3), "n": 2, "request_id": "once"}
		group := servertest.Decode[server.Group](s.Call(http.MethodPost, "/v1/groups", request))
		assert.Equal(t, group, servertest.Decode[server.Group](s.Call(http.MethodPost, "/v1/groups", request)))
		for _, fork := range group.Episodes {
			assert.Equal(t, seen[2].Observation, fork.Observation)
			assert.Equal(t, 3, fork.PrefixSteps)
			assert.JSONEq(t, string(prompt), string(s.Call(http.MethodGet, "/v1/episodes/"+fork.EpisodeID+"/prompt", nil).Body))
			steps, wait := "/v1/episodes/"+fork.EpisodeID+"/steps", servertest.Object{"action_type": "wait"}
			s.Call(http.MethodPost, steps, servertest.Object{"turn": 0, "action": wait}).Refused(http.StatusConflict, server.CodeConflict)
			first := s.Call(http.MethodPost, steps, servertest.Object{"turn": 3, "action": wait})
			assert.JSONEq(t, string(first.Body), string(s.Call(http.MethodPost, steps, servertest.Object{"turn": 3, "action": wait}).Body))
			followHints(s, fork.EpisodeID, 40)
			assert.Equal(t, new(1.0), s.Status(fork.EpisodeID).TerminalReward)
			assert.Equal(t, rescore.Same, rescore.Episode(filepath.Join(s.Out, fork.EpisodeID)).Status)
		}
		ended := group.Episodes[0].EpisodeID
		assert.Equal(t, seen[1].Observation, s.Reset(servertest.Object{"from": from(ended, 2)}).Observation)
		s.Call(http.MethodPost, "/v1/episodes", servertest.Object{"from": from(ended, s.Status(ended).Steps)}).Refused(http.StatusUnprocessableEntity, server.CodeInvalid)

		metrics := string(s.Call(http.MethodGet, "/metrics", nil).Body)
		assert.Contains(t, metrics, `cartproof_assisted_total{assistance="fork",outcome="success"} 2`)
		assert.Contains(t, metrics, `cartproof_rewards_total{reward="1"} 0`)
	}
}

func TestAForkRefusesWhatContradictsItsParent(t *testing.T) {
	s := servertest.Start(t, server.Options{Env: env.Options{Sim: 2}})
	parent := s.Reset(servertest.Object{"task_id": longTask}).EpisodeID
	for option, value := range (servertest.Object{
		"task_id": "t1-eval-0000", "family": "VU-SEARCH-ADD", "tier": "all", "split": "eval", "max_turns": 3, "steps_left": 1,
		"task": servertest.Object{"task_id": longTask}, "env_id": "other", "from": from(parent, 1),
	}) {
		request := servertest.Object{"from": from(parent, 0)}
		request[option] = value
		assert.Contains(t, s.Call(http.MethodPost, "/v1/episodes", request).Refused(http.StatusUnprocessableEntity, server.CodeInvalid).Message, option)
	}
	s.Call(http.MethodPost, "/v1/episodes", servertest.Object{"from": servertest.Object{"episode_id": parent}}).Refused(http.StatusUnprocessableEntity, server.CodeInvalid)
	s.Call(http.MethodPost, "/v1/episodes", servertest.Object{"from": from(filepath.Join(s.Out, parent), 0)}).Refused(http.StatusNotFound, server.CodeNotFound)
	s.Reset(servertest.Object{"from": from(parent, 0), "task_id": longTask, "family": "all", "split": "train-pool", "seed": 5, "task": nil})
}

func TestAHintChangesNothingAndIsOnDiskFirst(t *testing.T) {
	s := servertest.Start(t, server.Options{})
	id := s.Reset(servertest.Object{"task_id": longTask, "mode": "cua", "coord_space": "norm1000", "screenshot_max_side": 200, "from": nil}).EpisodeID
	before := s.Status(id)
	hint := servertest.Decode[rollout.Hint](tryHint(s, id))
	assert.Equal(t, hint, servertest.Decode[rollout.Hint](tryHint(s, id)))
	assert.Nil(t, hint.Action.Index)
	assert.JSONEq(t, string(hint.Action.JSON()), *hint.Text)
	stored, err := trajectory.ReadMetadata(filepath.Join(s.Out, id))
	require.NoError(t, err)
	assert.True(t, stored.Hinted && stored.Running())
	before.Hinted = true
	assert.Equal(t, before, s.Status(id))

	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, s.Base+"/v1/episodes/"+id+"/hint", nil)
	require.NoError(t, err)
	request.SetBasicAuth("openenv", server.OpenEnvToken(servertest.Key))
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	require.NoError(t, response.Body.Close())
	assert.Equal(t, http.StatusUnauthorized, response.StatusCode)

	assert.Len(t, followHints(s, id, 100), *hint.StepsToGo)
	assert.Equal(t, new(1.0), s.Status(id).TerminalReward)
	tryHint(s, id).Refused(http.StatusConflict, server.CodeEnded)
}

func TestTheExpertIsRefusedOnEvaluationTasks(t *testing.T) {
	s := servertest.Start(t, server.Options{Env: env.Options{Sim: 2}})
	library, err := tasks.NewLibrary(tasks.Options{})
	require.NoError(t, err)
	inline := func(id string) tasks.Definition {
		task, err := library.Get(id)
		require.NoError(t, err)
		return task.Definition()
	}
	for _, request := range []servertest.Object{{"task_id": "vu-checkout-eval-0000"}, {"task": inline("vu-checkout-eval-0000")}} {
		parent := s.Reset(request).EpisodeID
		for _, id := range []string{parent, s.Reset(servertest.Object{"from": from(parent, 0)}).EpisodeID} {
			assert.False(t, tryHint(s, id).Refused(http.StatusUnprocessableEntity, server.CodeInvalid).Fault)
			assert.False(t, servertest.Decode[server.EpisodeStatus](s.Call(http.MethodDelete, "/v1/episodes/"+id, nil)).Hinted)
		}
		request["steps_left"] = 1
		assert.Contains(t, s.Call(http.MethodPost, "/v1/episodes", request).Refused(http.StatusUnprocessableEntity, server.CodeInvalid).Message, "steps_left")
	}
	folders, err := trajectory.List(s.Out)
	require.NoError(t, err)
	assert.Len(t, folders, 4, "a refusal makes no episode")

	line, err := json.Marshal(inline(longTask))
	require.NoError(t, err)
	own := s.Reset(servertest.Object{"task": string(line) + "\r\n", "steps_left": 1})
	assert.Equal(t, tasks.FileSplit, own.Split)
	assert.Equal(t, new(1.0), followHints(s, own.EpisodeID, 1)[0].TerminalReward)
	for _, bad := range []servertest.Object{
		{"task": "{"}, {"task": 7}, {"task": servertest.Object{"famly": "t1"}}, {"task": string(line), "tier": "t1"}, {"task_id": longTask, "steps_left": 1, "max_turns": 2},
	} {
		s.Call(http.MethodPost, "/v1/episodes", bad).Refused(http.StatusUnprocessableEntity, server.CodeInvalid)
	}
}

// BenchmarkFork takes turns at a reset with ten steps, and a fork at step 10, as a trainer calls them.
func BenchmarkFork(b *testing.B) {
	const steps = 10
	for _, mode := range []string{"dom", "cua"} {
		b.Run(mode, func(b *testing.B) {
			s := servertest.Start(b, server.Options{})
			release := func(id string) { s.Call(http.MethodDelete, "/v1/episodes/"+id, nil) }
			request := servertest.Object{"task_id": "t6-train-pool-0000", "mode": mode}
			parent := s.Reset(request).EpisodeID
			require.False(b, followHints(s, parent, steps)[steps-1].Done)
			release(parent)
			stored, err := s.Fleet.Read(parent)
			require.NoError(b, err)
			var played, forked time.Duration
			for b.Loop() {
				began := time.Now()
				id := s.Reset(request).EpisodeID
				for _, step := range stored.Steps[1:] {
					s.Step(id, string(step.Action))
				}
				played += time.Since(began)
				release(id)
				began = time.Now()
				id = s.Reset(servertest.Object{"from": from(parent, steps)}).EpisodeID
				forked += time.Since(began)
				release(id)
			}
			b.ReportMetric(played.Seconds()*1000/float64(b.N), "ms/reset+steps")
			b.ReportMetric(forked.Seconds()*1000/float64(b.N), "ms/fork")
			b.ReportMetric(forked.Seconds()/played.Seconds(), "ratio")
		})
	}
}
