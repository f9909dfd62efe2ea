package env

import (
	"context"
	"crypto/rand"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/cartproof/cartproof/adb"
)

const (
	probeTimeout = 10 * time.Second
	probesAtOnce = 32
)

// virtualProperty matches a line of getprop that no physical phone has: those of the emulator, Cuttlefish,
// Genymotion, redroid and Waydroid.
var virtualProperty = regexp.MustCompile(`(?m)^\[ro\.(kernel|boot)\.qemu\]: \[1\]|` +
	`^\[ro\.(boot\.hardware|hardware|product\.device)\]: \[(goldfish|ranchu|cutf|vsoc_|vbox86|redroid|waydroid)`)

func isReady(device adb.DeviceInfo) bool { return device.State == adb.StateDevice }

func hasEmulatorSerial(serial string) bool { return strings.HasPrefix(serial, "emulator-") }

// virtualDevices returns the devices that AllEmulators stands for, and says why it skips each other one.
func (e *Env) virtualDevices(ctx context.Context, attached []adb.DeviceInfo) (serials []string) {
	var unsure []string
	for _, device := range attached {
		switch {
		case !isReady(device):
			e.skip(device.Serial, "it is "+string(device.State))
		case hasEmulatorSerial(device.Serial):
			serials = append(serials, device.Serial)
		case e.isNamed(device, attached):
			serials = append(serials, device.Serial)
		default:
			unsure = append(unsure, device.Serial)
		}
	}
	for i, properties := range e.probe(ctx, unsure, func(int) string { return "getprop" }) {
		switch {
		case virtualProperty.MatchString(properties):
			serials = append(serials, unsure[i])
		case properties == "":
			e.skip(unsure[i], "it does not say what it is")
		default:
			e.skip(unsure[i], "a physical phone is used only when it is named")
		}
	}
	return serials
}

func (e *Env) isNamed(device adb.DeviceInfo, attached []adb.DeviceInfo) bool {
	return slices.ContainsFunc(e.options.Devices, func(name string) bool {
		named, _ := adb.FindSerial(attached, name)
		return named == device
	})
}

// distinct leaves out each new serial that leads to the same device as another, as "adb connect" to a local
// emulator does: two workers on one device would spoil each other's episodes. Clones share every id
// that a device has, so each serial leaves a file, and then looks for the others'.
func (e *Env) distinct(ctx context.Context, inUse, added []string) (serials []string) {
	all := slices.Concat(inUse, added)
	if len(added) == 0 || len(all) == 1 || !slices.ContainsFunc(all, func(serial string) bool { return !hasEmulatorSerial(serial) }) {
		return added
	}
	prefix := "/data/local/tmp/cartproof-" + rand.Text() + "-"
	e.probe(ctx, all, func(i int) string { return fmt.Sprint(": >", prefix, i) })
	listings := e.probe(ctx, added, func(int) string { return "ls " + prefix + "*" })
	e.probe(context.WithoutCancel(ctx), all, func(int) string { return "rm -f " + prefix + "*" })
	for i, listing := range listings {
		first := len(inUse) + i
		for file := range strings.FieldsSeq(listing) {
			if other, err := strconv.Atoi(strings.TrimPrefix(file, prefix)); err == nil && other >= 0 {
				first = min(first, other)
			}
		}
		if all[first] == added[i] {
			serials = append(serials, added[i])
		} else {
			e.skip(added[i], "it is the same device as "+all[first])
		}
	}
	return serials
}

// probe runs a script on each device, and returns what each printed.
func (e *Env) probe(ctx context.Context, serials []string, script func(index int) string) []string {
	printed := make([]string, len(serials))
	var group errgroup.Group
	group.SetLimit(probesAtOnce)
	for i, serial := range serials {
		group.Go(func() error {
			ctx, cancel := context.WithTimeout(ctx, probeTimeout)
			defer cancel()
			device := e.options.ADB.Device(serial)
			defer device.Close()
			out, err := device.Run(ctx, script(i))
			printed[i] = string(out.Stdout)
			return err
		})
	}
	_ = group.Wait() // A device that fails prints nothing.
	return printed
}

// skip says once why a device is not used.
func (e *Env) skip(serial, why string) {
	notice := fmt.Sprintf("skipping %q: %s", serial, why)
	if _, said := e.skipped.LoadOrStore(notice, true); !said && e.options.Notify != nil {
		e.options.Notify(notice)
	}
}
