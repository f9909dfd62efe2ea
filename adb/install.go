package adb

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"regexp"
	"slices"
	"strings"
	"time"
)

// InstallError is the package manager's refusal to install or uninstall.
type InstallError struct {
	Code    string // such as "INSTALL_FAILED_UPDATE_INCOMPATIBLE"; empty if it gave none
	Message string
}

func (e *InstallError) Error() string {
	return "package manager: " + strings.Trim(e.Code+": "+e.Message, ": ")
}

// Install installs an APK, or updates the app and keeps its data. Flags, such as "-g" and "-t", go to
// "pm install". A refusal is an [*InstallError].
func (d *Device) Install(ctx context.Context, apk []byte, flags ...string) error {
	staged := "/data/local/tmp/install-" + rand.Text() + ".apk"
	if err := d.Push(ctx, bytes.NewReader(apk), staged, 0o644); err != nil {
		return err
	}
	remove := Quote("rm", "-f", staged)
	install := Quote(slices.Concat([]string{"pm", "install", "-r"}, flags, []string{staged})...)
	out, err := d.Run(ctx, install+"; "+remove)
	if _, cut := errors.AsType[*Error](err); cut {
		// Cleaning up must not hold a cancelled caller for long.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 250*time.Millisecond)
		defer cancel()
		_, _ = d.Run(ctx, remove)
	}
	return packageVerdict(out, err)
}

// Uninstall removes an app and its data. A refusal, or an unknown package, is an [*InstallError].
func (d *Device) Uninstall(ctx context.Context, pkg string) error {
	return packageVerdict(d.Run(ctx, Quote("pm", "uninstall", pkg)))
}

var (
	packageSuccess = regexp.MustCompile(`(?m)^Success\r?$`)
	packageFailure = regexp.MustCompile(`Failure \[([A-Z0-9_]*)(?:: )?(.*)\]`)
)

// packageVerdict goes by what pm printed, because its exit code differs between versions.
func packageVerdict(out Output, err error) error {
	if _, cut := errors.AsType[*Error](err); cut {
		return err
	}
	words := out.words()
	if match := packageFailure.FindSubmatch(words); match != nil {
		return &InstallError{Code: string(match[1]), Message: excerpt(match[2])}
	}
	if packageSuccess.Match(out.Stdout) {
		return nil
	}
	if len(bytes.TrimSpace(words)) == 0 {
		words = []byte("no answer")
	}
	return &InstallError{Message: excerpt(words)}
}
