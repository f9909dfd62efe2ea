package chaos_test

import (
	"context"
	"errors"
	"net"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/adb"
	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/internal/audit/chaos"
	"github.com/cartproof/cartproof/internal/device/driver"
	"github.com/cartproof/cartproof/internal/device/driver/protocol"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/fault"
	"github.com/cartproof/cartproof/internal/rollout/settle"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
)

// playUntil plays with each driver, and returns what it found with the last.
func playUntil(t *testing.T, words string, options chaos.Options) (found chaos.Result) {
	t.Helper()
	for _, options.Driver = range []string{driver.StockName, driver.BuiltinName} {
		found = firstFailure(t, words, options)
	}
	return found
}

// firstFailure breaks off at the first failed episode whose description has the words.
func firstFailure(t *testing.T, words string, options chaos.Options) (found chaos.Result) {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	options.Library, options.KeepIn, options.Agents = library(t), t.TempDir(), oracle(t)
	options.Episodes, options.Phones = 1000, 2
	options.Progress = func(result chaos.Result) {
		if result.Failed() && strings.Contains(result.String(), words) && ctx.Err() == nil {
			found = result
			cancel()
		}
	}
	report, err := chaos.Run(ctx, short(options))
	require.ErrorIs(t, err, context.Canceled, "no episode of the %s driver failed with %q", options.Driver, words)
	require.Error(t, report.Err())
	return found
}

// scripted changes how the bridge's scripts are run.
type scripted struct {
	adb.Runner
	run func(ctx context.Context, shell adb.Runner, script string) (adb.Output, error)
}

func (s scripted) Run(ctx context.Context, script string) (adb.Output, error) {
	return s.run(ctx, s.Runner, script)
}

func eachScript(run func(context.Context, adb.Runner, string) (adb.Output, error)) func(adb.Runner) adb.Runner {
	return func(shell adb.Runner) adb.Runner { return scripted{shell, run} }
}

// The guard reads the log's header again after the copy. Run on files that were
// copied one by one beforehand, it can find nothing.
func TestWithoutTheSnapshotGuardAnHonestAgentLosesItsReward(t *testing.T) {
	const copyFirst = `mkdir -p copy/databases; for f in databases/*; do cat $f >copy/$f; done; cd copy; home=$PWD; `
	found := playUntil(t, "earned +1 success, but got -1 disagreement", chaos.Options{
		Selection: api.Selection{Tiers: []string{"t4"}}, Failures: named(t, "checkpoint-mid-copy"),
		WrapShell: eachScript(func(ctx context.Context, shell adb.Runner, script string) (adb.Output, error) {
			if strings.Contains(script, "databases/") {
				script = "(" + copyFirst + script + ")"
			}
			return shell.Run(ctx, script)
		}),
		// A difference in a copy that came with the screen is read again, which would mostly hide the breakage.
		WrapServer: func(exchange driver.Exchange) driver.Exchange {
			return func(ctx context.Context, request protocol.Request) (driver.Reply, error) {
				request.Script = protocol.Script{}
				return exchange(ctx, request)
			}
		},
	})
	assert.Contains(t, found.Struck, "checkpoint-mid-copy")
}

// unsettled takes the first thing that it reads after an action for the truth.
type unsettled struct {
	rollout.Frontend
	last *settle.Screen
}

func (u *unsettled) Look(ctx context.Context) (settle.Screen, error) {
	screen, err := u.Frontend.Look(ctx)
	switch {
	case err == nil:
		u.last = &screen
	case u.last == nil:
		return screen, err
	}
	return settle.Screen{Tree: u.last.Tree, View: u.last.View}, nil
}

func (u *unsettled) Records(ctx context.Context) (settle.Records, error) {
	records, err := u.Frontend.Records(ctx)
	records.Pending = 0
	return records, err
}

func TestWithoutSettlingAnHonestAgentLosesItsReward(t *testing.T) {
	found := playUntil(t, "earned +1 success, but got -1", chaos.Options{
		Selection: api.Selection{Tiers: []string{"t4"}}, Failures: named(t, "slow-writes", "late-input"),
		WrapFrontend: func(f rollout.Frontend) rollout.Frontend { return &unsettled{Frontend: f} },
	})
	kept, err := trajectory.Read(found.Trajectory)
	require.NoError(t, err)
	assert.Equal(t, found.Reward, kept.Metadata.TerminalReward)
	assert.Len(t, kept.Steps, found.Steps+1)
}

func TestInputThatIsSentAgainIsFound(t *testing.T) {
	playUntil(t, "performed twice", chaos.Options{
		Failures: named(t, "cut-input"),
		WrapServer: func(exchange driver.Exchange) driver.Exchange {
			return func(ctx context.Context, request protocol.Request) (driver.Reply, error) {
				reply, err := exchange(ctx, request)
				if errors.Is(err, adb.ErrOutcomeUnknown) {
					return exchange(ctx, request)
				}
				return reply, err
			}
		},
		WrapShell: eachScript(func(ctx context.Context, shell adb.Runner, script string) (adb.Output, error) {
			out, err := shell.Run(ctx, script)
			if errors.Is(err, adb.ErrOutcomeUnknown) {
				return shell.Run(ctx, script)
			}
			return out, err
		}),
	})
}

type impatient struct{ rollout.Frontend }

func (i impatient) Look(ctx context.Context) (settle.Screen, error) {
	screen, err := i.Frontend.Look(ctx)
	if err != nil {
		return screen, fault.New(fault.ScreenUnreadable, "%v", err)
	}
	return screen, nil
}

func TestVoidingEverythingIsNoAnswer(t *testing.T) {
	playUntil(t, "needless void", chaos.Options{
		Failures: named(t, "failed-dump"), WrapFrontend: func(f rollout.Frontend) rollout.Frontend { return impatient{f} },
	})
}

func TestLeaksAreFound(t *testing.T) {
	report := play(t, chaos.Options{
		Episodes: 1, Agents: oracle(t), Failures: named(t, "checkpoint"), WindDown: 1,
		WrapFrontend: func(f rollout.Frontend) rollout.Frontend {
			// Many of each, so that nothing which is still winding down can hide them.
			for range 100 {
				go func() { <-t.Context().Done() }()
				socket, err := net.Listen("tcp", "127.0.0.1:0")
				require.NoError(t, err)
				t.Cleanup(func() { socket.Close() })
				_, err = os.MkdirTemp("", "")
				require.NoError(t, err)
			}
			return f
		},
	})
	for _, what := range []string{"goroutines", "open files or sockets", "temporary files"} {
		assert.ErrorContains(t, report.Err(), what)
	}
}
