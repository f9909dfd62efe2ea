package audit_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/tasks"
	"github.com/cartproof/cartproof/internal/audit/agents"
	"github.com/cartproof/cartproof/internal/env"
)

func TestRoutesTakeNoMoreTurnsInMobileUse(t *testing.T) {
	kinds := len(tasks.Kinds())
	report, text := run(t, newAudit(t, env.Options{Sim: 2}, api.Selection{Seed: 7, N: kinds}, agents.MobileUse, "mobile-use-typo"))
	require.NoError(t, report.Err(), text)
	assert.Equal(t, 2*kinds, report.Total.Positive)
}
