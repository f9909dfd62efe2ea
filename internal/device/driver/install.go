package driver

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cartproof/cartproof/adb"
)

const installTimeout = 5 * time.Minute

// ErrNotInstalled means that the device has no such package.
var ErrNotInstalled = errors.New("not installed")

var (
	// The base APK is listed before any splits.
	apkPath     = regexp.MustCompile(`(?m)^package:(/[^\r\n]+)`)
	sha256Sum   = regexp.MustCompile(`^[0-9a-f]{64}\b`)
	versionCode = regexp.MustCompile(`\bversionCode=(\d{1,9})\b`)
)

// APKPath returns the place of an app's base APK on the device.
func APKPath(ctx context.Context, sh adb.Runner, pkg string) (string, error) {
	said, err := askScript(ctx, sh, adb.FindUser+` && pm path --user "$user" `+adb.Quote(pkg))
	if path := apkPath.FindStringSubmatch(said); err == nil && path != nil {
		return path[1], nil
	}
	if said == "" && (err == nil || foundNothing(err)) {
		return "", fmt.Errorf("%s is %w", pkg, ErrNotInstalled)
	}
	if err == nil {
		err = unexpected(said)
	}
	return "", fmt.Errorf("cannot look for %s: %w", pkg, err)
}

// APKHash returns the SHA-256 of an app's base APK, in hexadecimal.
func APKHash(ctx context.Context, sh adb.Runner, pkg string) (string, error) {
	path, err := APKPath(ctx, sh, pkg)
	if err != nil {
		return "", err
	}
	said, err := ask(ctx, sh, "sha256sum", path)
	hash := sha256Sum.FindString(said)
	if err == nil && hash == "" {
		err = unexpected(said)
	}
	if err != nil {
		return "", fmt.Errorf("cannot hash the APK of %s: %w", pkg, err)
	}
	return hash, nil
}

// VersionCode returns that of an installed app.
func VersionCode(ctx context.Context, sh adb.Runner, pkg string) (int, error) {
	said, err := ask(ctx, sh, "dumpsys", "package", pkg)
	if found := versionCode.FindStringSubmatch(said); err == nil && found != nil {
		return strconv.Atoi(found[1])
	}
	return 0, cannot("read the version of "+pkg, cmp.Or(err, unexpected(said)))
}

// Installer is the part of [*adb.Device] that [EnsureInstalled] needs.
type Installer interface {
	adb.Runner
	Install(ctx context.Context, apk []byte, flags ...string) error
	Uninstall(ctx context.Context, pkg string) error
}

// EnsureInstalled installs apk unless the device has those very bytes, and
// reports whether it did. A build that is signed with another key, which Android
// will not upgrade, is removed first, with its data.
func EnsureInstalled(ctx context.Context, device Installer, pkg string, apk []byte) (installed bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, installTimeout)
	defer cancel()
	want := fmt.Sprintf("%x", sha256.Sum256(apk))
	have, err := APKHash(ctx, device, pkg)
	if have == want || (err != nil && !errors.Is(err, ErrNotInstalled)) {
		return false, err
	}
	install := func() error { return device.Install(ctx, apk, "-r", "-d", "-t") }
	if err = install(); hasAnotherKey(err, pkg) {
		if err = device.Uninstall(ctx, pkg); err == nil {
			err = install()
		}
	}
	if err != nil {
		return false, fmt.Errorf("cannot install %s: %w", pkg, err)
	}
	if have, err = APKHash(ctx, device, pkg); have != want && (err == nil || errors.Is(err, ErrNotInstalled)) {
		err = fmt.Errorf("the APK was installed, but it is not the package %s", pkg)
	}
	return true, err
}

// hasAnotherKey wants pkg named, so that a wrong APK cannot cost pkg its data.
func hasAnotherKey(err error, pkg string) bool {
	refusal, refused := errors.AsType[*adb.InstallError](err)
	return refused && refusal.Code == "INSTALL_FAILED_UPDATE_INCOMPATIBLE" && slices.Contains(strings.Fields(refusal.Message), pkg)
}
