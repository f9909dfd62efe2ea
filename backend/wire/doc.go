// Package wire holds what the backend and its front ends share: the tree of
// components that describes a screen, the two requests of the storefront, and
// the Room schema of the app's database. Front ends hold no shop rules. The
// Android app and the simulated phone both follow the contract below, so that
// one list of actions gives the same elements and rows on each.
//
// # Launch
//
// The app is [Package], with the one activity [Activity]. The launch extra
// [TokenExtra] hands it a session. When it has no session, or another one, it
// empties its tables, posts to [BootstrapPath] and stores the token with the
// reply. Without the extra it shows the screen that it stored. It reaches the
// storefront at 127.0.0.1:[DevicePort], with the token as a bearer token.
//
// # The outbox
//
// A request is written to the table outbox (seq, id, op, text, state) as
// "pending", with a random id, before it is sent to [OperationsPath]. Requests
// go one at a time, in order, also while the app is in the background. One
// transaction applies the reply's changes, stores its revision and screen in
// the table session (id, token, revision, screen), and marks the row "done", or
// "refused". Only a 200 is a reply: anything else is sent again, with back-off
// and after a restart too, because a broken tunnel must never look like a tap
// that did nothing. Rows are never deleted.
//
// # The marker
//
// The root view has the id [RootID] and a [Marker] as its description. It is
// busy from the moment that an input arrives until that input has been handled,
// every request that it caused has been applied, and the new screen is laid out.
//
// # Input
//
//   - Input that arrives while a request is pending is held, in order, and then
//     handled on the new screen. So a double tap is two taps, whatever the
//     network's speed.
//   - A finger that lifts within [TouchSlop] units of where it went down, however
//     long it stayed, taps the deepest enabled node there that has a Tap or is a
//     field. Any other vertical drag moves the scroll node that it began in by
//     the distance between those two points, rounded to whole units. There is no
//     fling.
//   - A tap on a field focuses it, with the cursor at the end. Keys edit the
//     focused field; Enter sends its Submit with its text. No soft keyboard opens.
//   - Back sends [Screen.Back], and does nothing when that is empty.
//
// # Drawing
//
// The window is [Width] by [Height] units, stretched to the space that the
// system leaves the app, so that every phone shows the same rows. Each node is
// one view. A view is in the accessibility tree while some of it is visible, with
// its bounds clipped. A reply replaces every view, with its text and focus; the
// scroll offset survives, clamped, only while [Screen.Key] stays the same.
package wire
