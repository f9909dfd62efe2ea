package retention

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/cartproof/cartproof/internal/rollout/trajectory"
)

const (
	// DefaultMinFree leaves room for the episodes that are running to be recorded.
	DefaultMinFree = 256 << 20
	// StoreMinFree is the same for a store that has only its ledger to write.
	StoreMinFree = 16 << 20
	// bytesPerInode turns a reserve of bytes into one of inodes.
	bytesPerInode = 64 << 10
	// blockSize is what a file or a folder takes at least, on common file systems.
	blockSize = 4096
)

// ErrDiskFull refuses a new episode.
var ErrDiskFull = errors.New("the disk is full")

type disk struct {
	free, used int64
	// countsInodes is false on a file system that makes them as it needs them.
	countsInodes bool
	freeInodes   int64
}

// CheckDisk returns ErrDiskFull if the disk that holds dir has less than minFree bytes
// free, or too few inodes for that many bytes of episodes.
func CheckDisk(dir string, minFree int64) error {
	switch d, known := diskOf(dir); {
	case known && d.free < minFree:
		return fmt.Errorf("%w: %s has %s free, and new episodes need %s", ErrDiskFull, dir, sizeText(d.free), sizeText(minFree))
	case d.countsInodes && d.freeInodes < minFree/bytesPerInode:
		return fmt.Errorf("%w: %s has %d inodes free, and new episodes need %d", ErrDiskFull, dir, d.freeInodes, minFree/bytesPerInode)
	default:
		return nil
	}
}

// Room says in words how many more episodes the disk has room for.
func (p *Pruner) Room(record trajectory.Record) string {
	d, known := diskOf(p.dir)
	if !known {
		return "unknown on this system"
	}
	// The sizes are those of a usual episode, with its share of the ledger.
	count := func(bytes, inodes int64) string {
		n := (d.free - p.limits.MinFree) / bytes
		if d.countsInodes {
			n = min(n, (d.freeInodes-p.limits.MinFree/bytesPerInode)/inodes)
		}
		return humanize.Comma(max(n, 0))
	}
	compact := count(20_000, 3)
	if record == trajectory.Compact {
		return "for about " + compact + " more episodes"
	}
	return fmt.Sprintf("for about %s more episodes; %s with screenshots; %s with --record compact", count(150_000, 6), count(1_800_000, 14), compact)
}

// explain lists what fills the disk, the largest first, each with what would free it.
func (p *Pruner) explain(found *survey) string {
	type part struct {
		size int64
		what string
	}
	var ledger int64
	for _, suffix := range []string{"", "-wal"} {
		if info, err := os.Stat(p.ledgerPath() + suffix); err == nil {
			ledger += info.Size()
		}
	}
	limit := "restart with --keep or --max-disk"
	if p.limits.deletes() {
		limit = "lower --keep or --max-disk"
	}
	parts := []part{
		{found.servedSize, fmt.Sprintf("%d served episodes (%s, or use --record compact)", len(found.served), limit)},
		{found.otherSize, fmt.Sprintf("%d episodes of runs, or still running, which no limit deletes (move the runs away)", found.others)},
		{ledger, "the ledger (" + limit + ")"},
	}
	if d, known := diskOf(p.dir); known {
		parts = append(parts, part{d.used - found.servedSize - found.otherSize - ledger, "files that are not episodes (make room, or choose another --out)"})
	}
	slices.SortStableFunc(parts, func(a, b part) int { return cmp.Compare(b.size, a.size) })
	var texts []string
	for _, part := range parts {
		if part.size > 0 {
			texts = append(texts, sizeText(part.size)+" of "+part.what)
		}
	}
	return "it holds " + strings.Join(texts, "; ")
}

func sizeText(bytes int64) string { return humanize.Bytes(uint64(max(bytes, 0))) }

// diskUse counts a folder's blocks, and a file with several names once.
func diskUse(dir string) int64 {
	total := int64(blockSize)
	entries, _ := os.ReadDir(dir) // A folder that is gone takes no room.
	var counted []fs.FileInfo
	for _, entry := range entries {
		info, err := entry.Info()
		if err == nil && !slices.ContainsFunc(counted, func(other fs.FileInfo) bool { return os.SameFile(info, other) }) {
			counted = append(counted, info)
			total += (info.Size() + blockSize - 1) / blockSize * blockSize
		}
	}
	return total
}

// ParseSize reads a limit for Limits.Bytes. It refuses a tiny one, as a "50" whose unit
// was forgotten would delete everything.
func ParseSize(text string) (int64, error) {
	size, err := humanize.ParseBytes(text)
	if err != nil || int64(size) < humanize.MByte {
		return 0, fmt.Errorf("%q must be a size of 1MB or more, with its unit, such as 50GB", text)
	}
	return int64(size), nil
}
