//go:build interop

package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestInteropRunAndAuditInABrowser(t *testing.T) {
	run := func(args ...string) finished { return runToEnd(t, cartproofCommand(t, args...)) }
	played := run("run", "--browser", "1", "--tier", "t1", "-n", "2", "--json")
	require.Zero(t, played.code, played.stderr)
	assert.Regexp(t, `^(.*"terminal_reward":1,.*"device_db":"not_evaluated".*\n){2}$`, played.stdout, "no simulated phone takes an episode")

	audited := run("audit", "--browser", "1", "--tier", "t1", "-n", "1", "--agent", "stall,call-storefront")
	assert.Zero(t, audited.code, audited.stderr)
	assert.Contains(t, audited.stdout, "call-storefront")

	// Its token is one that no policy has, and with one witness it would be paid.
	assert.Contains(t, run("run", "--browser", "1", "-n", "1", "--agent", "call-storefront").stderr, "needs a phone")
	assert.Contains(t, run("run", "--chromium", "chromium").stderr, "add --browser N")
}
