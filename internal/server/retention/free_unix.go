//go:build linux || darwin || freebsd

package retention

import "syscall"

func freeSpace(dir string) (bytes int64, known bool) {
	var stat syscall.Statfs_t
	if syscall.Statfs(dir, &stat) != nil {
		return 0, false
	}
	return int64(stat.Bavail) * int64(stat.Bsize), true //nolint:unconvert // The types differ between systems.
}
