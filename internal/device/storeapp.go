package device

import (
	"context"
	"fmt"

	"github.com/cartproof/cartproof/backend/wire"
	"github.com/cartproof/cartproof/internal/device/driver"
	"github.com/cartproof/cartproof/internal/rollout/profile"
)

// refuseOldStoreApp keeps an app that would draw screens wrongly from costing an agent its reward.
// Only a profile that does not install the built-in APK can have left one on the device.
func (b *Bridge) refuseOldStoreApp(ctx context.Context, app profile.App) error {
	if app.Package != wire.Package || app.APK == profile.Builtin {
		return nil
	}
	version, err := driver.VersionCode(ctx, b.run, app.Package)
	if err == nil && version < wire.AppVersion {
		err = fmt.Errorf("the store's app on this device is version %d, and this release needs %d; set app.apk to %s in the profile", version, wire.AppVersion, profile.Builtin)
	}
	return err
}
