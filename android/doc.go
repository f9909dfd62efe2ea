// Package android embeds the store's Android app, which build.sh makes from the
// sources in this folder.
//
// # Building
//
// .ci/install-android.sh installs Debian's tools and the jars of pom.xml. The androidx jars that
// the tests use are published in Google's Maven repository, so your Maven settings must include it
// or a mirror of it.
//
//   - The build fails on a lambda or method reference, which dx does not desugar, and on any use of
//     a class or member outside the public API 26.
//   - Each build is signed with a new key, which is thrown away. cartproof removes an earlier build
//     before it installs another; by hand, run adb uninstall com.cartproof.store first.
//   - The APK lists the hashes of its sources, and go test ./android fails when they have changed.
//
// The app writes its database from backend/wire/schema.json without the Room library, and fetches
// typefaces from the storefront. The device server reaches Android's hidden members through one
// list, Hidden.java; go test -tags interop -run Hidden ./android checks it, and downloads 1.5 GB
// the first time.
//
// # The device server
//
//   - Delivery: Injection returns when a window has handled the event, however late. A tap on dead
//     space is delivered. A long press or swipe needs only its start to be, as it may close its own
//     window.
//   - Waiting: Until the marker's text is the awaited one, or no event has come for 400 ms (120 ms
//     where no marker is awaited), and a second at most. After a touch that leaves a field with the
//     focus and no keyboard, it waits for that quiet too. The host judges the screen by the same
//     rules as for any driver; the marker's pattern never leaves it.
//   - Database: Once the marker is as awaited and the tree has been read, the server runs the
//     snapshot's script in a run-as shell that it keeps as its child. Android's SELinux policy lets
//     the shell user's programs pipe to one. If that shell fails, or its output proves nothing, the
//     host reads through a shell of its own.
//   - Crashes: The server follows the log. A line that names the app, or a gap in the log, makes
//     the host read it in full.
//   - Text beyond ASCII: is set through accessibility, at the end of the field. The app gets no key
//     for it, and the clipboard is not used. It cannot be added to a password that is partly typed.
//     If the field refuses it, and is seen to hold what it did, the action is invalid.
//   - Screenshot: It is taken 50 ms after the wait, so that the display has caught up. If Android
//     gives the server none, screencap takes it.
//
// # What stands in for Android
//
// internal/sim/robolectric runs the app's classes as an app of the simulated phone. Each part below
// has not run, and is given with what ran in its place:
//
//   - The dex file, on ART: the same sources, on a JVM.
//   - Installing, and the system's handling of tasks, windows and the keyboard: the simulated
//     phone, and Robolectric.
//   - Android's adbd, run-as, uiautomator, input, am and pm: the simulated phone's, with a tree
//     built from the views' real accessibility nodes.
//   - Android's HTTP client, its rule on cleartext, and its key map: the JDK's client, and the
//     simulated phone's key map.
//   - Drawing on a GPU: software drawing.
//   - A real SIGKILL: the host cuts the network, stops the app's threads between transactions,
//     leaves the files as they are and makes a new Application.
//
// # Read in Android's source
//
// None of these has run on Android. Each is given with the source that shows it. Java files are
// those of API 26, and the others are of later releases.
//
//   - The adb server's tport:, devices-l and features; tcp:localhost:PORT listens on loopback
//     alone: adb's adb.cpp, socket_spec.cpp.
//   - The words of wm size, pm path, pm clear and am start -W; pm acts for user 0 and am start for
//     the user in front: Wm.java, Pm.java, ActivityManagerShellCommand.java.
//   - settings get prints null for no value, and takes --user current: SettingsService.java.
//   - logcat's -v epoch lines, and -T with seconds: logprint.cpp, logcat.cpp.
//   - screencap -p writes a PNG: screencap.cpp.
//   - Each printable ASCII character is one key, with at most Shift: Virtual.kcm.
//   - Injected keys do not repeat: InputManagerService.java.
//   - pm clear empties the app's folder and leaves it in place: InstalldNativeService.cpp.
//   - An app's own WAL mode holds whatever compatibility WAL says, and idle connections stay open
//     by default: SQLiteConnection.java, SQLiteDatabaseConfiguration.java (API 28 on).
//   - Swipes start clear of the Back gesture: an eighth of the width, against 30 dp: the gestural
//     navigation overlay's config.xml.
//
// Not confirmed: that ART verifies the dex file; that a run-as shell outlives pm clear (each
// episode opens a new one); that cmd takes /dev/null as input; that swipes clear the Home gesture;
// and that API 35, which cuts an app's network a few seconds after it leaves the screen, never
// delays a request.
package android
