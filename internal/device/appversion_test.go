package device

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/cartproof/cartproof/internal/testkit/drivertest"
)

func TestAnOlderAppThatTheProfileDoesNotReplaceIsRefused(t *testing.T) {
	f := newFixture(t)
	f.options.OldestVersions = map[string]int{drivertest.Package: 1}
	assert.ErrorContains(t, f.reset(), "is at version 0 on this device, and this release needs 1")
	f.options.OldestVersions[drivertest.Package] = 0
	assert.NoError(t, f.reset())
}
