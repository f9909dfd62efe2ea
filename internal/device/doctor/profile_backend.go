package doctor

import (
	"cmp"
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

	"github.com/cartproof/cartproof/internal/device"

	"github.com/cartproof/cartproof/adb"
	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/api/apidoc"
	"github.com/cartproof/cartproof/hybrid"
	"github.com/cartproof/cartproof/internal/rollout/profile"
	"github.com/cartproof/cartproof/internal/rollout/settle"
)

const fixCall = "docs/backend-api.json specifies the call, and examples/own-app/backend.py shows it"

// ProfileChecks try a profile: every call of its backend, every query of its database,
// and both witnesses' rows side by side.
type ProfileChecks struct {
	Profile *profile.Profile
	Backend *api.Client
	// TaskID is the task to try; the default is the backend's first.
	TaskID string
	// Reset lets the app be cleared and started in a session, as for an episode.
	Reset bool
	// BuiltinAPK is installed by that reset, as in device.Options.
	BuiltinAPK []byte

	bridge device.Options
	// The rest is what one check learns for the next.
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

// UseApp checks the app that a profile names.
func (o *Options) UseApp(p *profile.Profile) {
	o.Package, o.InstalledByRun = p.App.Package, p.App.APK != ""
	if o.Database == "" && p.Database != nil {
		o.Database = p.Database.Name
	}
}

// UseProfile checks a profile's app, and adds the checks of the profile itself.
func (o *Options) UseProfile(c ProfileChecks) {
	o.UseApp(c.Profile)
	c.bridge = device.Options{BuiltinAPK: c.BuiltinAPK, Driver: o.Driver, ServerJar: o.ServerJar, UIAutomator2Jar: o.UIAutomator2Jar}
	o.More = slices.Concat(o.More, c.backendChecks(), c.deviceChecks())
	if c.Profile.Database == nil {
		o.Omit = append(o.Omit, "database", "run-as")
	} else if c.Reset {
		o.Omit = append(o.Omit, "database") // The app makes it during the reset.
	}
}

// backendChecks make every call, in a session of their own. They need no device.
func (c *ProfileChecks) backendChecks() []Check {
	c.spec = apidoc.New()
	return []Check{
		c.calls("tasks", "", c.checkTasks), c.calls("key", "tasks", c.checkKey), c.calls("open", "tasks", c.checkOpen),
		c.calls("verify", "open", c.checkVerify), c.calls("turns", "verify", c.checkTurns), c.calls("close", "open", c.checkClose),
		{Name: "fields", Needs: []string{"tasks"}, Run: c.checkFields},
	}
}

func (c *ProfileChecks) calls(name, needs string, try func(context.Context) (string, error)) Check {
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
func twice[Reply any](ctx context.Context, c *ProfileChecks, method, path string, body any, same func(Reply) any) (Reply, error) {
	var replies [2]Reply
	var texts [2][]byte
	for i, call := range []string{method + " " + path, "a repeat of " + method + " " + path} {
		raw, err := c.Backend.Raw(ctx, method, path, body)
		var unknown []string
		if err == nil {
			unknown, err = apidoc.Check[Reply](c.spec, raw)
		}
		if err == nil {
			err = json.Unmarshal(raw, &replies[i])
		}
		if err != nil {
			return replies[0], fmt.Errorf("%s: %w", call, err)
		}
		c.unknown = append(c.unknown, unknown...)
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

func (c *ProfileChecks) checkTasks(ctx context.Context) (string, error) {
	list, err := twice(ctx, c, http.MethodGet, "/api/tasks?seed=0&offset=0&n=1", nil, whole[api.TaskList])
	if err != nil {
		return "", err
	}
	if len(list.Tasks) != 1 || list.Total < 1 {
		return "", fmt.Errorf("asked for 1 task, it gave %d of a total of %d", len(list.Tasks), list.Total)
	}
	again, err := c.Backend.Tasks(ctx, api.Selection{Offset: list.Total, N: 1})
	if err != nil || len(again.Tasks) != 1 {
		return "", errors.Join(errors.New("past its end, the list must start again"), err)
	}
	c.TaskID = cmp.Or(c.TaskID, list.Tasks[0].ID)
	return fmt.Sprintf("%d tasks; trying %.60q", list.Total, c.TaskID), nil
}

func (c *ProfileChecks) checkKey(ctx context.Context) (string, error) {
	_, err := c.Backend.WithKey(rand.Text()).Verify(ctx, rand.Text())
	if status := statusOf(err); status != http.StatusUnauthorized && status != http.StatusForbidden {
		return "", errors.New("GET /api/verify with a wrong key did not get 401, so an agent's phone could read the answers")
	}
	return "a wrong key is refused", nil
}

func (c *ProfileChecks) checkOpen(ctx context.Context) (_ string, err error) {
	if _, err := c.Backend.Open(ctx, api.OpenRequest{SID: newSID(), TaskID: "no-such-task"}); err == nil {
		return "", errors.New("it opened a session of a task that does not exist")
	}
	request := api.OpenRequest{SID: newSID(), TaskID: c.TaskID}
	if c.session, err = twice(ctx, c, http.MethodPost, "/api/sessions", request, whole[api.Session]); err != nil {
		return "", err
	}
	c.session.SID = cmp.Or(c.session.SID, request.SID)
	app := c.Profile.App
	switch {
	case c.session.Token == "" && slices.ContainsFunc(slices.Collect(maps.Values(app.Extras)), func(v string) bool { return strings.Contains(v, "{token}") }):
		return "", errors.New("the session has no token, which app.extras hands over")
	case c.session.Storefront == "" && app.ReversePort != 0:
		return "", errors.New("the session has no storefront, which app.reverse_port leads to")
	}
	return fmt.Sprintf("judged by %.60q, in %d turns", c.session.Task.PrimaryVerifier(), c.session.Task.MaxTurns), nil
}

func newSID() string { return "doctor-" + strings.ToLower(rand.Text()) }

func (c *ProfileChecks) sessionPath() string { return "/api/sessions/" + url.PathEscape(c.session.SID) }

// readState returns the backend state and the status of its primary verifier.
func (c *ProfileChecks) readState(ctx context.Context) (api.BackendState, hybrid.Status, error) {
	state, err := twice(ctx, c, http.MethodGet, "/api/verify/"+url.PathEscape(c.session.SID), nil, func(t api.BackendState) any {
		return []any{t.Revision, t.Verifiers, settle.AccountOf(t).Canonical()}
	})
	if err != nil {
		return state, "", err
	}
	situation := hybrid.Situation{Primary: c.session.Task.PrimaryVerifier()}
	if _, err := hybrid.Gate(append(slices.Clone(state.Verifiers), hybrid.CheckCrashes(nil)), situation); err != nil {
		return state, "", err
	}
	row, _ := hybrid.Find(state.Verifiers, situation.Primary)
	return state, row.Status, nil
}

func (c *ProfileChecks) checkVerify(ctx context.Context) (_ string, err error) {
	var status hybrid.Status
	if c.start, status, err = c.readState(ctx); err != nil {
		return "", err
	}
	if status != hybrid.InProgress {
		return "", fmt.Errorf("the primary verifier is %s before the first turn, not %s", status, hybrid.InProgress)
	}
	if _, err := c.Backend.StateReader(newSID())(ctx); err == nil {
		return "", errors.New("it returned the state of a session that was never opened")
	}
	names := slices.Sorted(maps.Keys(c.start.Mirror))
	if database := c.Profile.Database; database != nil {
		queried := slices.DeleteFunc(slices.Sorted(maps.Keys(database.Mirrors)), func(name string) bool {
			return database.Mirrors[name].Optional && !slices.Contains(names, name)
		})
		if !slices.Equal(names, queried) {
			return "", fmt.Errorf("the backend mirrors %.60q, but database.mirrors has %q", names, queried)
		}
	}
	return fmt.Sprintf("%s, and mirrors %.60q", status, names), nil
}

// checkTurns plays an agent that does nothing, and then claims success.
func (c *ProfileChecks) checkTurns(ctx context.Context) (string, error) {
	var status hybrid.Status
	kinds := []api.TurnKind{api.TurnDevice, api.TurnWait, api.TurnInvalid, api.TurnConfirm}
	if c.session.TakesQuestions {
		kinds = append(kinds, api.TurnAsk)
	}
	for i, kind := range append(kinds, api.TurnComplete) {
		_, err := twice(ctx, c, http.MethodPost, c.sessionPath()+"/turns", api.Turn{Number: i + 1, Kind: kind}, whole[api.TurnReply])
		if err == nil {
			_, status, err = c.readState(ctx)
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

func (c *ProfileChecks) checkClose(ctx context.Context) (string, error) {
	closed, err := twice(ctx, c, http.MethodDelete, c.sessionPath(), nil, func(api.Closed) any { return nil })
	return fmt.Sprintf("%d bytes of evidence", len(closed.Evidence)), err
}

func (c *ProfileChecks) checkFields(context.Context, *adb.Device) Finding {
	if slices.Sort(c.unknown); len(c.unknown) > 0 {
		return Finding{Status: Warn, Detail: strings.Join(slices.Compact(c.unknown), "; "), Fix: "these are ignored; see that none is misspelt"}
	}
	return found("the replies have no unknown field")
}
