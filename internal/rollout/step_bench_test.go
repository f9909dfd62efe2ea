package rollout_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/rollout"
)

// BenchmarkStep times the steps of whole checkouts: act, settle, tree, database,
// crash log, verdict and record. The phone and the store share the process, so
// their work and their allocations are counted too.
func BenchmarkStep(b *testing.B) {
	s := newStage(b, env.Options{})
	b.ReportAllocs()
	for b.Loop() {
		if s.episode.Ended() {
			b.StopTimer()
			s.reset(rollout.Request{})
			b.StartTimer()
		}
		require.NoError(b, s.advance())
	}
}

func BenchmarkReset(b *testing.B) {
	s := newStage(b, env.Options{})
	b.ReportAllocs()
	for b.Loop() {
		b.StopTimer()
		s.step(complete)
		b.StartTimer()
		s.reset(rollout.Request{})
	}
}
