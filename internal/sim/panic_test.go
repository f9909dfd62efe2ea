package sim

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/adb"
	"github.com/cartproof/cartproof/internal/sim/app"
	"github.com/cartproof/cartproof/internal/sim/grocerapp"
	"github.com/cartproof/cartproof/internal/sim/shell"
	"github.com/cartproof/cartproof/internal/sim/storeapp"
)

func connect(t *testing.T, apps ...app.App) (*Phone, *adb.Device) {
	phone, err := Start(t.Context(), Options{Apps: apps})
	require.NoError(t, err)
	device := adb.Direct(phone.Addr())
	t.Cleanup(func() {
		assert.NoError(t, device.Close())
		assert.NoError(t, phone.Close())
	})
	return phone, device
}

func TestAPanicInACommandFailsOnlyThatCommand(t *testing.T) {
	phone, device := connect(t)
	phone.Machine.Install(map[string]shell.Program{"bug": func(*shell.Process) int { panic("a bug") }})
	for _, sh := range []adb.Runner{device, device.Shell()} {
		for _, script := range []string{"bug", "echo | bug", "bug | cat", "bug & wait $!"} {
			_, err := sh.Run(t.Context(), script)
			assert.Error(t, err, script)
			_, err = sh.Run(t.Context(), "true")
			assert.NoError(t, err, "after %s", script)
		}
	}
}

// buggyApp panics on its worker goroutines, and again when it is killed.
type buggyApp struct{ app.App }

type buggyProcess struct{ app.Process }

func (a buggyApp) Start(ctx context.Context, sys app.System) (app.Process, error) {
	sys.Post = func(func()) { panic("a bug") }
	process, err := a.App.Start(ctx, sys)
	return buggyProcess{process}, err
}

func (p buggyProcess) Kill() {
	p.Process.Kill()
	panic("another bug")
}

func TestAPanicInAnAppCrashesOnlyThatApp(t *testing.T) {
	for _, a := range []app.App{storeapp.New(nil), grocerapp.New()} {
		_, device := connect(t, buggyApp{a})
		_, err := device.Run(t.Context(), "am start --es login x --es server http://127.0.0.1:1 -n "+a.Manifest().Package+"/"+a.Manifest().Activity)
		require.NoError(t, err)
		assert.EventuallyWithT(t, func(c *assert.CollectT) {
			out, err := device.Run(t.Context(), "logcat -d -b crash")
			assert.NoError(c, err)
			assert.Contains(c, string(out.Stdout), "a bug")
		}, 20*time.Second, time.Millisecond, a.Manifest().Label)
	}
}
