package device

import (
	"context"
	"fmt"

	"github.com/cartproof/cartproof/internal/device/driver"
	"github.com/cartproof/cartproof/internal/rollout/profile"
)

// refuseOldApp keeps an app that would draw screens wrongly from costing an agent its reward.
// Only a profile that does not install the built-in APK can have left one on the device.
func (b *Bridge) refuseOldApp(ctx context.Context, app profile.App) error {
	oldest, limited := b.options.OldestVersions[app.Package]
	if !limited || app.APK == profile.Builtin {
		return nil
	}
	version, err := driver.VersionCode(ctx, b.run, app.Package)
	if err == nil && version < oldest {
		err = fmt.Errorf("%s is at version %d on this device, and this release needs %d; set app.apk to %s in the profile", app.Package, version, oldest, profile.Builtin)
	}
	return err
}
