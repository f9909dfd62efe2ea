package adb

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
)

// ErrNoImage means that screencap ran but gave no sound PNG, as when a secure window is showing.
var ErrNoImage = errors.New("screencap gave no image")

// extractPNG finds the image among the warnings that screencap may print around it, and checks that
// every chunk is there and intact.
func extractPNG(out Output) ([]byte, error) {
	const signature = "\x89PNG\r\n\x1a\n"
	const overhead = 12 // a chunk's length, type and checksum
	start := bytes.Index(out.Stdout, []byte(signature))
	if start < 0 {
		return nil, fmt.Errorf("%w; it printed %q", ErrNoImage, excerpt(out.words()))
	}
	rest := out.Stdout[start+len(signature):]
	for {
		if len(rest) < overhead || uint64(binary.BigEndian.Uint32(rest)) > uint64(len(rest)-overhead) {
			return nil, fmt.Errorf("%w: %w", ErrNoImage, ErrTruncated)
		}
		size := overhead + int(binary.BigEndian.Uint32(rest))
		chunk := rest[4 : size-4]
		if crc32.ChecksumIEEE(chunk) != binary.BigEndian.Uint32(rest[size-4:]) {
			return nil, fmt.Errorf("%w: the PNG is damaged", ErrNoImage)
		}
		if rest = rest[size:]; string(chunk) == "IEND" {
			return out.Stdout[start : len(out.Stdout)-len(rest)], nil
		}
	}
}
