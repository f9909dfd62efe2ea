//go:build !(linux || darwin || freebsd)

package retention

// diskOf is not known here, so a full disk shows as the fault RECORD_FAILED.
func diskOf(string) (d disk, known bool) { return d, false }
