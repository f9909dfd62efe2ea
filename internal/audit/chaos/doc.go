// Package chaos plays honest and cheating agents while it injects failures drawn from a
// seed, and checks that each episode either gets the reward that it earned or is void.
//
// # What is played
//
// Ten episodes share a scenario: one agent on one task. The oracle has two in five. Five scenarios
// in six are the shortest of four that were drawn, which makes long runs cheap. A scenario is first
// played with no fault, as its baseline, which is not counted as an episode.
//
// An episode draws one to four faults. Each is set in the reset or in a step: before it, at the
// beginning or end of any call to the phone or the store, or during one. A fault counts only if it
// really struck. A cut that met too short a reply does not, nor does a fault whose episode had
// already ended.
//
// The deadline for settling is the default, 30 s. Faults that never pass, such as a phone that is
// gone, shorten it to 0.4 s from their step on.
//
// # What is checked
//
// No check rests on the settling of the episode that it judges.
//
// An episode is wrong in these cases, each given with its judge:
//
//   - its outcome, reward, failure code or score is not the one that it earned: the agent, which
//     says so beforehand without asking a verifier.
//   - its progress or shaping differs from that of the same actions with no fault: the baseline.
//   - a settled step showed another screen, or left the store with another number of requests, even
//     in an episode that ended void: the baseline. Not checked once the app's process has been
//     ended, which may lose a scroll position.
//   - a step sent more touches or keys than its action takes: the phone's own count of input.
//   - it got a reward although a fatal fault struck after its reset and before its last step: the
//     record of faults.
//
// Leaks are counted with the phones at rest before and after the episodes, and again once all is
// closed: goroutines, open files and sockets, and temporary files. At rest there must also be no
// lease, no dump left on a phone, and no session of the store that nobody tried to close.
//
// # The grocer
//
// --grocer plays the app of the own-app example on the builtin driver, with a backend in Go. Its
// times are short: quiet is 2 ms, grace 4 ms, and each transaction is up to 5 ms late. So about
// half of the lags that strike outlast the grace, and only proof can get them right.
//
// It has 11 agents, each with its verdict written beside its moves. Four are honest. Two would earn
// +1 if one tap were lost, and two cheat off the screen. The checks are the store's. The faults
// differ, as the app never sends a request again:
//
//   - cut-read, lost-tunnel, storefront-5xx and lost-reply are grave.
//   - repeated-request and replayed-request are left out.
//   - Every grave or fatal fault shortens the deadline, and so does a cheat, whose disagreement
//     takes all of it. On a starved host such episodes are void, and count as short-deadline.
//
// # Classes of fault
//
// A passing fault must be ridden out. A grave fault may void its episode. A fatal one must, unless
// it strikes in the reset, which can launch the app again, or after the last read of the last step.
// An episode counts in the report's row of each fault that struck it. With --adb, a phone that a
// server has lost is connected to it again at once, where adb alone may take ten seconds.
//
// # Testing the checks
//
// The tests break the bridge from outside, by wrapping its shell or its front end, and each
// breakage must be found:
//
//   - the database's files are copied one by one, so that the snapshot guard sees nothing: the
//     oracle gets −1 when a checkpoint tears the copy.
//   - no settling: the first read after an action is believed: the oracle gets −1 when a write is
//     slow or input is late.
//   - input is sent again after a cut: an action is performed twice.
//   - lost input is reported as delivered, for the grocer: episodes are wrong.
//   - one failed dump is a fault: needless voids.
//   - goroutines, sockets and files are left open: each leak.
package chaos
