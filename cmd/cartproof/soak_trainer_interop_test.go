//go:build interop && linux

package main

import (
	"bytes"
	"context"
	"encoding/json"
	"math/rand/v2"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/internal/server"
	"github.com/cartproof/cartproof/internal/testkit/servertest"
)

// soakWait is the longest that a group may wait. A phone that a full disk has quarantined
// comes back well within it.
const soakWait = 45 * time.Second

// soakTrainer plays singles, or groups, on one server.
type soakTrainer struct {
	*soak
	server *soakServer
	size   int
	owner  string
	random *rand.Rand
}

// soakReply has the fields of any reply that a trainer reads. Its status is 0 if none came.
type soakReply struct {
	status         int
	Error          api.ErrorDetail
	Episodes       []server.Started
	SID            string
	TerminalReward *float64 `json:"terminal_reward"`
}

func soakCall(ctx context.Context, url *string, method, path string, body servertest.Object) (reply soakReply) {
	if url == nil {
		return reply
	}
	ctx, cancel := context.WithTimeout(ctx, 2*soakWait)
	defer cancel()
	data, _ := json.Marshal(body)
	request, _ := http.NewRequestWithContext(ctx, method, *url+path, bytes.NewReader(data))
	request.Header.Set("Authorization", "Bearer "+servertest.Key)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return reply
	}
	defer response.Body.Close()
	if json.NewDecoder(response.Body).Decode(&reply) == nil {
		reply.status = response.StatusCode
	}
	return reply
}

func (tr soakTrainer) train(ctx context.Context) {
	// Long labels fill the stream's buffer early, after which memory must stay level.
	labels := map[string]string{}
	for i := range 16 {
		labels[strconv.Itoa(i)] = strings.Repeat("x", 250)
	}
	for pause(ctx, tr.think) {
		request := servertest.Object{
			"n": tr.size, "owner": tr.owner, "family": "all", "tier": "all", "seed": tr.random.IntN(100_000),
			"labels": labels, "wait_s": soakWait.Seconds(), "lease_ttl_s": (2*time.Second + 10*tr.think).Seconds(),
		}
		if tr.random.IntN(25) == 0 {
			request["mode"], request["screenshot_max_side"] = "both", 200
		}
		url, asked := tr.server.url.Load(), time.Now()
		reply := soakCall(ctx, url, http.MethodPost, "/v1/groups", request)
		tr.checkReply(ctx, url, reply)
		if reply.status != http.StatusOK {
			continue
		}
		if tr.size > 1 {
			tr.watch.groupServed(tr.server, time.Since(asked))
			tr.playByHand(ctx, url, reply.Episodes[0].TaskID)
		} else if tr.random.IntN(60) == 0 {
			continue // Its lease is left to expire.
		}
		var playing sync.WaitGroup
		for _, episode := range reply.Episodes {
			steps := tr.random.IntN(4)
			playing.Go(func() { tr.play(ctx, url, episode.EpisodeID, steps) })
		}
		playing.Wait()
	}
}

// checkReply allows a fault, a full disk, and silence from a server that was killed. So a
// request that starves fails, and so does a live episode that is not found.
func (tr soakTrainer) checkReply(ctx context.Context, url *string, reply soakReply) {
	switch {
	case reply.status == http.StatusOK, reply.status == http.StatusInsufficientStorage, ctx.Err() != nil:
	case reply.Error.Fault:
		tr.watch.faulted(reply.Error.Code)
	case url != nil && url == tr.server.url.Load():
		tr.t.Errorf("%s, who asks for %d at a time, got %d %+v", tr.owner, tr.size, reply.status, reply.Error)
	}
}

func (tr soakTrainer) play(ctx context.Context, url *string, id string, scrolls int) {
	for turn := 0; pause(ctx, tr.think); turn++ {
		path, step := "/v1/episodes/"+id+"/steps", servertest.Object{"turn": turn, "action": json.RawMessage(scrollAction)}
		if turn == scrolls {
			step["action"] = json.RawMessage(completeAction)
		}
		sent := time.Now()
		reply := soakCall(ctx, url, http.MethodPost, path, step)
		tr.checkReply(ctx, url, reply)
		if reply.status != http.StatusOK {
			return
		}
		if reply.TerminalReward == nil {
			continue
		}
		tr.watch.told(id, *reply.TerminalReward, sent)
		// As if that reply had been lost: either server must give it again.
		for _, server := range []*soakServer{tr.steady, tr.killed} {
			if again := soakCall(ctx, server.url.Load(), http.MethodPost, path, step); again.status != 0 && time.Since(sent) < soakGrace {
				assert.Equal(tr.t, reply.TerminalReward, again.TerminalReward, "the repeat in %s: %+v", id, again.Error)
			}
		}
		return
	}
}

// playByHand leaves a session in the ledger that has no episode.
func (tr soakTrainer) playByHand(ctx context.Context, url *string, taskID string) {
	if opened := soakCall(ctx, url, http.MethodPost, "/v1/sessions", servertest.Object{"task_id": taskID}); opened.SID != "" {
		soakCall(ctx, url, http.MethodDelete, "/v1/sessions/"+opened.SID, nil)
	}
}
