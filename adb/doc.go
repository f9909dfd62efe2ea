// Package adb drives Android devices over ADB, through an adb server or with none.
//
//	client, err := adb.FromEnv()          // the server that adb itself would use
//	device, err := client.Pick(ctx, "")   // ANDROID_SERIAL, or the only device
//	out, err := device.Run(ctx, adb.Quote("pm", "path", pkg))
//
// [Direct] reaches an adbd on TCP without a server, and gives the same [Device].
//
// # Scripts
//
// [Device.Run] starts a shell for one script. [Device.Shell] keeps one open, for callers that run
// many. Both return stdout and stderr apart and byte for byte, with the exit code. [Quote] makes any
// text a literal word.
//
// # Errors
//
// A call on a device that gets no complete answer returns an [*Error]. With [errors.Is] it matches
// its cause, such as [ErrOffline], [ErrTruncated] or [context.Canceled], and exactly one of
// [ErrNotSent] and [ErrOutcomeUnknown]. The package never repeats a script, since a tap that is
// sent twice is two taps. A script that ran and failed is an [*ExitError] instead.
//
// # Cancelling
//
// Ending a context ends its call at once, even if the peer is frozen, and hangs up on the device's
// process. Only a reader or writer of the caller's that blocks can hold it up. Apart from 20
// seconds for connecting there are no timeouts, so give each context a deadline.
//
// Devices need Android 7 (API 24) or later, and a server must be from platform-tools 29 or later.
//
// # Servers
//
// If the server's port is on this machine and nothing answers, the client runs adb start-server. It
// never kills a server. Direct has no keys, so a device that asks for authorization or TLS needs a
// server. No adb server has checked Direct's delayed_ack flow control. The package is compiled for
// macOS and Windows, but has run only on Linux.
//
// # Limits
//
// A script may have 1 MiB, a path 1,024 bytes, and the stdout that Run collects 64 MiB. Past those
// the error is ErrTooLarge. Stream has no limit. Stderr past 1 MiB is dropped.
//
// # The open shell
//
// A Shell sends each script to one long-lived shell as a line:
//
//		(eval 'SCRIPT') </dev/null; echo MARK$?; echo MARK >&2
//
//	  - The mark is 128 random bits, new for each script. A reply counts only when stdout and stderr
//	    have both shown it, so output cannot forge an end, and a cut reply is ErrTruncated.
//	  - The subshell keeps exit, cd, variables and syntax errors from the next script. One command of
//	    literal words skips eval, and costs mksh a single fork.
//	  - A shell that broke while idle is replaced before the script is sent. Through a server on
//	    Windows, that script fails with ErrOutcomeUnknown instead.
//	  - A process left in the background must have its output redirected, or it writes into a later
//	    reply.
//	  - On Linux the client sets TCP_QUICKACK before each read from a server. Without it, a reply of
//	    several packets waits for the kernel's delayed acknowledgement.
//
// A Session is such a shell for a caller that writes all its scripts itself. It can start under
// run-as PKG or su 0, which then runs once and not for every script. It has no subshell, so
// functions and variables stay, and a script that exits ends it. Its setup scripts run again in
// each new shell.
//
// run-as and pm act for user 0, whoever is in front. RunAs(pkg) is the command for the user in
// front, and FindUser sets $user for a script's pm --user.
//
// # Reverse tunnels
//
// A tunnel listens on the device's loopback alone, where adb reverse tcp:PORT listens on every
// interface. It ends on the loopback of the adb server; CheckReverse returns ErrTunnelAstray if
// that is not ours, as in another container. Stop the app before you repoint or remove its tunnel:
// the adb server aborts when a device dials one that it has forgotten.
//
// A device drops its reverse tunnels whenever its connection ends: on adb root, a restart of the
// server or a loose cable. A Device remembers those that it made, and keeps one idle stream open
// whose end shows that they are gone. The next stream that it opens sets them up again.
// ReversesLost checks without a round trip, and RestoreReverses also repairs a tunnel that another
// program removed.
package adb
