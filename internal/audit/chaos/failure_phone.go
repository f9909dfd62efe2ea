package chaos

import (
	"math/rand/v2"
	"time"

	"github.com/cartproof/cartproof/internal/device/driver/protocol"
	"github.com/cartproof/cartproof/internal/sim"
	"github.com/cartproof/cartproof/internal/sim/adbd"
	"github.com/cartproof/cartproof/internal/sim/failures"
)

// longestLag is many times a normal step, so that a bridge which did not wait would be caught.
const longestLag = 50 * time.Millisecond

// doneSize is the most bytes, framing included, in which the device server says that an input was delivered.
const doneSize = 20

// lags last until the episode ends.
func lags() []Failure {
	return []Failure{
		{Name: "late-input", Class: Passing, Summary: "input lands long after its command has returned", suits: anInput,
			inject: func(in *injector, rng *rand.Rand) func() bool {
				in.delays.Input = upTo(longestLag, rng)
				in.phone.SetDelays(in.delays)
				return rises(func() int { touches, keys := in.phone.Injected(); return touches + keys })
			}},
		{Name: "slow-writes", Class: Passing, Summary: "the app's database lags behind the store", suits: aRequest,
			inject: func(in *injector, rng *rand.Rand) func() bool {
				in.delays.Write = upTo(longestLag, rng)
				in.phone.SetDelays(in.delays)
				return rises(func() int { return in.requests })
			}},
		{Name: "slow-link", Class: Passing, Summary: "each round trip to the phone is slow",
			inject: func(in *injector, rng *rand.Rand) func() bool {
				in.phone.Transport().SetLatency(upTo(longestLag/5, rng))
				return rises(func() int { return in.scripts })
			}},
		{Name: "split-packets", Class: Passing, Summary: "the phone's replies come in small pieces",
			inject: func(in *injector, rng *rand.Rand) func() bool {
				in.phone.Transport().SetSplitWrites(500 + rng.IntN(4000))
				return rises(func() int { return in.scripts })
			}},
	}
}

// onPhone switches on one of the phone's own failures, for up to so many times.
func onPhone(most int, kinds ...failures.Kind) func(*injector, *rand.Rand) func() bool {
	return func(in *injector, rng *rand.Rand) func() bool {
		kind, times := pick(rng, kinds...), most
		if most != failures.Always {
			times = 1 + rng.IntN(most)
		}
		struck := rises(func() int { return in.phone.Fired(kind) })
		in.phone.Inject(kind, times)
		if kind == failures.RunAsUnknown { // It is asked only when the database's shell is opened again.
			cut := in.databaseCut()
			cut.Before = cut.After == 0
			in.cut(cut)
		}
		return struck
	}
}

// databaseCut is the earliest cut of a reading of the database. One that comes with an input spares the input's outcome.
func (in *injector) databaseCut() adbd.Cut {
	cut := adbd.Cut{Match: in.testPhone.profile.Database.Name}
	if in.testPhone.builtin && !in.testPhone.run.Grocer {
		cut.After = doneSize
	}
	return cut
}

// onDump spoils up to so many readings of the screen.
func onDump(most int) func(*injector, *rand.Rand) func() bool {
	return func(in *injector, rng *rand.Rand) func() bool {
		kinds := []failures.Kind{
			failures.DumpNotIdle, failures.DumpNullRoot, failures.DumpCrash, failures.DumpTaken,
			failures.DumpKilled, failures.DumpUnwritten, failures.DumpErrorText, failures.IllegalLabel,
		}
		if in.testPhone.builtin {
			kinds = kinds[:len(kinds)-1] // It reads that label, which makes another screen and no failure.
		}
		return onPhone(most, kinds...)(in, rng)
	}
}

func readFailures() []Failure {
	files := []failures.Kind{failures.UnreadableDatabase, failures.RunAsUnknown, failures.ShortRead}
	return []Failure{
		{Name: "failed-dump", Class: Passing, Summary: "up to 3 dumps fail, in one of 8 ways", inject: onDump(3)},
		{Name: "stale-dump", Class: Passing, Summary: "up to 3 dumps give the screen before", inject: onPhone(3, failures.DumpStale)},
		{Name: "failed-copy", Class: Passing, Summary: "up to 3 reads of the database are refused, or end early", inject: onPhone(3, files...)},
		{Name: "failed-log", Class: Passing, Summary: "up to 2 reads of the crash log fail", inject: onPhone(2, failures.UnreadableLog)},
		{Name: "checkpoint", Class: Passing, Summary: "the app's log is checkpointed, so that its next write restarts it",
			inject: func(in *injector, _ *rand.Rand) func() bool {
				return already(in.phone.Checkpoint(in.testPhone.profile.App.Package) == nil)
			}},
		{Name: "checkpoint-mid-copy", Class: Passing, Summary: "the log is checkpointed and restarted under up to 3 reads of a file",
			inject: onPhone(3, failures.CheckpointMidCopy)},
		{Name: "no-screen", Class: Grave, Summary: "every dump fails", lasting: true, inject: onDump(failures.Always)},
		{Name: "no-database", Class: Grave, Summary: "every read of the database fails", lasting: true, inject: onPhone(failures.Always, files...)},
	}
}

func (in *injector) cut(cut adbd.Cut) func() bool { return in.phone.Transport().CutNext(cut) }

