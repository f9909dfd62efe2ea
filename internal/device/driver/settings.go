package driver

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/cartproof/cartproof/adb"
)

const (
	// savedFile keeps the user's values on the device, so that the next run can
	// put them back if this one is killed.
	savedFile = "/data/local/tmp/cartproof-settings.json"
	// unset is what "settings get" prints for a setting that has no value.
	unset = "null"
)

// Setting is one of Android's settings, with a value.
type Setting struct{ Namespace, Key, Value string }

// Overrides lists the settings that [OverrideSettings] changes.
func Overrides() []Setting {
	return []Setting{
		{"global", "window_animation_scale", "0"},
		{"global", "transition_animation_scale", "0"},
		{"global", "animator_duration_scale", "0"},
		{"global", "hide_error_dialogs", "1"},
		{"global", "heads_up_notifications_enabled", "0"},
		{"global", "stay_on_while_plugged_in", "7"},
		{"global", "verifier_verify_adb_installs", "0"},
		{"secure", "show_ime_with_hard_keyboard", "0"},
		{"secure", "spell_checker_enabled", "0"},
		{"system", "accelerometer_rotation", "0"},
		{"system", "user_rotation", "0"},
	}
}

// OverrideSettings keeps animations, dialogs and the keyboard from moving or
// covering targets. Once anything may have changed it returns restore, even with
// an error; restore puts back the values from before the first override.
func OverrideSettings(ctx context.Context, sh adb.Runner) (restore func(context.Context) error, err error) {
	originals, err := readOriginals(ctx, sh)
	if err != nil {
		return nil, fmt.Errorf("cannot read the device's settings: %w", err)
	}
	saved, _ := json.Marshal(originals) // It holds only strings.
	// mksh's echo would read the backslashes. A cut must not empty an earlier run's file.
	change := []string{adb.Quote("print", "-r", "--", string(saved)) + " >" + savedFile + ".new", adb.Quote("mv", savedFile+".new", savedFile)}
	var undo []string
	for _, setting := range Overrides() {
		if original := originals[setting.Key]; original != setting.Value {
			change = append(change, setting.command())
			if original == unset && strings.HasSuffix(setting.Key, "_scale") {
				// The window manager keeps a scale in force when its setting is deleted.
				undo = append(undo, Setting{setting.Namespace, setting.Key, "1.0"}.command())
			}
			undo = append(undo, Setting{setting.Namespace, setting.Key, original}.command())
		}
	}
	restore = func(ctx context.Context) error {
		_, err := run(ctx, sh, strings.Join(append(undo, "rm -f "+savedFile), " && "))
		return cannot("put the device's settings back; the next run on it will", err)
	}
	_, err = run(ctx, sh, strings.Join(change, " && "))
	return restore, cannot("change the device's settings", err)
}

// readOriginals returns the user's own values by key.
func readOriginals(ctx context.Context, sh adb.Runner) (map[string]string, error) {
	overrides := Overrides()
	var script strings.Builder
	for _, setting := range overrides {
		script.WriteString(adb.Quote("settings", "get", "--user", "current", setting.Namespace, setting.Key) + " && ")
	}
	out, err := run(ctx, sh, script.String()+"if [ -e "+savedFile+" ]; then cat "+savedFile+"; fi")
	if err != nil {
		return nil, err
	}
	lines := strings.SplitN(string(out.Stdout), "\n", len(overrides)+1)
	if len(lines) <= len(overrides) {
		return nil, unexpected(string(out.Stdout))
	}
	var saved map[string]string
	// A file that is missing or cut short was never followed by a change.
	_ = json.Unmarshal([]byte(lines[len(overrides)]), &saved)
	originals := make(map[string]string, len(overrides))
	for i, setting := range overrides {
		originals[setting.Key] = lines[i]
		// A value that is no longer ours was chosen by the user since.
		if earlier, found := saved[setting.Key]; found && lines[i] == setting.Value {
			originals[setting.Key] = earlier
		}
	}
	return originals, nil
}

func (s Setting) command() string {
	if s.Value == unset {
		return adb.Quote("settings", "delete", "--user", "current", s.Namespace, s.Key)
	}
	return adb.Quote("settings", "put", "--user", "current", s.Namespace, s.Key, s.Value)
}
