// Package doctor checks that a device, an app and a profile can be used, says how to
// fix what cannot, and drafts the profile of a new app. Only ProfileChecks.Reset
// installs or clears anything.
package doctor

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/cartproof/cartproof/adb"
	"github.com/cartproof/cartproof/internal/device/driver"
)

// checkTimeout leaves room for a large database and for starting uiautomator2.
const checkTimeout = 90 * time.Second

// Status is a check's verdict.
type Status string

// The verdicts.
const (
	OK Status = "ok"
	// Warn is for what does not work yet, but needs no fix before a run.
	Warn Status = "warn"
	Fail Status = "fail"
	// Skip is for a check that needs another, which did not pass.
	Skip Status = "skip"
)

// Finding is what one check has to say.
type Finding struct {
	Status Status `json:"status"`
	Detail string `json:"detail"`
	// Fix says what to do about a warning or a failure.
	Fix string `json:"fix,omitempty"`
	// Lines are a list or a table to show under the detail.
	Lines []string `json:"lines,omitempty"`
}

// Result is a check's finding, and the time that it took.
type Result struct {
	Check string `json:"check"`
	Finding
	Millis float64 `json:"ms"`
}

// Check tests one thing that a run depends on.
type Check struct {
	Name string
	// Needs names the earlier checks that must have passed.
	Needs []string
	// Run has a device if it needs authorization, or any later check.
	Run func(ctx context.Context, device *adb.Device) Finding
}

// Options say what to examine.
type Options struct {
	// Client is the adb server to ask, and Serial the device, as for [adb.Client.Pick].
	Client *adb.Client
	Serial string
	// Device, in their place, is one that the caller has and closes. The checks
	// server and device are then left out.
	Device *adb.Device

	Package string
	// Database is a name in the app's databases folder. Without it, one is looked for.
	Database string
	// InstalledByRun is for an app that a run installs and starts, so that it is
	// no failure if it, or its database, is not there yet.
	InstalledByRun bool
	// Driver, ServerJar and UIAutomator2Jar choose the driver, as in device.Options.
	Driver          string
	ServerJar       []byte
	UIAutomator2Jar string

	// More are further checks, run after the usual ones.
	More []Check
	// Omit names checks to leave out.
	Omit []string
}

// Run makes the checks in order, and reports each as it ends. The error names those that failed.
func Run(ctx context.Context, options Options, report func(Result)) error {
	if options.ServerJar == nil || options.UIAutomator2Jar != "" || options.Driver == driver.StockName {
		options.Omit = append(slices.Clip(options.Omit), "drivers")
	}
	e := checker{Options: options}
	defer func() {
		if options.Device == nil && e.Device != nil {
			_ = e.Device.Close()
		}
	}()
	var passed, failed []string
	for _, check := range append(e.checks(), options.More...) {
		if slices.Contains(options.Omit, check.Name) {
			continue
		}
		result := Result{Check: check.Name}
		if i := slices.IndexFunc(check.Needs, func(need string) bool { return !slices.Contains(passed, need) }); i >= 0 {
			result.Finding = Finding{Status: Skip, Detail: "needs " + check.Needs[i]}
		} else {
			start := time.Now()
			result.Finding = e.run(ctx, check)
			result.Millis = float64(time.Since(start).Microseconds()) / 1000
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		switch report(result); result.Status {
		case OK:
			passed = append(passed, check.Name)
		case Fail:
			failed = append(failed, check.Name)
		}
	}
	if failed != nil {
		return fmt.Errorf("these checks failed: %s; each has a fix beside it", strings.Join(failed, ", "))
	}
	return nil
}

// checker is the options, with the Device once it has been picked.
type checker struct{ Options }

func (e *checker) checks() []Check {
	reach := []Check{{"authorization", nil, checkAuthorization}}
	if e.Device == nil {
		reach = []Check{
			{"server", nil, e.checkServer},
			{"device", []string{"server"}, e.checkDevice},
			{"authorization", []string{"device"}, checkAuthorization},
		}
	}
	return append(reach, []Check{
		{"boot", []string{"authorization"}, checkBoot},
		{"api", []string{"authorization"}, checkAPILevel},
		{"app", []string{"boot"}, e.checkApp},
		{"run-as", []string{"app"}, e.checkAccess},
		{"database", []string{"run-as"}, e.checkDatabase},
		{"tree", []string{"boot"}, e.checkTree},
		{"drivers", []string{"boot"}, e.checkDrivers},
		{"log", []string{"boot"}, e.checkLog},
		{"tunnel", []string{"authorization"}, checkTunnel},
	}...)
}

func (e *checker) run(ctx context.Context, check Check) Finding {
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	return check.Run(ctx, e.Device)
}

func found(format string, args ...any) Finding {
	return Finding{Status: OK, Detail: fmt.Sprintf(format, args...)}
}

// failure is a failed check with the given fix, unless the error has a known one.
func failure(err error, fix string) Finding {
	switch {
	case errors.Is(err, adb.ErrUnauthorized):
		fix = "unlock the device and allow USB debugging for this computer; if nothing asks, revoke the authorizations in Developer options and plug it in again"
	case errors.Is(err, adb.ErrOffline), errors.Is(err, adb.ErrTruncated):
		fix = "wait for the device to start, or run 'adb reconnect offline'"
	case errors.Is(err, driver.ErrAutomationTaken):
		fix = "close Appium, uiautomator2 or any running UI test, or else restart the device"
	}
	return Finding{Status: Fail, Detail: err.Error(), Fix: fix}
}
