package sim_test

import (
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/wire"
	"github.com/cartproof/cartproof/internal/sim"
	"github.com/cartproof/cartproof/internal/sim/app"
	"github.com/cartproof/cartproof/internal/sim/storeapp"
)

// BenchmarkCommand times a round trip on an open shell, with both ends.
func BenchmarkCommand(b *testing.B) {
	for _, c := range []struct{ name, script string }{
		{"nothing", "true"},
		{"tap", "input tap 1 100"},
		{"dump", dump + " && rm " + dumpFile},
		{"stat", inStore + `sh -c 's=$(stat -c "%i %s %y" databases/*; dd if=` + storeDB + `-wal bs=32 count=1 2>/dev/null | md5sum); echo "$s"'`},
		{"logcat", crashLog + " -s am_crash:I"},
		{"screencap", "screencap -p"},
		{"reset", "pm clear " + wire.Package + " && " + startStore},
	} {
		b.Run(c.name, func(b *testing.B) {
			f := boot(b)
			f.run(startStore)
			b.ReportAllocs()
			for b.Loop() {
				f.run(c.script)
			}
		})
	}
}

// BenchmarkBoot starts phones that stay on, each with the store open and a client
// attached. It reports Go's memory for each; SQLite's own is not in the figure.
func BenchmarkBoot(b *testing.B) {
	apps := []app.App{storeapp.New(nil)}
	inUse := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapInuse + stats.StackInuse)
	}
	before := inUse()
	for b.Loop() {
		f := boot(b, func(opts *sim.Options) { opts.Apps = apps })
		require.Contains(b, f.run(startStore+"; "+dump), "</hierarchy>")
	}
	b.ReportMetric((inUse()-before)/float64(b.N)/1024, "KiB/phone")
}
