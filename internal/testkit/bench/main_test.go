//go:build interop

package bench

import (
	"testing"

	"github.com/cartproof/cartproof/internal/env"
)

// TestMain collects garbage as the cartproof command does.
func TestMain(m *testing.M) {
	env.TuneGC()
	m.Run()
}
