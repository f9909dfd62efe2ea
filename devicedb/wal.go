package devicedb

import (
	"bytes"
	"encoding/binary"
	"fmt"
)

// The write-ahead log: https://www.sqlite.org/fileformat2.html#the_write_ahead_log
const (
	logHeaderSize   = 32
	frameHeaderSize = 24
	logMagic        = 0x377f0682 // plus 1 if checksums read big-endian words
	logVersion      = 3007000
)

// logHeader identifies one generation of the log: every restart writes new salts.
type logHeader [logHeaderSize]byte

// parseLogHeader reports false for a log that SQLite would treat as empty.
func parseLogHeader(data []byte) (logHeader, bool) {
	if len(data) < logHeaderSize {
		return logHeader{}, false
	}
	h := logHeader(data[:logHeaderSize])
	valid := h.word(0)&^1 == logMagic && h.word(1) == logVersion && validPageSize(h.pageSize()) &&
		h.extend(checksum{}, h[:24]) == readChecksum(h[24:])
	return h, valid
}

func (h logHeader) word(i int) uint32 { return binary.BigEndian.Uint32(h[4*i:]) }
func (h logHeader) pageSize() int     { return int(h.word(2)) }
func (h logHeader) frameSize() int64  { return frameHeaderSize + int64(h.pageSize()) }
func (h logHeader) hasSalts(salts []byte) bool {
	return bytes.Equal(h[16:24], salts)
}

// follows reports whether exactly one restart leads from old to h: each adds one to the first salt.
func (h logHeader) follows(old logHeader) bool {
	return h.word(4) == old.word(4)+1 && h.pageSize() == old.pageSize()
}

type checksum [2]uint32

func readChecksum(data []byte) checksum {
	return checksum{binary.BigEndian.Uint32(data), binary.BigEndian.Uint32(data[4:])}
}

func (h logHeader) extend(sum checksum, data []byte) checksum {
	a, b := sum[0], sum[1]
	bigEndian := h.word(0)&1 == 1
	for ; len(data) >= 8; data = data[8:] {
		x, y := binary.LittleEndian.Uint32(data), binary.LittleEndian.Uint32(data[4:])
		if bigEndian {
			x, y = binary.BigEndian.Uint32(data), binary.BigEndian.Uint32(data[4:])
		}
		a += x + b
		b += y + a
	}
	return checksum{a, b}
}

// cursor is a place in one generation of the log, just after a commit.
type cursor struct {
	header logHeader
	frames int64
	// anchor is the header of that commit's frame. Its checksum covers the generation's whole history.
	anchor [frameHeaderSize]byte
}

// start is where reading resumes: at the anchor, so that it is checked again.
func (c cursor) start() int64 {
	return logHeaderSize + max(c.frames-1, 0)*c.header.frameSize()
}

// anchored reports whether data, read from c.start(), belongs to the history that led to c.
func (c cursor) anchored(data []byte) bool {
	return c.frames == 0 || int64(len(data)) >= c.header.frameSize() && bytes.HasPrefix(data, c.anchor[:])
}

// commits is what a stretch of the log adds to a cursor.
type commits struct {
	next   cursor
	frames []byte // whole transactions only
	// ended says that a frame was seen which does not continue the log. Without it the data ran out first.
	ended bool
}

// scan checks the frames in data, which was read from c.start() and is anchored.
func (c cursor) scan(data []byte) commits {
	size, sum := int(c.header.frameSize()), readChecksum(c.header[24:])
	if c.frames > 0 {
		data, sum = data[size:], readChecksum(c.anchor[16:])
	}
	found := commits{next: c}
	for at := 0; len(data)-at >= frameHeaderSize; at += size {
		frame := data[at:min(at+size, len(data))]
		if !c.header.hasSalts(frame[8:16]) || binary.BigEndian.Uint32(frame) == 0 {
			found.ended = true
			break
		}
		if len(frame) < size {
			break
		}
		sum = c.header.extend(c.header.extend(sum, frame[:8]), frame[frameHeaderSize:])
		if sum != readChecksum(frame[16:]) {
			found.ended = true
			break
		}
		if binary.BigEndian.Uint32(frame[4:]) != 0 {
			found.frames = data[:at+size]
			found.next.frames = c.frames + int64(len(found.frames)/size)
			found.next.anchor = [frameHeaderSize]byte(frame)
		}
	}
	return found
}

// applyTo writes the commits into im, or nothing if it fails, and reports whether a page changed.
// It notes the index of each page in logged, if that is not nil.
func (c commits) applyTo(im *image, logged map[int]bool) (changed bool, err error) {
	if len(c.frames) == 0 {
		return false, nil
	}
	if size := c.next.header.pageSize(); size != im.pageSize {
		return false, fmt.Errorf("%w: its pages have %d bytes but those of its -wal file have %d", ErrCorrupt, im.pageSize, size)
	}
	count := int64(binary.BigEndian.Uint32(c.next.anchor[4:]))
	if err := checkSize("the database", count*int64(im.pageSize)); err != nil {
		return false, err
	}
	im.resize(int(count))
	size := int(c.next.header.frameSize())
	// Backwards, so that a page written many times is copied once.
	written := map[int]bool{}
	for end := len(c.frames); end > 0; end -= size {
		frame := c.frames[end-size : end]
		index := int(binary.BigEndian.Uint32(frame)) - 1
		if index < 0 || index >= len(im.pages) || written[index] {
			continue
		}
		written[index] = true
		changed = im.put(index, frame[frameHeaderSize:]) || changed
		if logged != nil {
			logged[index] = true
		}
	}
	return changed, nil
}

// The start of the -shm file: https://www.sqlite.org/walformat.html#the_wal_index_header
const indexHeaderSize = 136

// checkpointProgress reads how many frames of h's generation checkpoints have finished copying into
// the main file, and how many they have set out to copy. Every Android ABI is little-endian.
func checkpointProgress(index []byte, h logHeader) (done, begun int64, ok bool) {
	if len(index) < indexHeaderSize || !h.hasSalts(index[32:40]) {
		return 0, 0, false
	}
	return int64(binary.LittleEndian.Uint32(index[96:])), int64(binary.LittleEndian.Uint32(index[128:])), true
}
