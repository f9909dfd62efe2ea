package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestChaosCommandKeepsWhatBearsOnTheDraw(t *testing.T) {
	cmd := newAuditCommand()
	require.NoError(t, cmd.ParseFlags([]string{"--chaos", "--seed=-7", "-n", "900", "--sim", "3", "--fault", "crash,anr", "--tasks", "my tasks.jsonl"}))
	assert.Equal(t, "audit --chaos --fault crash,anr --seed -7 --tasks 'my tasks.jsonl' --episode 42", chaosCommand(cmd, 42))
}

func TestChaosRefusesWhatItCannotDo(t *testing.T) {
	for words, args := range map[string][]string{
		"--episode needs --chaos":  {"--episode", "3"},
		"leave out --device":       {"--chaos", "--device", "all"},
		"counts from 1":            {"--chaos", "--episode", "0"},
		"there is no fault":        {"--chaos", "--fault", "gremlins"},
		"add --adb":                {"--chaos", "--fault", "adb-restart"},
		"leave out --agent":        {"--chaos", "--grocer", "--agent", "oracle"},
		"leave out --driver stock": {"--chaos", "--grocer", "--driver", "stock"},
		"cannot be negative":       {"--chaos", "-n", "-1"},
	} {
		cmd := newAuditCommand()
		cmd.SilenceErrors, cmd.SilenceUsage = true, true
		cmd.SetArgs(args)
		assert.ErrorContains(t, cmd.ExecuteContext(t.Context()), words)
	}
}
