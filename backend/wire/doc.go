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
//     long it stayed, taps the deepest enabled node there that has a Tap, is a key
//     or is a field. Beside an overlay it sends [Screen.Outside].
//   - Any other drag moves the strip that it began in, if it went further sideways
//     than up or down, and otherwise the scroll node that it began in. It moves by the
//     distance between the drag's two ends along that node, rounded to whole units.
//     There is no fling. A drag towards the end that leaves the node there sends its More.
//   - A tap on a field focuses it, with the cursor at the end, and then sends its Tap.
//     Keys edit the focused field, and Enter sends its Submit. Both go with its text.
//   - A node with Sends sends the texts of those fields with its Tap or Submit, in
//     place of its own: see [JoinFields].
//   - The system's keyboard never opens. A drawn one is nodes of the screen, in the tree
//     like any others: a tap on one that has Types does to the focused field what that
//     key would do.
//   - Back sends [Screen.Back], and does nothing when that is empty.
//
// # Drawing
//
// The window is [Width] by [Height] units, stretched to the space that the
// system leaves the app, so that every phone shows the same rows. Each node is
// one view. A view is in the accessibility tree while some of it is visible, with
// its bounds clipped. A character that [Screen.Face] lacks is drawn in another face.
//
// # What survives a reply
//
// A reply replaces every view. While [Screen.Key] stays the same, a node takes over from
// the one of the same Kind and Name in the same layer (Root or Overlay) of the screen before:
//
//   - a scroll node or a strip its offset, raised to [Node.LeastOffset] and clamped;
//   - a field that has a Name what was typed into it, unless it has Replace or the backend
//     has changed its Text;
//   - such a field the focus, with the cursor at the end, if its layer is still in front
//     and no field there has Focused.
//
// None of that is stored, so none of it outlives the app's process.
package wire
