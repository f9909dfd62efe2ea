//go:build linux || darwin || freebsd

package retention

import "syscall"

//nolint:unconvert // The types differ between systems.
func diskOf(dir string) (d disk, known bool) {
	var stat syscall.Statfs_t
	if syscall.Statfs(dir, &stat) != nil {
		return d, false
	}
	return disk{
		free: int64(stat.Bavail) * int64(stat.Bsize), used: int64(stat.Blocks-stat.Bfree) * int64(stat.Bsize),
		countsInodes: int64(stat.Files) > 0, freeInodes: int64(stat.Ffree),
	}, true
}
