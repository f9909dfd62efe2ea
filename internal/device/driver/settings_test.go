package driver

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/internal/sim"
	"github.com/cartproof/cartproof/internal/sim/adbd"
	"github.com/cartproof/cartproof/internal/testkit/drivertest"
)

// everything lists the settings, and the files that we might leave behind.
const everything = "settings list global; settings list secure; settings list system; ls /data/local/tmp"

func TestSettingsAreChangedAndPutBack(t *testing.T) {
	phone, ctx := drivertest.Start(t, sim.Options{}), t.Context()
	phone.Run(t, `settings put system user_rotation "it's \$odd\\n <x>"; settings put global hide_error_dialogs 1`)
	before := phone.Run(t, everything)
	restore := must(OverrideSettings(ctx, phone.Shell))
	for _, setting := range Overrides() {
		assert.Equal(t, setting.Value+"\n", phone.Run(t, "settings get "+setting.Namespace+" "+setting.Key))
	}
	require.NoError(t, restore(ctx))
	assert.Equal(t, before, phone.Run(t, everything))
}

func TestTheNextRunPutsBackWhatAKilledOneChanged(t *testing.T) {
	phone, ctx := drivertest.Start(t, sim.Options{}), t.Context()
	phone.Run(t, `settings put system user_rotation "a\\tb"`)
	before := phone.Run(t, everything)
	must(OverrideSettings(ctx, phone.Shell))
	phone.Run(t, "settings put global window_animation_scale 0.5")
	require.NoError(t, must(OverrideSettings(ctx, phone.Shell))(ctx))
	want := strings.Replace(before, "window_animation_scale=1.0", "window_animation_scale=0.5", 1)
	assert.Equal(t, want, phone.Run(t, everything), "all but what the user has chosen since")
}

func TestAnOverrideThatBrokeOffCanBeUndone(t *testing.T) {
	phone, ctx := drivertest.Start(t, sim.Options{}), t.Context()
	before := phone.Run(t, everything)
	phone.Transport().CutNext(adbd.Cut{Match: "settings put"})
	restore, err := OverrideSettings(ctx, phone.Shell)
	require.Error(t, err)
	require.NoError(t, restore(ctx))
	assert.Equal(t, before, phone.Run(t, everything))
}

func TestTheManualListsEverySetting(t *testing.T) {
	manual := string(must(os.ReadFile("../../../docs/emulators.md")))
	for _, setting := range Overrides() {
		assert.Contains(t, manual, "| `"+setting.Namespace+" "+setting.Key+"` | "+setting.Value+" |")
	}
}

func TestAnAnimationScaleThatWasUnsetIsInForceAgain(t *testing.T) {
	phone, ctx := drivertest.Start(t, sim.Options{}), t.Context()
	restore := must(OverrideSettings(ctx, phone.Shell))
	assert.Contains(t, phone.Run(t, "dumpsys window"), "animator=0")
	require.NoError(t, restore(ctx))
	assert.Contains(t, phone.Run(t, "dumpsys window"), "animator=1.0")
}
