package doctor

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/adb"
	"github.com/cartproof/cartproof/internal/sim"
	"github.com/cartproof/cartproof/internal/sim/failures"
	"github.com/cartproof/cartproof/internal/testkit/adbtest"
	"github.com/cartproof/cartproof/internal/testkit/drivertest"
)

// runChecks returns the results by check, and those that are not ok as "check:status".
func runChecks(t *testing.T, options Options) (results map[string]Result, notOK string) {
	results = map[string]Result{}
	var list []string
	err := Run(t.Context(), options, func(r Result) {
		results[r.Check] = r
		if r.Status != OK {
			list = append(list, r.Check+":"+string(r.Status))
		}
		assert.NotEmpty(t, r.Detail, r.Check)
		assert.Equal(t, r.Status == Fail || r.Status == Warn, r.Fix != "", "%s says how to fix it", r.Check)
	})
	notOK = strings.Join(list, " ")
	assert.Equal(t, strings.Contains(notOK, ":fail"), err != nil, err)
	return results, notOK
}

func TestAHealthyPhonePassesAndIsLeftAsItWas(t *testing.T) {
	phone := drivertest.Start(t, sim.Options{})
	const state = "pidof " + drivertest.Package + "; ls /data/local/tmp; run-as " + drivertest.Package + " ls databases"
	before := phone.Run(t, state)
	results, notOK := runChecks(t, Options{Device: phone.Device, Package: drivertest.Package})
	assert.Empty(t, notOK)
	assert.Contains(t, results["database"].Detail, drivertest.Database)
	assert.Contains(t, results["tree"].Detail, drivertest.Package+" is in front")
	assert.Positive(t, results["tunnel"].Millis)
	assert.Equal(t, before, phone.Run(t, state))
	tunnels, err := phone.Device.Reverses(t.Context())
	require.NoError(t, err)
	assert.Empty(t, tunnels)

	results, notOK = runChecks(t, Options{Device: phone.Device, Package: drivertest.Package, UIAutomator2Jar: drivertest.Jar(t, "classes.dex")})
	assert.Empty(t, notOK)
	assert.Contains(t, results["tree"].Detail, "uiautomator2")
}

func TestEachFailureIsFoundByItsCheck(t *testing.T) {
	inject := func(kind failures.Kind) func(*drivertest.Phone, *Options) {
		return func(p *drivertest.Phone, _ *Options) { p.Inject(kind, failures.Always) }
	}
	for name, c := range map[string]struct {
		spoil      func(*drivertest.Phone, *Options)
		notOK, fix string
	}{
		"no such app": {func(_ *drivertest.Phone, o *Options) { o.Package = "a.b; id" }, "app:fail run-as:skip database:skip", "pm list packages"},
		"app not yet installed": {
			func(_ *drivertest.Phone, o *Options) { o.Package, o.InstalledByRun = "a.b", true },
			"app:warn run-as:skip database:skip", "cartproof run --device",
		},
		"release build":    {func(_ *drivertest.Phone, o *Options) { o.Package = drivertest.Other }, "run-as:fail database:skip", "debuggable"},
		"no such database": {func(_ *drivertest.Phone, o *Options) { o.Database = "note.db" }, "database:fail", drivertest.Database},
		"app never opened": {func(p *drivertest.Phone, _ *Options) { p.Run(t, "pm clear "+drivertest.Package) }, "database:warn", "open the app"},
		"foreign database": {
			func(p *drivertest.Phone, _ *Options) {
				p.Run(t, "head -c 8192 /dev/zero | run-as "+drivertest.Package+" sh -c 'cat >databases/"+drivertest.Database+"'")
			},
			"database:fail", "encrypt",
		},
		"unreadable database": {inject(failures.UnreadableDatabase), "database:fail", "can open it"},
		"restless screen":     {inject(failures.DumpNotIdle), "tree:fail", "--driver builtin"},
		"another tool":        {inject(failures.DumpTaken), "tree:fail", "Appium"},
		"dialog":              {func(p *drivertest.Phone, _ *Options) { p.HangSystemUI() }, "tree:warn", "dialog"},
		"no jar":              {func(_ *drivertest.Phone, o *Options) { o.UIAutomator2Jar = "absent.jar" }, "tree:fail", "u2.jar"},
	} {
		phone := drivertest.Start(t, sim.Options{})
		options := Options{Device: phone.Device, Package: drivertest.Package}
		c.spoil(phone, &options)
		results, notOK := runChecks(t, options)
		assert.Equal(t, c.notOK, notOK, name)
		check, _, _ := strings.Cut(c.notOK, ":")
		assert.Contains(t, results[check].Fix, c.fix, name)
	}
}

func TestRootStandsInForRunAs(t *testing.T) {
	phone := drivertest.Start(t, sim.Options{AllowRoot: true})
	phone.Open(t, drivertest.Other)
	results, notOK := runChecks(t, Options{Device: phone.Device, Package: drivertest.Other})
	assert.Empty(t, notOK)
	assert.Contains(t, results["run-as"].Detail, "root")
}

func TestAnOldDeviceThatIsStillStarting(t *testing.T) {
	device := adbtest.StartPlainDevice(t)
	device.AddCommand(t, "getprop", `if [ "$1" = ro.build.version.sdk ]; then echo 25; fi`)
	results, _ := runChecks(t, Options{Device: device.Direct(t), Package: "a.b"})
	assert.Contains(t, results["api"].Fix, "26")
	assert.Equal(t, []Status{Fail, Skip}, []Status{results["boot"].Status, results["tree"].Status})
}

func TestWithoutAServerAllElseIsSkipped(t *testing.T) {
	results, notOK := runChecks(t, Options{Client: adb.NewClient(adbtest.FreeAddr(t))})
	assert.Equal(t, Fail, results["server"].Status)
	assert.Equal(t, len(results)-1, strings.Count(notOK, ":skip"))
}

func TestFurtherChecksGetTheDevice(t *testing.T) {
	phone := drivertest.Start(t, sim.Options{})
	results, _ := runChecks(t, Options{Device: phone.Device, Package: drivertest.Package, More: []Check{{
		Name: "more", Needs: []string{"database"},
		Run: func(_ context.Context, device *adb.Device) Finding { return found("%s", device.Serial()) },
	}}})
	assert.Equal(t, phone.Addr(), results["more"].Detail)
}
