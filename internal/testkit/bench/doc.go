// Package bench measures cartproof beside its baselines, and prints each figure
// with its target. It holds only tests, as it needs their peers: adb, mksh,
// toybox, and a Python with adbutils and uiautomator2, which CARTPROOF_PYTHON names.
//
//	go test -tags interop -run '^$' -bench Table ./internal/testkit/bench
//
// BenchmarkFeatures times each feature through each interface, and the last release beside this tree.
//
// docs/measurements.md has the method and the figures.
package bench
