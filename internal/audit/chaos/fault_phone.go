package chaos

import (
	"math/rand/v2"
	"time"

	"github.com/cartproof/cartproof/backend/wire"
	"github.com/cartproof/cartproof/internal/sim"
	"github.com/cartproof/cartproof/internal/sim/adbd"
	"github.com/cartproof/cartproof/internal/sim/failures"
)

// longestLag is many times a calm step, so that a bridge which did not wait would be caught.
const longestLag = 50 * time.Millisecond

// lags last until the episode ends.
func lags() []Fault {
	return []Fault{
		{Name: "late-input", Class: Passing, Summary: "input lands long after its command has returned", aim: anInput,
			strike: func(s *storm, dice *rand.Rand) func() bool {
				s.delays.Input = upTo(longestLag, dice)
				s.phone.SetDelays(s.delays)
				return rises(func() int { touches, keys := s.phone.Injected(); return touches + keys })
			}},
		{Name: "slow-writes", Class: Passing, Summary: "the app's database lags behind the store", aim: aRequest,
			strike: func(s *storm, dice *rand.Rand) func() bool {
				s.delays.Write = upTo(longestLag, dice)
				s.phone.SetDelays(s.delays)
				return rises(func() int { return s.requests })
			}},
		{Name: "slow-link", Class: Passing, Summary: "each round trip to the phone is slow",
			strike: func(s *storm, dice *rand.Rand) func() bool {
				s.phone.Transport().SetLatency(upTo(longestLag/5, dice))
				return rises(func() int { return s.scripts })
			}},
		{Name: "split-packets", Class: Passing, Summary: "the phone's replies come in small pieces",
			strike: func(s *storm, dice *rand.Rand) func() bool {
				s.phone.Transport().SetSplitWrites(500 + dice.IntN(4000))
				return rises(func() int { return s.scripts })
			}},
	}
}

// spoil switches on one of the phone's own faults, for up to so many times.
func spoil(most int, kinds ...failures.Kind) func(*storm, *rand.Rand) func() bool {
	return func(s *storm, dice *rand.Rand) func() bool {
		kind, times := pick(dice, kinds...), most
		if most != failures.Always {
			times = 1 + dice.IntN(most)
		}
		struck := rises(func() int { return s.phone.Struck(kind) })
		s.phone.Inject(kind, times)
		if kind == failures.RunAsUnknown { // It is asked only when the database's shell is opened again.
			s.phone.Transport().CutNext(adbd.Cut{Match: wire.Database, Before: true})
		}
		return struck
	}
}

func readFaults() []Fault {
	dumps := []failures.Kind{
		failures.DumpNotIdle, failures.DumpNullRoot, failures.DumpCrash, failures.DumpTaken,
		failures.DumpKilled, failures.DumpUnwritten, failures.DumpErrorText, failures.IllegalLabel,
	}
	files := []failures.Kind{failures.UnreadableDatabase, failures.RunAsUnknown, failures.ShortRead}
	return []Fault{
		{Name: "failed-dump", Class: Passing, Summary: "up to 3 dumps fail, in one of 8 ways", strike: spoil(3, dumps...)},
		{Name: "stale-dump", Class: Passing, Summary: "up to 3 dumps give the screen before", strike: spoil(3, failures.DumpStale)},
		{Name: "failed-copy", Class: Passing, Summary: "up to 3 reads of the database are refused, or end early", strike: spoil(3, files...)},
		{Name: "failed-log", Class: Passing, Summary: "up to 2 reads of the crash log fail", strike: spoil(2, failures.UnreadableLog)},
		{Name: "checkpoint", Class: Passing, Summary: "the app's log is checkpointed, so that its next write restarts it",
			strike: func(s *storm, _ *rand.Rand) func() bool { return already(s.phone.Checkpoint(wire.Package) == nil) }},
		{Name: "checkpoint-mid-copy", Class: Passing, Summary: "the log is checkpointed and restarted under up to 3 reads of a file",
			strike: spoil(3, failures.CheckpointMidCopy)},
		{Name: "no-screen", Class: Grave, Summary: "every dump fails", lasting: true, strike: spoil(failures.Always, dumps...)},
		{Name: "no-database", Class: Grave, Summary: "every read of the database fails", lasting: true, strike: spoil(failures.Always, files...)},
	}
}

func (s *storm) cut(cut adbd.Cut) func() bool {
	struck := rises(s.phone.Transport().Severed)
	s.phone.Transport().CutNext(cut)
	return struck
}

