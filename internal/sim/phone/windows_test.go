package phone_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/internal/sim/app"
	"github.com/cartproof/cartproof/internal/sim/phone"
)

// busy is an app that works until it is told to stop.
type busy struct {
	app.Process
	sys   app.System
	done  bool
	asked chan struct{}
}

func (b *busy) Manifest() app.Manifest         { return app.Manifest{Package: "busy"} }
func (b *busy) Resume(map[string]string) error { return nil }
func (b *busy) Kill()                          {}

func (b *busy) Start(_ context.Context, sys app.System) (app.Process, error) {
	b.sys = sys
	return b, nil
}

func (b *busy) Working() bool {
	select {
	case b.asked <- struct{}{}:
	default:
	}
	return !b.done
}

func TestAwaitIdleEndsWithTheWorkOrAtItsLimit(t *testing.T) {
	worker := &busy{asked: make(chan struct{}, 1)}
	p, err := phone.Boot(phone.Config{Apps: []app.App{worker}})
	require.NoError(t, err)
	defer p.Close()
	p.Open("busy")

	start := time.Now()
	p.AwaitIdle(t.Context(), 5*time.Millisecond)
	assert.GreaterOrEqual(t, time.Since(start), 5*time.Millisecond)

	<-worker.asked
	go func() {
		<-worker.asked
		worker.sys.Post(func() { worker.done = true })
	}()
	p.AwaitIdle(t.Context(), time.Hour)
	assert.True(t, worker.done)
}
