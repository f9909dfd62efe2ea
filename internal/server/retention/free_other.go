//go:build !(linux || darwin || freebsd)

package retention

// freeSpace is not known here, so a full disk shows as the fault RECORD_FAILED.
func freeSpace(string) (bytes int64, known bool) { return 0, false }
