package adb_test

import (
	"bytes"
	"context"
	"image"
	"image/png"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/adb"
	"github.com/cartproof/cartproof/internal/sim/adbd"
)

func testInstall(t *testing.T, r fixture) {
	apk := noise(200_000)
	r.phone.AddCommand(t, "pm", `[ "$1 $2 $3" = "install -r -g" ] && cp "$4" sdcard/installed && echo Success`)
	require.NoError(t, r.dev.Install(r.ctx, apk, "-g"))
	installed, err := os.ReadFile(r.phone.Path("/sdcard/installed"))
	require.NoError(t, err)
	requireSame(t, apk, installed)

	for script, want := range map[string]adb.InstallError{
		`echo 'Failure [INSTALL_FAILED_TEST_ONLY: use [-t]]'; exit 1`: {Code: "INSTALL_FAILED_TEST_ONLY", Message: "use [-t]"},
		`echo 'Failure [INSTALL_FAILED_OLDER_SDK]' >&2`:               {Code: "INSTALL_FAILED_OLDER_SDK"},
		`echo "cmd: Can't find service: package" >&2; exit 20`:        {Message: "cmd: Can't find service: package"},
		`true`: {Message: "no answer"},
	} {
		r.phone.AddCommand(t, "pm", script)
		for _, err := range []error{r.dev.Install(r.ctx, apk), r.dev.Uninstall(r.ctx, "com.example")} {
			var refusal *adb.InstallError
			require.ErrorAs(t, err, &refusal)
			assert.Equal(t, want, *refusal)
		}
	}
	left, err := r.dev.List(r.ctx, "/data/local/tmp")
	require.NoError(t, err)
	assert.Empty(t, left)
}

func testScreenshot(t *testing.T, r fixture) {
	var encoded bytes.Buffer
	require.NoError(t, png.Encode(&encoded, &image.Gray{Pix: noise(64 * 64), Stride: 64, Rect: image.Rect(0, 0, 64, 64)}))
	picture := encoded.Bytes()
	warning := []byte("[Warning] Multiple displays were found, but no display id was specified!\n")
	r.phone.AddCommand(t, "screencap", "cat sdcard/screen; echo noise >&2")

	for _, printed := range [][]byte{picture, slices.Concat(warning, picture), slices.Concat(warning, picture, warning)} {
		r.write(t, "/sdcard/screen", printed)
		got, err := adb.Screenshot(r.ctx, r.dev)
		require.NoError(t, err)
		requireSame(t, picture, got)
	}
	damaged := bytes.Clone(picture)
	damaged[2000]++
	sh := r.dev.Shell()
	for _, printed := range [][]byte{nil, warning, picture[:2000], picture[:len(picture)-12], picture[:len(picture)-1], damaged} {
		r.write(t, "/sdcard/screen", printed)
		_, err := adb.Screenshot(r.ctx, sh)
		require.ErrorIs(t, err, adb.ErrNoImage)
	}
}

func testWaitForBoot(t *testing.T, r fixture) {
	r.phone.AddCommand(t, "getprop", `echo x >>sdcard/polls; [ $(wc -l <sdcard/polls) -ge 3 ] && echo 1; true`)
	r.phone.CutNext(adbd.Cut{Match: "getprop", Before: true})
	require.NoError(t, r.dev.WaitForBoot(r.ctx))
	polls, err := os.ReadFile(r.phone.Path("/sdcard/polls"))
	require.NoError(t, err)
	assert.Equal(t, "x\nx\nx\n", string(polls))

	r.phone.SetOffline(true)
	ctx, cancel := context.WithTimeout(r.ctx, 50*time.Millisecond)
	defer cancel()
	require.ErrorIs(t, r.dev.WaitForBoot(ctx), context.DeadlineExceeded)
}

// Commands that follow Root must not race the daemon's restart.
func testRoot(t *testing.T, r fixture, changes ...func(context.Context) error) {
	sh := r.dev.Shell()
	r.requireWorks(t, sh)
	require.NoError(t, r.dev.Reverse(r.ctx, 8080, listen(t, echo)))
	for i, change := range changes {
		require.NoError(t, change(r.ctx))
		conn, err := r.phone.DialReverse(r.ctx, 8080)
		requireEcho(t, conn, err)
		out, err := sh.Run(r.ctx, "echo $ADBD_ROOT")
		require.NoError(t, err)
		require.Equal(t, []string{"1", ""}[i%2], strings.TrimSpace(string(out.Stdout)))
		require.NoError(t, change(r.ctx), "a second time")
	}
}

func TestRoot(t *testing.T) {
	for _, offline := range []time.Duration{0, 30 * time.Millisecond} {
		r := directFixture(t, adbd.Config{AllowRoot: true, RestartTime: offline})
		testRoot(t, r, r.dev.Root, r.dev.Unroot, r.dev.Root, r.dev.Unroot)
	}
}

func TestRootOnProductionBuild(t *testing.T) {
	r := directFixture(t)
	err := r.dev.Root(r.ctx)
	require.ErrorIs(t, err, adb.ErrRefused)
	require.ErrorContains(t, err, "production builds")
}
