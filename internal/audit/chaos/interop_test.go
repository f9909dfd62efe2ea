//go:build interop

package chaos_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/internal/audit/chaos"
)

func TestInteropChaosThroughRealADBServers(t *testing.T) {
	report := play(t, chaos.Options{Episodes: 130, Phones: 4, ADB: true, Selection: api.Selection{Seed: 2}})
	requireSound(t, report)
	restarts := report.Rows[slices.IndexFunc(report.Rows, func(row chaos.Row) bool { return row.Failure == "adb-restart" })]
	assert.Positive(t, restarts.Episodes)
	assert.Positive(t, report.Rewards["1"])
}
