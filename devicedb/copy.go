package devicedb

import (
	"context"
	"fmt"
	"math"
	"time"
)

const (
	// blockSize is the unit in which the main file is fetched and compared.
	blockSize = 1 << 20
	// maxStride is the most blocks in one round trip. The log is read after each trip, and must not
	// go through a whole generation in between.
	maxStride = 4
	// firstWindow is enough for a whole log under Android's settings.
	firstWindow = 1 << 20
)

// block is a part of the main file that a copy has yet to get.
type block struct {
	index int
	// compare asks for the hash only, since the image may hold the block already.
	compare bool
}

func (b block) span() span {
	const units = blockSize / maxPageSize
	return span{maxPageSize, int64(b.index) * units, units}
}

func (b block) ask(s *script, file string) {
	if b.compare {
		s.hash(stepBlock(b.index), file, b.span())
	} else {
		s.read(stepBlock(b.index), file, b.span())
	}
}

// askCopy is the first round trip of a copy, and the only one for a small database with a log.
// It follows a listing. The first block is always fetched, for it has the page size.
func (r *replica) askCopy(s *script) {
	r.askHeader(s, stepHeader)
	block{}.ask(s, r.files.main)
	s.list(stepRelist)
	s.read(stepFrames, r.files.log, logSpan(0, firstWindow))
	r.askGuard(s)
}

// copyFrom copies the main file block by block, and reads the log after each round trip. However
// checkpoints tear the main file meanwhile, each page that they write is in the log, which wins.
func (r *replica) copyFrom(ctx context.Context, rep reply, sent time.Time) (image, error) {
	r.state, r.logged = unproven, map[int]bool{}
	defer func() { r.logged = nil }()
	r.copies++
	todo, err := r.beginCopy(rep)
	if err != nil {
		return image{}, err
	}
	l := look{reply: rep, window: logSpan(0, firstWindow), sent: sent}
	if l.listed, err = rep.listing(stepRelist, r.files); err != nil {
		return image{}, err
	}
	hasLog := r.cursor != cursor{}
	for asked := []block{{}}; ; {
		differing, err := r.takeBlocks(l, asked)
		if err != nil {
			return image{}, err
		}
		if hasLog {
			err = r.follow(ctx, l)
		} else if l.listed.main != r.main.stamp {
			err = mainMoved
		}
		if err != nil {
			return image{}, err
		}
		if len(differing) == maxStride { // Hashing the rest is unlikely to save time.
			for i := range todo {
				todo[i].compare = false
			}
		}
		if todo = append(differing, todo...); len(todo) == 0 {
			break
		}
		stride := min(r.stride, len(todo))
		asked, todo = todo[:stride], todo[stride:]
		s := r.script()
		for _, b := range asked {
			b.ask(s, r.files.main)
		}
		if l, err = r.lookThoroughly(ctx, s, min(r.cursor.start(), firstWindow), firstWindow); err != nil {
			return image{}, err
		}
	}
	if !hasLog {
		return r.proveAtRest(ctx)
	}
	r.state = following
	return r.image, nil
}

// beginCopy takes the state of the files from before the first block was read, and lists the other blocks.
func (r *replica) beginCopy(rep reply) ([]block, error) {
	listed, err := rep.listing(stepList, r.files)
	if err != nil {
		return nil, err
	}
	start, err := rep.part(stepHeader, r.files.log, firstBytes(logHeaderSize), listed.log.size)
	if err != nil {
		return nil, err
	}
	first, err := rep.part(stepBlock(0), r.files.main, block{}.span(), listed.main.size)
	if err != nil {
		return nil, err
	}
	pageSize, err := readPageSize(first)
	if err != nil {
		return nil, err
	}
	r.cursor, r.main, r.drained, r.checkpointed = cursor{}, observe(listed.main), false, math.MaxInt64
	if header, ok := parseLogHeader(start); ok {
		r.cursor.header = header
		if done, _, ok := checkpointProgress(rep.index(), header); ok {
			r.checkpointed = done
		}
	} else if listed.main.size%int64(pageSize) != 0 {
		return nil, fmt.Errorf("%w: the file is cut short within a page", ErrCorrupt)
	}
	if pageSize != r.image.pageSize {
		r.image = image{pageSize: pageSize}
	}
	var todo []block
	for i := 1; int64(i)*blockSize < listed.main.size; i++ {
		todo = append(todo, block{i, int64(i)*blockSize < r.image.size()})
	}
	r.image.resize(int(listed.main.size / int64(pageSize)))
	return todo, nil
}

// takeBlocks stores the blocks in a reply, and returns those that turned out to need fetching.
func (r *replica) takeBlocks(l look, asked []block) (differing []block, err error) {
	pageSize := r.image.pageSize
	for _, b := range asked {
		first := b.index * (blockSize / pageSize)
		if b.compare {
			sum, err := l.digest(stepBlock(b.index), r.files.main)
			if err != nil {
				return nil, err
			}
			if sum != r.image.md5(first, blockSize/pageSize) {
				differing = append(differing, block{index: b.index})
			}
			continue
		}
		data, err := l.part(stepBlock(b.index), r.files.main, b.span(), min(r.main.size, l.listed.main.size))
		if err != nil {
			return nil, err
		}
		for i := first; i < len(r.image.pages) && len(data) >= pageSize; i, data = i+1, data[pageSize:] {
			if !r.logged[i] {
				r.image.put(i, data[:pageSize])
			}
		}
	}
	return differing, nil
}
