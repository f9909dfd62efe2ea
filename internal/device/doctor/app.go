package doctor

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cartproof/cartproof/adb"
	"github.com/cartproof/cartproof/devicedb"
	"github.com/cartproof/cartproof/internal/device/driver"
	"github.com/cartproof/cartproof/internal/device/logcat"
)

func (e *checker) checkApp(ctx context.Context, device *adb.Device) Finding {
	_, err := driver.APKPath(ctx, device, e.Package)
	switch {
	case err == nil:
		return found("%s is installed", e.Package)
	case !errors.Is(err, driver.ErrNotInstalled):
		return failure(err, fixReboot)
	case e.InstalledByRun:
		return Finding{Status: Warn, Detail: err.Error(), Fix: runCommand(device) + " installs it; for an app of your own, give --package"}
	default:
		return failure(err, "check the name with 'adb shell pm list packages', or install a debug build with 'adb install'")
	}
}

func runCommand(device *adb.Device) string {
	return "'cartproof run --device " + device.Serial() + "'"
}

func (e *checker) checkAccess(ctx context.Context, device *adb.Device) Finding {
	_, err := device.Run(ctx, adb.Quote(adb.RunAs(e.Package)...)+" true")
	if err == nil {
		return found("the app is debuggable")
	}
	if _, rootErr := device.Run(ctx, asRoot("true")); rootErr == nil {
		return found("refused, but root can read the app's files")
	}
	return failure(err, `install a build with android:debuggable="true", or run 'adb root' on an image without Google Play`)
}

// asRoot runs a command as adbd's own user if that is root, or else through su.
func asRoot(command string) string {
	return `if [ "$(id -u)" = 0 ]; then ` + command + "; else su 0 " + command + "; fi"
}

func (e *checker) checkDatabase(ctx context.Context, device *adb.Device) Finding {
	name, note := e.Database, ""
	if name == "" {
		names := listDatabases(ctx, device, e.Package)
		if len(names) == 0 {
			return Finding{Status: Warn, Detail: "the app's databases folder has none", Fix: "open the app once so that it makes one, or give a path as --db"}
		}
		if name = names[0]; len(names) > 1 {
			note = fmt.Sprintf("; --db can also be %.200q", names[1:min(len(names), 10)])
		}
	}
	summary, err := describeDatabase(ctx, device, e.Package, name)
	switch {
	case err == nil:
		return found("%q: %s%s", name, summary, note)
	case errors.Is(err, devicedb.ErrNotFound) && e.InstalledByRun:
		return Finding{Status: Warn, Detail: err.Error(), Fix: "the app makes it in its first episode: " + runCommand(device)}
	case errors.Is(err, devicedb.ErrNotFound):
		if names := listDatabases(ctx, device, e.Package); len(names) > 0 {
			return failure(err, fmt.Sprintf("give --db one of %.200q", names[:min(len(names), 10)]))
		}
		return failure(err, "open the app once so that it makes the database")
	case errors.Is(err, devicedb.ErrNotDatabase):
		return failure(err, "use a build that does not encrypt it, or choose another with --db"+note)
	case errors.Is(err, devicedb.ErrBusy):
		return failure(err, "try again when the app writes less")
	default:
		return failure(err, "see that the app can open it; clearing the app's data has it made again")
	}
}

func describeDatabase(ctx context.Context, device *adb.Device, pkg, name string) (string, error) {
	source := devicedb.NewSource(device, pkg, name)
	defer source.Close()
	snapshot, err := source.Snapshot(ctx)
	if err != nil {
		return "", err
	}
	defer snapshot.Close()
	tables, err := snapshot.Query(ctx, "SELECT name FROM sqlite_master WHERE type = 'table'")
	if err != nil {
		return "", err
	}
	room, err := snapshot.Room(ctx)
	summary := fmt.Sprintf("%d KB, %d tables, version %d", snapshot.Size()>>10, len(tables.Values), room.Version)
	if room.IdentityHash != "" {
		summary += fmt.Sprintf(", Room hash %.40q", room.IdentityHash)
	}
	return summary, err
}

// listDatabases names the databases of an app. It returns none for a folder that is missing.
func listDatabases(ctx context.Context, device *adb.Device, pkg string) []string {
	list := adb.Quote("sh", "-c", `[ -r "/data/user/$1/$0" ] && { ls "/data/user/$1/$0/databases"; ls "/data/user_de/$1/$0/databases"; true; }`, pkg) + ` "$user"`
	out, err := device.Run(ctx, adb.FindUser+" && { "+adb.Quote(adb.RunAs(pkg)...)+" "+list+" || "+asRoot(list)+"; }")
	if err != nil {
		return nil
	}
	isCompanion := func(name string) bool {
		return slices.ContainsFunc([]string{"-wal", "-shm", "-journal", ".lck"}, func(end string) bool { return strings.HasSuffix(name, end) })
	}
	return slices.DeleteFunc(strings.FieldsFunc(string(out.Stdout), func(r rune) bool { return r == '\n' }), isCompanion)
}

func (e *checker) checkLog(ctx context.Context, device *adb.Device) Finding {
	crashes, err := logcat.Read(ctx, device)
	if err != nil {
		return failure(err, "set a logger buffer size in Developer options, or "+fixReboot)
	}
	if crashes = logcat.Only(e.Package, crashes); len(crashes) > 0 {
		return found("readable; the app's last crash of %d: %s", len(crashes), crashes[len(crashes)-1])
	}
	return found("readable, with no crash of the app")
}
