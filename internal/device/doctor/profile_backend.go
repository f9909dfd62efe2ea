package doctor

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/cartproof/cartproof/adb"
	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/api/apidoc"
	"github.com/cartproof/cartproof/hybrid"
	"github.com/cartproof/cartproof/internal/rollout/profile"
	"github.com/cartproof/cartproof/internal/rollout/settle"
)

const fixCall = "docs/backend-api.json specifies the call, and examples/own-app/backend.py shows it"

// Examination holds what one check learns for the next.
type Examination struct {
	Profile *profile.Profile
	Backend *api.Client
	// TaskID is the task to try; the default is the backend's first.
	TaskID string
	// Reset lets the app be cleared and started in a session, as for an episode.
	Reset bool
	// BuiltinAPK and UIAutomator2Jar are for that, as in bridge.Options.
	BuiltinAPK      []byte
	UIAutomator2Jar string

	spec    *apidoc.Spec
	session api.Session
	start   api.BackendState
	// unknown are the fields of replies that the API does not have.
	unknown []string
	// witnesses are those of a reset, if one was made.
	witnesses *hybrid.Witnesses
	// present is what the device holds without one.
	present hybrid.Account
}

// BackendChecks make every call, in a session of their own. They need no device.
func (e *Examination) BackendChecks() []Check {
	e.spec = apidoc.New()
	return []Check{
		e.calls("tasks", "", e.checkTasks), e.calls("key", "tasks", e.checkKey), e.calls("open", "tasks", e.checkOpen),
		e.calls("verify", "open", e.checkVerify), e.calls("turns", "verify", e.checkTurns), e.calls("close", "open", e.checkClose),
		{Name: "fields", Needs: []string{"tasks"}, Run: e.checkFields},
	}
}

func (e *Examination) calls(name, needs string, try func(context.Context) (string, error)) Check {
	return Check{Name: name, Needs: strings.Fields(needs), Run: func(ctx context.Context, _ *adb.Device) Finding {
		detail, err := try(ctx)
		if err == nil {
			return Finding{Status: OK, Detail: detail}
		}
		fix := fixCall
		if _, unreachable := errors.AsType[*url.Error](err); unreachable {
			fix = "start the backend, or correct backend.url"
		} else if statusOf(err) == http.StatusUnauthorized {
			fix = "name the variable that holds the backend's key as backend.key_env, and set it"
		}
		return Finding{Status: Fail, Detail: err.Error(), Fix: fix}
	}}
}

// twice makes a call, checks its reply against the document, and makes it again,
// since any call may be repeated. What same returns must not differ.
func twice[Reply any](ctx context.Context, e *Examination, method, path string, body any, same func(Reply) any) (Reply, error) {
	var replies [2]Reply
	var texts [2][]byte
	for i, call := range []string{method + " " + path, "a repeat of " + method + " " + path} {
		raw, err := e.Backend.Raw(ctx, method, path, body)
		var unknown []string
		if err == nil {
			unknown, err = apidoc.Check[Reply](e.spec, raw)
		}
		if err == nil {
			err = json.Unmarshal(raw, &replies[i])
		}
		if err != nil {
			return replies[0], fmt.Errorf("%s: %w", call, err)
		}
		e.unknown = append(e.unknown, unknown...)
		texts[i], _ = json.Marshal(same(replies[i])) // It came from JSON.
	}
	if !slices.Equal(texts[0], texts[1]) {
		return replies[0], fmt.Errorf("a repeat of %s %s gave another reply", method, path)
	}
	return replies[0], nil
}

func whole[Reply any](reply Reply) any { return reply }

func statusOf(err error) int {
	if refusal, ok := errors.AsType[*api.StatusError](err); ok {
		return refusal.Status
	}
	return 0
}

func (e *Examination) checkTasks(ctx context.Context) (string, error) {
	list, err := twice(ctx, e, http.MethodGet, "/api/tasks?seed=0&offset=0&n=1", nil, whole[api.TaskList])
	if err != nil {
		return "", err
	}
	if len(list.Tasks) != 1 || list.Total < 1 {
		return "", fmt.Errorf("asked for 1 task, it gave %d of a total of %d", len(list.Tasks), list.Total)
	}
	again, err := e.Backend.Tasks(ctx, api.Selection{Offset: list.Total, N: 1})
	if err != nil || len(again.Tasks) != 1 {
		return "", errors.Join(errors.New("past its end, the list must start again"), err)
	}
	if e.TaskID == "" {
		e.TaskID = list.Tasks[0].ID
	}
	return fmt.Sprintf("%d tasks; trying %.60q", list.Total, e.TaskID), nil
}

func (e *Examination) checkKey(ctx context.Context) (string, error) {
	_, err := e.Backend.WithKey(rand.Text()).Verify(ctx, rand.Text())
	if status := statusOf(err); status != http.StatusUnauthorized && status != http.StatusForbidden {
		return "", errors.New("GET /api/verify with a wrong key did not get 401, so an agent's phone could read the answers")
	}
	return "a wrong key is refused", nil
}

