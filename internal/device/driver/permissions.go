package driver

import (
	"context"
	"strings"

	"github.com/cartproof/cartproof/adb"
)

const permissionPrefix = "android.permission."

// Grant gives an app a runtime permission. A name with no dot is one of Android's own.
// One that came after the device's API level is passed over, as no app there asks for it.
func Grant(ctx context.Context, sh adb.Runner, api int, pkg, permission string) error {
	if !strings.Contains(permission, ".") {
		permission = permissionPrefix + permission
	}
	if api < introduced(strings.TrimPrefix(permission, permissionPrefix)) {
		return nil
	}
	out, err := run(ctx, sh, adb.FindUser+` && pm grant --user "$user" `+adb.Quote(pkg, permission))
	if said := string(out.Stderr) + string(out.Stdout); launchError.MatchString(said) {
		err = unexpected(said)
	}
	return cannot("grant "+permission+" to "+pkg, err)
}

// introduced returns the API level of a runtime permission that is newer than 26, or zero.
func introduced(name string) int {
	switch name {
	case "ACCEPT_HANDOVER":
		return 28
	case "ACCESS_BACKGROUND_LOCATION", "ACCESS_MEDIA_LOCATION", "ACTIVITY_RECOGNITION":
		return 29
	case "BLUETOOTH_ADVERTISE", "BLUETOOTH_CONNECT", "BLUETOOTH_SCAN", "UWB_RANGING":
		return 31
	case "BODY_SENSORS_BACKGROUND", "NEARBY_WIFI_DEVICES", "POST_NOTIFICATIONS", "READ_MEDIA_AUDIO", "READ_MEDIA_IMAGES", "READ_MEDIA_VIDEO":
		return 33
	case "READ_MEDIA_VISUAL_USER_SELECTED":
		return 34
	}
	return 0
}
