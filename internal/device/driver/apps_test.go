package driver

import (
	"context"
	"crypto/sha256"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/adb"
	"github.com/cartproof/cartproof/internal/sim"
	"github.com/cartproof/cartproof/internal/sim/apk"
	"github.com/cartproof/cartproof/internal/sim/failures"
	"github.com/cartproof/cartproof/internal/testkit/drivertest"
	"github.com/cartproof/cartproof/uitree"
)

const notes = drivertest.Package

// must returns the value of a call that has to work.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestAnAppsLife(t *testing.T) {
	phone, ctx := drivertest.Start(t, sim.Options{}), t.Context()
	sh := phone.Shell
	require.NoError(t, ForceStop(ctx, sh, notes))
	assert.False(t, must(Running(ctx, sh, notes)))
	assert.Equal(t, must(HomePackage(ctx, sh)), must(Foreground(ctx, sh)))

	const extra = `it's "$HOME"; -n x`
	require.NoError(t, StartApp(ctx, sh, notes, drivertest.Activity, map[string]string{drivertest.ExtraID: extra}))
	require.NoError(t, StartApp(ctx, sh, notes, notes+"/"+drivertest.Activity, nil), "an app that is in front already")
	assert.True(t, must(Running(ctx, sh, notes)))
	assert.Equal(t, notes, must(Foreground(ctx, sh)))
	assert.Equal(t, extra, must(NewStock(sh).Tree(ctx)).First(uitree.Selector{ID: drivertest.ExtraID}).Text)

	require.NoError(t, ClearApp(ctx, sh, notes))
	assert.False(t, must(Running(ctx, sh, notes)))
	assert.NotContains(t, phone.Run(t, "run-as "+notes+" ls"), "databases")
	assert.ErrorContains(t, ClearApp(ctx, sh, "com.example.absent"), "Failed")
}

func TestALaunchIsJudgedByItsOutput(t *testing.T) {
	phone, ctx := drivertest.Start(t, sim.Options{}), t.Context()
	assert.ErrorContains(t, StartApp(ctx, phone.Shell, notes, ".Absent", nil), "does not exist")
	phone.Inject(failures.MissingActivity, 1)
	err := StartApp(ctx, phone.Shell, notes, drivertest.Activity, map[string]string{"token": "secret"})
	require.ErrorContains(t, err, "does not exist")
	assert.NotContains(t, err.Error(), "secret")
	phone.Inject(failures.LaunchTimeout, 1)
	assert.NoError(t, StartApp(ctx, phone.Shell, drivertest.Other, drivertest.Activity, nil), "a slow launch is a launch")
	assert.Equal(t, 1, phone.Fired(failures.LaunchTimeout))

	const starting = "Starting: Intent { cmp=a.b/.ErrorActivity }\n"
	for reply, works := range map[drivertest.Reply]bool{
		{Stdout: starting + "Status: ok\nActivity: a.b/.ErrorActivity\nThisTime: 5\nComplete\n"}:                      true,
		{Stdout: starting, Stderr: "Warning: Activity not started, its current task has been brought to the front\n"}: true,
		{Stdout: starting, Stderr: "Error type 3\nError: Activity class {a.b/a.b.C} does not exist.\n"}:               false,
		{Stdout: starting + "Error: Activity not started, unable to resolve Intent { }\n"}:                            false,
		{Stdout: starting, Stderr: "java.lang.SecurityException: Permission Denial: not exported from uid 10100\n"}:   false,
		{Stdout: starting}: false,
	} {
		assert.Equal(t, works, StartApp(ctx, &reply, "a.b", ".C", nil) == nil, reply)
	}
}

func TestTheDeviceDescribesItself(t *testing.T) {
	phone, ctx := drivertest.Start(t, sim.Options{}), t.Context()
	assert.GreaterOrEqual(t, must(APILevel(ctx, phone.Shell)), 26)
	assert.True(t, must(Booted(ctx, phone.Shell)))
	assert.False(t, must(Booted(ctx, &drivertest.Reply{Stdout: "\n"})))
	for sh, want := range map[adb.Runner][]int{
		phone.Shell: {720, 1600},
		&drivertest.Reply{Stdout: "Physical size: 1440x3120\nOverride size: 1080x2340\n"}: {1080, 2340},
	} {
		width, height, err := ScreenSize(ctx, sh)
		require.NoError(t, err)
		assert.Equal(t, want, []int{width, height})
	}
	for said, want := range map[string]string{
		"priority=0 isDefault=true\ncom.android.settings/.FallbackHome\n": "still starting",
		"priority=0\nandroid/com.android.internal.app.ResolverActivity\n": "none is the default",
		"No activity found\n": "No activity found",
	} {
		_, err := HomePackage(ctx, &drivertest.Reply{Stdout: said})
		assert.ErrorContains(t, err, want)
	}
}

