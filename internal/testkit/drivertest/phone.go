// Package drivertest gives tests a simulated phone with an app that is not the
// store: one text field, a database, and a screen that tells what input arrived.
package drivertest

import (
	"archive/zip"
	"context"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/adb"
	"github.com/cartproof/cartproof/internal/sim"
	"github.com/cartproof/cartproof/internal/sim/app"
)

// The apps of a [Phone]. They are the same program, but Other is not debuggable.
const (
	Package  = "com.example.notes"
	Other    = "com.example.diary"
	Activity = ".Main"
	Database = "notes.db"
)

// Phone is a simulated phone and a connection to it. Both end with the test.
type Phone struct {
	*sim.Phone
	Device *adb.Device
	Shell  *adb.Shell
}

// Start boots a phone with [Package] in front.
func Start(t testing.TB, options sim.Options) *Phone {
	t.Helper()
	options.Apps = []app.App{notes{Package, true}, notes{Other, false}}
	phone, err := sim.Start(context.WithoutCancel(t.Context()), options)
	require.NoError(t, err)
	device := adb.Direct(phone.Addr())
	t.Cleanup(func() {
		_ = device.Close()
		require.NoError(t, phone.Close())
	})
	p := &Phone{phone, device, device.Shell()}
	p.Open(t, Package)
	return p
}

// Open brings an app to the front.
func (p *Phone) Open(t testing.TB, pkg string) {
	t.Helper()
	p.Run(t, "am start -W -n "+pkg+"/"+Activity)
}

// Run returns the output of a script, which must succeed.
func (p *Phone) Run(t testing.TB, script string) string {
	t.Helper()
	out, err := p.Device.Run(t.Context(), script)
	require.NoError(t, err, script)
	return string(out.Stdout)
}

// Jar writes an archive with one file. With classes.dex, a simulated phone takes
// it for uiautomator2.
func Jar(t testing.TB, holds string) string {
	t.Helper()
	file, err := os.Create(filepath.Join(t.TempDir(), "u2.jar"))
	require.NoError(t, err)
	defer file.Close()
	archive := zip.NewWriter(file)
	_, err = archive.Create(holds)
	require.NoError(t, err)
	require.NoError(t, archive.Close())
	return file.Name()
}

// Reply is an [adb.Runner] that gives one answer to every script, for words of
// real devices that the simulated phone does not say.
type Reply struct {
	Stdout, Stderr string
	ExitCode       int
}

// Run returns the answer.
func (r *Reply) Run(context.Context, string) (adb.Output, error) {
	out := adb.Output{Stdout: []byte(r.Stdout), Stderr: []byte(r.Stderr), ExitCode: r.ExitCode}
	if r.ExitCode != 0 {
		return out, &adb.ExitError{ExitCode: r.ExitCode, Stderr: out.Stderr}
	}
	return out, nil
}

// Stream returns the answer, with its standard output written to stdout.
func (r *Reply) Stream(ctx context.Context, script string, stdout io.Writer) (adb.Output, error) {
	if _, err := io.WriteString(stdout, r.Stdout); err != nil {
		return adb.Output{}, err
	}
	return (&Reply{Stderr: r.Stderr, ExitCode: r.ExitCode}).Run(ctx, script)
}
