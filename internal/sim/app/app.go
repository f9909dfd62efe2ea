// Package app is the seam between the simulated phone's operating system and an
// app that is installed on it. The app may be Go code, or a proxy for a process
// elsewhere: everything that crosses the seam is plain data and may fail.
package app

import (
	"context"
	"image"
	"net"
	"time"

	"github.com/cartproof/cartproof/internal/sim/paint"
)

// App is a program that the phone knows how to run. One App may serve many
// phones at once.
type App interface {
	Manifest() Manifest
	// Start makes a new process, on the main thread. ctx ends when that process
	// dies. An error is a crash at launch.
	Start(ctx context.Context, sys System) (Process, error)
}

// Manifest is what the package manager knows of an app.
type Manifest struct {
	Package string
	// Activity is the one activity, such as ".MainActivity".
	Activity string
	Label    string
	// Debuggable lets run-as into the app's data folder.
	Debuggable  bool
	VersionCode int
	VersionName string
	// Permissions are those that it may be granted, such as "android.permission.CAMERA".
	Permissions []string
	// APK is the file that "pm path" names while the app is as the phone came
	// with it. It is shared and never changed. Without one, the phone makes a
	// small archive that holds only a manifest.
	APK []byte
	// Icon draws the launcher's icon into a square. It may be nil.
	Icon func(dst paint.Frame, square image.Rectangle)
}

// Process is a running app. The phone calls its methods one at a time, on the
// app's main thread. An error or a panic from any of them crashes the app.
type Process interface {
	// Resume brings the activity to the front. It is the first call, and comes
	// again for each new intent, with no Pause between if the app is in front.
	// A launch from the launcher has no extras.
	Resume(extras map[string]string) error
	// Pause says that the activity has left the front. The process lives on.
	Pause() error
	Touch(TouchEvent) error
	// Key gets every key but Home and the other system keys. Back is the app's
	// to handle; it leaves by calling System.Finish.
	Key(KeyEvent) error
	// Tree returns the root of the accessibility tree, or nil while there is no
	// window. The app must not change a tree that it has returned, and may return
	// the same one again while nothing has changed, which saves encoding it anew.
	Tree() (*View, error)
	// Draw paints System.Window of dst, which shows the whole screen.
	Draw(dst paint.Frame) error
	// Kill is the last call. It frees everything, and returns once nothing will
	// touch the data folder again. The files should stay as SIGKILL would leave
	// them: in particular, with no checkpoint of a write-ahead log.
	Kill()
}

// Worker is implemented by a Process that works off its main thread. It stands
// for the accessibility events by which Android tells that a screen is changing.
type Worker interface {
	// Working reports, on the main thread, that a result is yet to be posted.
	Working() bool
}

// Database is implemented by a Process whose database the phone's failures can
// reach. Its methods may be called from any goroutine, also during and after
// Kill, when they return an error.
type Database interface {
	// Checkpoint copies the write-ahead log into the main file, so that the next
	// write restarts the log.
	Checkpoint() error
	// Exec runs a statement behind the app's back.
	Exec(statement string) error
}

// System is what the phone gives to one process. Its functions never block on
// the main thread, may be called from any goroutine, and do nothing once the
// process is dead.
type System struct {
	// DataDir is the host's folder behind /data/data/PACKAGE. It exists.
	// Databases belong in DataDir/databases, which the app makes.
	DataDir string
	// Screen is the whole display and Window the part between the system bars.
	// All coordinates are pixels of the screen.
	Screen, Window image.Rectangle
	// Density is in dots per inch.
	Density int
	// Dial reaches the ports of 127.0.0.1 that have a reverse tunnel, and nothing
	// else. It fits http.Transport.DialContext.
	Dial func(ctx context.Context, network, address string) (net.Conn, error)
	// Post queues work for the main thread.
	Post func(work func())
	// ShowKeyboard raises the soft keyboard over the window, until Back or Home.
	ShowKeyboard func()
	// RequestPermission asks the user, unless it is granted, and posts the answer.
	RequestPermission func(permission string, answered func(granted bool))
	// Finish sends the activity to the back, and shows the launcher.
	Finish func()
	// Crash ends the process as an uncaught exception would. Kill follows later.
	Crash func(cause error)
	// Log writes a line to logcat's main buffer. Priority is one of "VDIWEF".
	Log func(priority byte, tag, message string)
	// WriteDelay is how long the storage now makes a database write wait: zero,
	// unless the phone's slow-write failure is on.
	WriteDelay func() time.Duration
}

// Sleep waits for d, or until ctx ends, and returns the error of ctx.
func Sleep(ctx context.Context, d time.Duration) error {
	if d > 0 {
		select {
		case <-time.After(d):
		case <-ctx.Done():
		}
	}
	return ctx.Err()
}
