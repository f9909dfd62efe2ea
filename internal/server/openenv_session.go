package server

import (
	"context"
	"encoding/json"
	"time"

	"github.com/gorilla/websocket"

	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/server/stream"
)

// leasePings is a lease's length, in pings. It is renewed at each ping, and released once the
// socket has missed a few, so it runs out only if this session is stuck.
const leasePings = 15

// openEnvSession answers one socket's frames, one at a time.
type openEnvSession struct {
	server *Server
	resets resetReader
	// episode is nil before a reset has succeeded.
	episode *openEnvEpisode
}

type openEnvEpisode struct {
	id, taskID string
	options    resetOptions
	steps      int
	done       bool
}

func (s *openEnvSession) serve(ctx context.Context, conn *stream.Conn) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	context.AfterFunc(ctx, conn.Close)
	defer s.release()
	frames := make(chan []byte)
	// Reading goes on during a call, so that pings are answered, and a client that
	// has gone leaves the queue for devices.
	go func() {
		defer cancel()
		for {
			message, err := conn.Read()
			if err != nil {
				return
			}
			select {
			case frames <- message:
			case <-ctx.Done():
				return
			}
		}
	}()
	renewals := time.Tick(s.server.options.PingEvery)
	for {
		select {
		case message := <-frames:
			if !s.exchange(ctx, conn, message) {
				return
			}
		case <-renewals:
			if s.isLive() {
				_, _ = s.server.Fleet.Heartbeat(s.episode.id) // The next step reports a fault.
			}
		case <-ctx.Done():
			return
		}
	}
}

// exchange answers a frame, and reports whether the session goes on.
func (s *openEnvSession) exchange(ctx context.Context, conn *stream.Conn, message []byte) bool {
	var answer frame
	switch r, err := readRequest(message); {
	case err != nil:
		answer = errorFrame(codeInvalidJSON, "a frame is a JSON object with type and data: %v", err)
	case r.Type == "reset":
		answer = s.reset(ctx, r.Data)
	case r.Type == "step":
		answer = s.step(r.Data)
	case r.Type == "state":
		answer = s.state()
	case r.Type == "close":
		s.release()
		_ = conn.SendClose(websocket.CloseNormalClosure, "") // It is closed next in any case.
		return false
	default:
		answer = errorFrame(codeUnknownType, "unknown type %.40q; there are reset, step, state and close", r.Type)
	}
	encoded, err := json.Marshal(answer)
	if err != nil || conn.Write(encoded) != nil {
		return false
	}
	if failed, isFailure := answer.Data.(errorData); isFailure && failed.Code == codeCapacity {
		_ = conn.SendClose(websocket.CloseTryAgainLater, codeCapacity) // As above.
		return false
	}
	return true
}

func (s *openEnvSession) isLive() bool { return s.episode != nil && !s.episode.done }

func (s *openEnvSession) release() {
	if s.isLive() {
		_, _ = s.server.Fleet.Release(s.episode.id) // It fails only for an episode that is long gone.
	}
	s.episode = nil
}

func (s *openEnvSession) reset(ctx context.Context, data json.RawMessage) frame {
	options, err := s.resets.read(data)
	if err != nil {
		return errorFrame(codeValidation, "%v", err)
	}
	s.release()
	options.LeaseTTL = new(leasePings * s.server.options.PingEvery.Seconds())
	episodes, err := s.server.startEpisodes(ctx, options.ResetRequest, 1)
	if err != nil {
		return frameOf(err)
	}
	meta := episodes[0].Metadata
	if options.Reward == "" && meta.Tier != "" {
		options.Reward = "score"
	}
	s.episode = &openEnvEpisode{id: meta.EpisodeID, taskID: meta.ID, options: options}
	return s.episode.show(episodes[0].Reply)
}

func (s *openEnvSession) step(data json.RawMessage) frame {
	if s.episode == nil {
		return errorFrame(codeExecution, "there is no episode; send reset first")
	}
	stepped, err := s.server.Fleet.Step(s.episode.id, actionIn(data), nil)
	if err != nil {
		return frameOf(err)
	}
	s.episode.steps++
	s.episode.done = stepped.Done
	return s.episode.show(stepped)
}

func (s *openEnvSession) state() frame {
	if s.episode == nil {
		return frame{"state", stateData{}}
	}
	return frame{"state", stateData{EpisodeID: &s.episode.id, StepCount: s.episode.steps}}
}

// show has a reward only at the last step, since clients sum the rewards of all.
func (e *openEnvEpisode) show(r rollout.Reply) frame {
	shown := observationData{
		Observation: *r.Observation, Done: r.Done, Reward: r.TerminalReward,
		Metadata: observationMetadata{
			EpisodeID: e.id, TaskID: e.taskID, Truncated: r.Truncated, InvalidAction: r.InvalidAction, Verdict: r.Verdict,
			Verifiers: r.Verifiers, Screenshot: r.Observation.Screenshot,
		},
	}
	shown.Observation.Screenshot = nil
	if e.options.Elements != nil && !*e.options.Elements {
		shown.Observation.Elements = nil
	}
	switch e.options.Reward {
	case "score":
		shown.Reward = r.Score
	case "progress":
		shown.Reward = r.Progress
	}
	return frame{"observation", shown}
}
