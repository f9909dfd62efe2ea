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
package adb
