package doctor_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/cartproof/cartproof/android"
	"github.com/cartproof/cartproof/internal/device/doctor"
	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/rollout/profile"
	"github.com/cartproof/cartproof/internal/testkit/envtest"
)

// runChecks returns each check's whole finding as a line, by the check's name.
func runChecks(t *testing.T, r *env.Env, p *profile.Profile, reset bool) map[string]string {
	t.Helper()
	options := doctor.Options{Device: r.Phones()[0].Device, Omit: []string{"database", "tree", "log", "tunnel"}}
	options.UseProfile(doctor.ProfileChecks{Profile: p, Backend: r.Clients[0], Reset: reset, BuiltinAPK: android.APK()})
	findings := map[string]string{}
	_ = doctor.Run(t.Context(), options, func(result doctor.Result) {
		findings[result.Check] = fmt.Sprint(result.Status, ": ", result.Detail, "\n", strings.Join(result.Lines, "\n"))
	})
	return findings
}

func TestTheStoreMeetsItsOwnDocumentAndAProfilesErrorsAreNamed(t *testing.T) {
	r := envtest.Start(t, env.Options{})
	assert.Contains(t, runChecks(t, r, profile.Default(), false)["queries"], "warn: ")
	findings := runChecks(t, r, profile.Default(), true)
	for name, finding := range findings {
		assert.Regexp(t, "^ok: ", finding, name)
	}
	assert.Regexp(t, `checkout \(equal\): 1 and 1\n  \{.* = \{`, findings["rows"])

	p := profile.Default()
	p.Database.IdentityHash, p.Database.Revision = strings.Repeat("0", 32), "SELECT 'x'"
	p.Database.Mirrors["orders"] = profile.Mirror{Query: "SELECT * FROM ordrs"}
	assert.Regexp(t, `(?s)^fail: .*identity_hash.*orders.query.*ordrs.*revision`, runChecks(t, r, p, false)["queries"])

	p = profile.Default()
	p.Database.Mirrors["checkout"] = profile.Mirror{Query: "SELECT 1 AS other"}
	assert.Regexp(t, `(?s)^fail: .*the query gives \["other"\].* > \{"other":1\}.* <`, runChecks(t, r, p, false)["rows"])

	p.Database.Mirrors["checkout"] = profile.Mirror{Query: "SELECT * FROM checkout WHERE 0"}
	assert.Contains(t, runChecks(t, r, p, true)["rows"], "fail: device and backend differ in checkout")

	delete(p.Database.Mirrors, "checkout")
	assert.Contains(t, runChecks(t, r, p, false)["verify"], "fail: the backend mirrors")
}

func TestABackendsErrorsAreNamed(t *testing.T) {
	type defect struct{ old, wrong, check, want string }
	var current atomic.Pointer[defect]
	var replies atomic.Int64
	r := envtest.Start(t, env.Options{WrapBackend: func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			reply, m := httptest.NewRecorder(), current.Load()
			if next.ServeHTTP(reply, r); reply.Code != http.StatusUnauthorized || m.check != "key" {
				w.WriteHeader(reply.Code)
			}
			wrong := strings.ReplaceAll(m.wrong, "COUNT", fmt.Sprint(replies.Add(1)))
			_, _ = w.Write([]byte(strings.Replace(reply.Body.String(), m.old, wrong, 1)))
		})
	}})
	for _, m := range []defect{
		{"", "", "key", "did not get 401"},
		{`"total"`, `"count"`, "tasks", "total"},
		{`"token":"`, `"token":"COUNT`, "open", "a repeat of POST /api/sessions gave another reply"},
		{`"token"`, `"tokn"`, "open", "no token"},
		{`"IN_PROGRESS"`, `"FAIL"`, "verify", "FAIL before the first turn"},
		{`"verifiers":[{`, `"verifiers":[{"verifier_id":"NO_CRASH","status":"PASS"},{`, "verify", "2 rows"},
		{`"status":"FAIL"`, `"status":"PASS"`, "turns", "passes an agent that changed nothing"},
		{`"operations"`, `"operation"`, "fields", "body.operation"},
	} {
		current.Store(&m)
		assert.Contains(t, runChecks(t, r, profile.Default(), false)[m.check], m.want)
	}
}