func (e *Examination) checkOpen(ctx context.Context) (_ string, err error) {
	if _, err := e.Backend.Open(ctx, api.OpenRequest{SID: newSID(), TaskID: "no-such-task"}); err == nil {
		return "", errors.New("it opened a session of a task that does not exist")
	}
	request := api.OpenRequest{SID: newSID(), TaskID: e.TaskID}
	if e.session, err = twice(ctx, e, http.MethodPost, "/api/sessions", request, whole[api.Session]); err != nil {
		return "", err
	}
	if e.session.SID == "" {
		e.session.SID = request.SID
	}
	app := e.Profile.App
	switch {
	case e.session.Token == "" && slices.ContainsFunc(slices.Collect(maps.Values(app.Extras)), func(v string) bool { return strings.Contains(v, "{token}") }):
		return "", errors.New("the session has no token, which app.extras hands over")
	case e.session.Storefront == "" && app.ReversePort != 0:
		return "", errors.New("the session has no storefront, which app.reverse_port leads to")
	}
	return fmt.Sprintf("judged by %.60q, in %d turns", e.session.Task.PrimaryVerifier(), e.session.Task.MaxTurns), nil
}

func newSID() string { return "doctor-" + strings.ToLower(rand.Text()) }

func (e *Examination) sessionPath() string { return "/api/sessions/" + url.PathEscape(e.session.SID) }

// testify returns the testimony and the status of its primary verifier.
func (e *Examination) testify(ctx context.Context) (api.BackendState, hybrid.Status, error) {
	state, err := twice(ctx, e, http.MethodGet, "/api/verify/"+url.PathEscape(e.session.SID), nil, func(t api.BackendState) any {
		return []any{t.Revision, t.Verifiers, settle.AccountOf(t).Canonical()}
	})
	if err != nil {
		return state, "", err
	}
	situation := hybrid.Situation{Primary: e.session.Task.PrimaryVerifier()}
	if _, err := hybrid.Gate(append(slices.Clone(state.Verifiers), hybrid.CheckCrashes(nil)), situation); err != nil {
		return state, "", err
	}
	row, _ := hybrid.Find(state.Verifiers, situation.Primary)
	return state, row.Status, nil
}

func (e *Examination) checkVerify(ctx context.Context) (_ string, err error) {
	var status hybrid.Status
	if e.start, status, err = e.testify(ctx); err != nil {
		return "", err
	}
	if status != hybrid.InProgress {
		return "", fmt.Errorf("the primary verifier is %s before the first turn, not %s", status, hybrid.InProgress)
	}
	if _, err := e.Backend.StateReader(newSID())(ctx); err == nil {
		return "", errors.New("it testified of a session that was never opened")
	}
	names := slices.Sorted(maps.Keys(e.start.Mirror))
	if database := e.Profile.Database; database != nil {
		if queried := slices.Sorted(maps.Keys(database.Mirrors)); !slices.Equal(names, queried) {
			return "", fmt.Errorf("the backend mirrors %.60q, but database.mirrors has %q", names, queried)
		}
	}
	return fmt.Sprintf("%s, and mirrors %.60q", status, names), nil
}

// checkTurns plays an agent that does nothing, and then claims success.
func (e *Examination) checkTurns(ctx context.Context) (string, error) {
	var status hybrid.Status
	for i, kind := range []api.TurnKind{api.TurnDevice, api.TurnWait, api.TurnInvalid, api.TurnConfirm, api.TurnComplete} {
		_, err := twice(ctx, e, http.MethodPost, e.sessionPath()+"/turns", api.Turn{Number: i + 1, Kind: kind}, whole[api.TurnReply])
		if err == nil {
			_, status, err = e.testify(ctx)
		}
		if err != nil {
			return "", fmt.Errorf("in a turn of kind %s, %w", kind, err)
		}
	}
	if status == hybrid.Pass {
		return "", errors.New("the primary verifier passes an agent that changed nothing and gave no answer")
	}
	return fmt.Sprintf("a claim of success with nothing done is %s", status), nil
}

func (e *Examination) checkClose(ctx context.Context) (string, error) {
	closed, err := twice(ctx, e, http.MethodDelete, e.sessionPath(), nil, func(api.Closed) any { return nil })
	return fmt.Sprintf("%d bytes of evidence", len(closed.Evidence)), err
}

func (e *Examination) checkFields(context.Context, *adb.Device) Finding {
	if slices.Sort(e.unknown); len(e.unknown) > 0 {
		return Finding{Status: Warn, Detail: strings.Join(slices.Compact(e.unknown), "; "), Fix: "these are ignored; see that none is misspelt"}
	}
	return Finding{Status: OK, Detail: "the replies have no unknown field"}
}