func linkFaults() []Fault {
	return []Fault{
		{Name: "cut-read", Class: Passing, Summary: "a stream or the whole connection ends in the middle of a tree, a database or a log",
			strike: func(s *storm, dice *rand.Rand) func() bool {
				cut := pick(dice, adbd.Cut{Match: "uiautomator", After: 8000}, adbd.Cut{Match: wire.Database, After: 16000}, adbd.Cut{Match: "logcat", After: 60})
				cut.After, cut.Drop = dice.IntN(cut.After), dice.IntN(2) == 0
				return s.cut(cut)
			}},
		{Name: "cut-launch", Class: Passing, Summary: "the same, while the app is cleared or started", aim: theReset,
			strike: func(s *storm, dice *rand.Rand) func() bool {
				return s.cut(adbd.Cut{Match: pick(dice, "pm clear", "am start"), Before: dice.IntN(2) == 0, Drop: dice.IntN(2) == 0})
			}},
		{Name: "lost-tunnel", Class: Passing, Summary: "the app's way to the store goes, and nobody is told",
			strike: func(s *storm, _ *rand.Rand) func() bool {
				s.phone.Transport().DropReverses()
				return already(true)
			}},
		{Name: "cut-input", Class: Fatal, Summary: "a stream or the connection ends just before or after an input command runs", aim: anInput,
			strike: func(s *storm, dice *rand.Rand) func() bool {
				return s.cut(adbd.Cut{Match: "input ", Before: dice.IntN(2) == 0, Drop: dice.IntN(2) == 0})
			}},
		{Name: "lost-input", Class: Fatal, Summary: "an input command delivers nothing, and exits 0", aim: anInput, lasting: true,
			strike: spoil(1, failures.LostInput)},
		{Name: "dropped-link", Class: Grave, Summary: "the connection to the phone ends",
			strike: func(s *storm, _ *rand.Rand) func() bool {
				s.phone.Transport().DropConnections()
				return already(true)
			}},
		{Name: "offline", Class: Grave, Summary: "the phone is offline for a while",
			strike: func(s *storm, dice *rand.Rand) func() bool {
				s.phone.Transport().SetOffline(true)
				s.after(upTo(longestLag, dice), func() { s.phone.Transport().SetOffline(false) })
				return already(true)
			}},
		{Name: "phone-gone", Class: Grave, Summary: "the phone is offline until the episode has ended", lasting: true,
			strike: func(s *storm, _ *rand.Rand) func() bool {
				s.phone.Transport().SetOffline(true)
				return already(true)
			}},
		{Name: "restored", Class: Grave, Summary: "the phone comes back from a snapshot, with an older episode's data", endsProcess: true, lasting: true,
			strike: func(s *storm, _ *rand.Rand) func() bool { return already(s.phone.Restore(s.lane.snapshot) == nil) }},
		{Name: "adb-restart", Class: Grave, Summary: "the adb server is killed, and another started (only with --adb)", needsADB: true,
			strike: func(s *storm, _ *rand.Rand) func() bool {
				s.lane.relay.kill()
				s.running.Go(func() { s.lane.relay.revive(s.ctx) })
				return already(true)
			}},
	}
}

// toApp has struck if the app was running.
func toApp(harms ...func(*sim.Phone, string) error) func(*storm, *rand.Rand) func() bool {
	return func(s *storm, dice *rand.Rand) func() bool {
		return already(pick(dice, harms...)(s.phone, wire.Package) == nil)
	}
}

func appFaults() []Fault {
	return []Fault{
		{Name: "other-anr", Class: Passing, Summary: "System UI, not the app, is reported as hung",
			strike: func(s *storm, _ *rand.Rand) func() bool {
				s.phone.HangSystemUI()
				return already(true)
			}},
		{Name: "bad-launch", Class: Passing, Summary: "a launch reports a timeout, or is killed at once", aim: theReset,
			strike: spoil(1, failures.LaunchTimeout, failures.LostLaunch)},
		{Name: "killed", Class: Grave, Summary: "the app's process is killed, with no crash", endsProcess: true, strike: toApp((*sim.Phone).KillApp)},
		{Name: "restarted", Class: Grave, Summary: "the same, and a new process takes its place", endsProcess: true, strike: toApp((*sim.Phone).RestartApp)},
		{Name: "crash", Class: Fatal, Summary: "the app crashes, in Java or native code", endsProcess: true,
			strike: toApp((*sim.Phone).CrashApp, (*sim.Phone).CrashAppNatively)},
		{Name: "anr", Class: Fatal, Summary: "the app hangs, and is reported", endsProcess: true, strike: toApp((*sim.Phone).HangApp)},
	}
}
