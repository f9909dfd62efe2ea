// Package sim starts simulated Android phones. To a bridge one is just a phone:
// it speaks the ADB wire protocol, on a TCP port or in memory, runs a shell, and
// keeps its apps' real SQLite files. Its failures can be switched on while it runs.
//
// Apps get [0,48][720,1568] of the default screen, at 320 dpi. A launcher, Settings and the store
// are installed. An app's data lies in a temporary folder of the host, which is deleted when the
// phone stops.
//
// # The shell
//
// The shell follows mksh: pipelines, redirections, here-documents, substitutions, globs, functions,
// background jobs, set -eu -o pipefail and trap … EXIT. It has no job control, coprocesses or
// aliases, and catches no signals. A script must be valid UTF-8, and a CR before a newline is
// dropped from it, even inside quotes.
//
// A script cannot reach the host. Its commands are Go functions, and its files are a tree in memory
// with Android's owners and permissions, plus the apps' data folders. An app can connect only to
// ports that adb reverse has opened.
//
// The limits are:
//
//   - Files in memory, all together; one file of an app's, written from the shell: 256 MB.
//   - A variable, or a statement on standard input: 16 MB.
//   - Nested statements, through functions and programs: 2,000.
//   - Background jobs and pipeline stages at once: 256.
//   - Entries in each log buffer: 128.
//
// An unknown command or option is an error. These are known:
//
//   - am: start [-W] [-S] INTENT, force-stop, kill, crash, broadcast.
//   - pm: list packages [-f] [-3] [-s], path, clear, grant, install, uninstall, resolve-activity.
//   - input: tap, swipe, draganddrop, motionevent, text, keyevent [--longpress], keycombination.
//   - uiautomator: dump [--compressed] [FILE].
//   - screencap: [-p] [FILE].
//   - logcat: -b, -c, -d, -s, -t, -T, -v, --pid, TAG:PRIORITY.
//   - dumpsys: a few lines each of window, activity, package, display, power and SurfaceFlinger.
//   - wm: size, density, dismiss-keyguard.
//   - cmd: activity, package, input, settings, window, statusbar collapse.
//   - run-as, settings, getprop, monkey -p PACKAGE 1, app_process.
//   - from toybox: base64 basename cat chmod cmp cp cut date dd dirname echo env false grep head id
//     kill ls md5sum mkdir mv nohup pidof printf ps rm rmdir seq sha1sum sha256sum sleep sort stat
//     tail tee test timeout touch true truncate uname wc which whoami yes, with their common
//     options.
//
// pm install takes an APK of a package that the phone came with, and refuses any other.
//
// # Android's bad habits
//
// These need no switch:
//
//   - Input lands after input has returned, and exit code 0 proves nothing. Input that is late
//     reaches only the process that was in front when it was sent.
//   - input text turns %s into a space, and throws on a character that the keyboard lacks.
//   - A failed am start exits 0.
//   - Only one UiAutomation client may exist. A second dump is killed.
//   - A label with a NUL or half a surrogate pair kills the dumper.
//   - Committed rows may be only in the -wal file, also after the app is killed.
//   - A first crash shows no dialog, and a second one within a minute does. A hung app gives a null
//     root node until its ANR dialog appears.
//   - A soft keyboard is not in the dump, and takes the touches on it and the Back key. A request
//     for a permission is another package's window. Only the tests' apps ask for either.
//   - Deleting an animation scale's setting leaves its last value in force.
//
// Time is the exception. A swipe does not take its duration, and a dump waits at most 100 ms for a
// busy app where Android's waits for a second of quiet. That limit is 5 ms while the app's writes
// are slowed. The status bar's clock stands still, so that the same screen gives the same
// screenshot.
//
// # API levels
//
//   - 26: a navigation bar of three buttons' height; hide_error_dialogs does nothing; am start -W
//     prints no LaunchState; dumpsys window has frames and no insets.
//   - 26, 30: no cmd input, and no input keycombination.
//   - 26, 30, 33: a stock dump cuts all bounds to the screen less its navigation bar and its
//     cutout. A view beyond that gets [0,0][0,0].
//   - 33 and up: a new clip is previewed over the lower left corner for six seconds, and the
//     preview takes the touches there.
//   - 34: a launch within a second of stopping the app in front is killed. The screen stays black,
//     dumps have no root, and am start -W takes ten seconds. On Android this strikes only a process
//     that is still starting when the second ends.
//
// go test ./internal/audit/conformance -run EveryLevel -tasks 13 runs the conformance suite on each
// level, with screens of other sizes and cutouts.
//
// # Many phones
//
// The phones of --sim use only the host's processors, so their resets and steps wait in one queue,
// with four places for each core. A step's deadlines start when it is admitted, and one that lasts
// over 250 ms gives its place to the next. There is no queue if a profile has no marker that counts
// inputs, as its steps mostly wait.
//
// # Failures for tests
//
// Package failures has those that are switched on by name. Tests also call these:
//
//   - CrashApp, CrashAppNatively, HangApp: a Java crash, a native crash or an ANR, with its log
//     entries.
//   - KillApp, RestartApp: the process dies without a crash, and stays dead or comes back.
//   - HangSystemUI: another package's ANR dialog covers the screen.
//   - Exec, Checkpoint: the database changes behind the app's back.
//   - Save, Restore: the phone goes offline, and returns with older data.
//   - Transport(): cut streams, dropped connections and tunnels, offline and unauthorized states,
//     latency, split writes.
//
// # The device server
//
// app_process / com.cartproof.server.Main starts a twin of our device server, written in Go. It
// speaks the same protocol and holds the only UiAutomation connection. Lost and late input and the
// failures of a dump apply to it, except that it reads an illegal label and a restless screen. It
// spends no time on a gesture, or on the quiet of an idle app.
//
// # The uiautomator2 server
//
// CLASSPATH=JAR app_process / com.wetest.uia2.Main -p 9008 starts an imitation of openatx's
// resident server. The jar must have been pushed, though none of its code runs. While the server is
// up, stock dumps fail.
//
// It answers /ping and, at /jsonrpc/0, the methods for device information, dumps, screenshots,
// clicks, swipes, keys, the clipboard, and selectors (existence, waits, information and text). Any
// other method gets error -32601.
package sim