func TestWakingAndClosingTheShadeLeaveTheAppAlone(t *testing.T) {
	phone, ctx := drivertest.Start(t, sim.Options{}), t.Context()
	require.NoError(t, Wake(ctx, phone.Shell))
	require.NoError(t, CloseShade(ctx, phone.Shell))
	assert.Equal(t, "0", must(NewStock(phone.Shell).Tree(ctx)).First(uitree.Selector{ID: drivertest.EventsID}).Text)
}

func TestABrokenToolIsNeverAnAnswer(t *testing.T) {
	broken, ctx := &drivertest.Reply{Stderr: "cmd: Can't find service: package\n", ExitCode: 1}, t.Context()
	_, err := Running(ctx, broken, notes)
	assert.Error(t, err)
	_, err = APKHash(ctx, broken, notes)
	require.Error(t, err)
	assert.NotErrorIs(t, err, ErrNotInstalled)
	assert.Error(t, ClearApp(ctx, &drivertest.Reply{Stdout: "Failed\n"}, notes))
}

func TestAnAppIsInstalledOnlyWhenItDiffers(t *testing.T) {
	phone, ctx := drivertest.Start(t, sim.Options{}), t.Context()
	build := append(apk.Stub(notes), "another build"...)
	assert.True(t, must(EnsureInstalled(ctx, phone.Device, notes, build)))
	assert.Equal(t, fmt.Sprintf("%x", sha256.Sum256(build)), must(APKHash(ctx, phone.Shell, notes)))
	assert.Contains(t, phone.Run(t, "run-as "+notes+" ls databases"), drivertest.Database, "an upgrade keeps the data")
	assert.False(t, must(EnsureInstalled(ctx, phone.Device, notes, build)))

	require.NoError(t, phone.Device.Uninstall(ctx, notes))
	_, err := APKHash(ctx, phone.Shell, notes)
	assert.ErrorIs(t, err, ErrNotInstalled)
	_, err = EnsureInstalled(ctx, phone.Device, notes, apk.Stub(drivertest.Other))
	assert.ErrorContains(t, err, "is not the package "+notes)
	assert.True(t, must(EnsureInstalled(ctx, phone.Device, notes, build)))
}

// refusing is a device that refuses every upgrade of the app.
type refusing struct {
	*adb.Device
	refusal adb.InstallError
}

func (r refusing) Install(ctx context.Context, file []byte, flags ...string) error {
	if _, err := APKPath(ctx, r, notes); err == nil {
		return &r.refusal
	}
	return r.Device.Install(ctx, file, flags...)
}

func TestOnlyABuildThatCannotBeUpgradedIsRemoved(t *testing.T) {
	for refusal, replaced := range map[adb.InstallError]bool{
		{Code: "INSTALL_FAILED_UPDATE_INCOMPATIBLE", Message: "Existing package " + notes + " signatures do not match newer version"}: true,
		{Code: "INSTALL_FAILED_UPDATE_INCOMPATIBLE", Message: "Existing package " + notes + ".beta signatures do not match"}:          false,
		{Code: "INSTALL_FAILED_VERSION_DOWNGRADE"}:    false,
		{Code: "INSTALL_FAILED_INSUFFICIENT_STORAGE"}: false,
	} {
		phone := drivertest.Start(t, sim.Options{})
		installed, err := EnsureInstalled(t.Context(), refusing{phone.Device, refusal}, notes, append(apk.Stub(notes), 0))
		assert.Equal(t, replaced, installed, refusal)
		if !replaced {
			assert.ErrorContains(t, err, refusal.Code)
			assert.Contains(t, phone.Run(t, "run-as "+notes+" ls databases"), drivertest.Database)
		}
	}
}

func FuzzDeviceWords(f *testing.F) {
	f.Add("Physical size: 720x1600\npackage:/data/app/a/base.apk\na.b/.C\nmCurrentFocus=Window{1 u0 a.b/a.b.C}")
	f.Add("1\n1\n1\n1\n1\n1\n1\n1\n1\n0\n0\n{\"user_rotation\": \"1\"}")
	f.Fuzz(func(t *testing.T, said string) {
		sh, ctx := &drivertest.Reply{Stdout: said}, t.Context()
		if width, height, err := ScreenSize(ctx, sh); err == nil {
			require.Positive(t, min(width, height))
		}
		for _, name := range []func(context.Context, adb.Runner) (string, error){HomePackage, Foreground} {
			if pkg, err := name(ctx, sh); err == nil {
				require.Regexp(t, `^[\w.]+$`, pkg)
			}
		}
		if hash, err := APKHash(ctx, sh, notes); err == nil {
			require.Len(t, hash, 64)
		}
		if originals, err := readOriginals(ctx, sh); err == nil {
			require.Len(t, originals, len(Overrides()))
		}
	})
}
