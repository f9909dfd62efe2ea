package doctor

import (
	"context"
	"fmt"

	"github.com/cartproof/cartproof/adb"
	"github.com/cartproof/cartproof/devicedb"
	"github.com/cartproof/cartproof/internal/device/driver"
)

// DraftFromDevice reads an installed app. Without a name, it must have one database.
func DraftFromDevice(ctx context.Context, device *adb.Device, pkg, name string) (Draft, error) {
	if _, err := driver.APKPath(ctx, device, pkg); err != nil {
		return Draft{}, fmt.Errorf("%w; check the name with 'adb shell pm list packages'", err)
	}
	if name == "" {
		switch names := listDatabases(ctx, device, pkg); len(names) {
		case 0:
			return Draft{}, fmt.Errorf("no database of %s can be seen; open the app once, in a debuggable build, or give --file", pkg)
		case 1:
			name = names[0]
		default:
			return Draft{}, fmt.Errorf("%s has the databases %.80q; choose one with --db", pkg, names[:min(len(names), 20)])
		}
	}
	source := devicedb.NewSource(device, pkg, name)
	defer source.Close()
	snapshot, err := source.Snapshot(ctx)
	if err != nil {
		return Draft{}, err
	}
	defer snapshot.Close()
	draft := Draft{Package: pkg}
	if draft.Activity, err = driver.LauncherActivity(ctx, device, pkg); err != nil {
		return Draft{}, err
	}
	draft.Schema, err = schemaFromSnapshot(ctx, snapshot, name)
	return draft, err
}
