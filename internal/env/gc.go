package env

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// The garbage that may gather between two collections is an amount, held between two shares of the live heap.
const (
	garbageBytes = 128 << 20
	leastPercent = 40
	mostPercent  = 400
)

// TuneGC makes the whole process collect garbage less often, so only a main function
// should call it. It does nothing if GOGC is set, and GOMEMLIMIT still holds.
//
// No one GOGC fits both ends. With a few phones the heap is so small that the default
// collects every few steps, and a value that cures this would triple a large fleet's memory.
func TuneGC() {
	if os.Getenv("GOGC") == "" {
		retuneGC([]metrics.Sample{{Name: "/gc/heap/live:bytes"}})
	}
}

func retuneGC(live []metrics.Sample) {
	metrics.Read(live)
	debug.SetGCPercent(int(max(leastPercent, min(100*garbageBytes/max(live[0].Value.Uint64(), 1), mostPercent))))
	// Nothing refers to this object, so the next collection calls back.
	runtime.AddCleanup(new([32]byte), retuneGC, live)
}