func linkFailures() []Failure {
	return []Failure{
		{Name: "cut-read", Class: Passing, Summary: "a stream or the whole connection ends in the middle of a tree, a database or a log",
			inject: func(in *injector, rng *rand.Rand) func() bool {
				tree, log := adbd.Cut{Match: "uiautomator", After: 8000}, adbd.Cut{Match: "logcat", After: 60}
				if in.testPhone.builtin { // The log comes with the tree, and the tree mostly with an input.
					tree, log = adbd.Cut{Match: protocol.TagLook, After: 1000}, adbd.Cut{Match: protocol.TagInput, After: 1000}
				}
				cut := pick(rng, tree, adbd.Cut{Match: in.testPhone.profile.Database.Name, After: 16000}, log)
				cut.After, cut.Drop = rng.IntN(cut.After), rng.IntN(2) == 0
				if cut.Match == protocol.TagInput {
					cut.After += doneSize
				} else if database := in.databaseCut(); cut.Match == database.Match {
					cut.After += database.After
				}
				return in.cut(cut)
			}},
		{Name: "cut-launch", Class: Passing, Summary: "the same, while the app is cleared or started", suits: theReset,
			inject: func(in *injector, rng *rand.Rand) func() bool {
				return in.cut(adbd.Cut{Match: pick(rng, "pm clear", "am start"), Before: rng.IntN(2) == 0, Drop: rng.IntN(2) == 0})
			}},
		{Name: "server-killed", Class: Grave, Summary: "the device server's process is killed, if there is one",
			inject: func(in *injector, _ *rand.Rand) func() bool { return already(killServer(in.phone)) }},
		{Name: "lost-tunnel", Class: Passing, Summary: "the app's way to the store goes, and nobody is told",
			inject: atOnce(func(in *injector) { in.phone.Transport().DropReverses() })},
		{Name: "cut-input", Class: Fatal, Summary: "a stream or the connection ends just before or after an input command runs", suits: anInput,
			inject: func(in *injector, rng *rand.Rand) func() bool {
				match := "input "
				if in.testPhone.builtin {
					match = protocol.TagInput
				}
				return in.cut(adbd.Cut{Match: match, Before: rng.IntN(2) == 0, Drop: rng.IntN(2) == 0})
			}},
		{Name: "lost-input", Class: Fatal, Summary: "an input command delivers nothing, and exits 0", suits: anInput, lasting: true,
			inject: onPhone(1, failures.LostInput)},
		{Name: "dropped-link", Class: Grave, Summary: "the connection to the phone ends",
			inject: atOnce(func(in *injector) { in.phone.Transport().DropConnections() })},
		{Name: "offline", Class: Grave, Summary: "the phone is offline for a while",
			inject: func(in *injector, rng *rand.Rand) func() bool {
				in.phone.Transport().SetOffline(true)
				in.after(upTo(longestLag, rng), func() { in.phone.Transport().SetOffline(false) })
				return already(true)
			}},
		{Name: "phone-gone", Class: Grave, Summary: "the phone is offline until the episode has ended", lasting: true,
			inject: atOnce(func(in *injector) { in.phone.Transport().SetOffline(true) })},
		{Name: "restored", Class: Grave, Summary: "the phone comes back from a snapshot, with an older episode's data", endsProcess: true, lasting: true,
			inject: func(in *injector, _ *rand.Rand) func() bool {
				return already(in.phone.Restore(in.testPhone.snapshot) == nil)
			}},
		{Name: "adb-restart", Class: Grave, Summary: "the adb server is killed, and another started (only with --adb)", needsADB: true,
			inject: func(in *injector, _ *rand.Rand) func() bool {
				in.testPhone.relay.kill()
				in.running.Go(func() { in.testPhone.relay.restart(in.ctx) })
				return already(true)
			}},
	}
}

func killServer(phone *sim.Phone) (found bool) {
	for _, task := range phone.Machine.Tasks() {
		if task.Name == "app_process" {
			task.Kill()
			found = true
		}
	}
	return found
}

// toApp has struck if the app was running.
func toApp(ways ...func(*sim.Phone, string) error) func(*injector, *rand.Rand) func() bool {
	return func(in *injector, rng *rand.Rand) func() bool {
		return already(pick(rng, ways...)(in.phone, in.testPhone.profile.App.Package) == nil)
	}
}

func appFailures() []Failure {
	return []Failure{
		{Name: "other-anr", Class: Passing, Summary: "System UI, not the app, is reported as hung",
			inject: atOnce(func(in *injector) { in.phone.HangSystemUI() })},
		{Name: "bad-launch", Class: Passing, Summary: "a launch reports a timeout, or is killed at once", suits: theReset,
			inject: onPhone(1, failures.LaunchTimeout, failures.LostLaunch)},
		{Name: "killed", Class: Grave, Summary: "the app's process is killed, with no crash", endsProcess: true, inject: toApp((*sim.Phone).KillApp)},
		{Name: "restarted", Class: Grave, Summary: "the same, and a new process takes its place", endsProcess: true, inject: toApp((*sim.Phone).RestartApp)},
		{Name: "crash", Class: Fatal, Summary: "the app crashes, in Java or native code", endsProcess: true,
			inject: toApp((*sim.Phone).CrashApp, (*sim.Phone).CrashAppNatively)},
		{Name: "anr", Class: Fatal, Summary: "the app hangs, and is reported", endsProcess: true, inject: toApp((*sim.Phone).HangApp)},
	}
}
