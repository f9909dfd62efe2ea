// Package fastpng encodes screenshots. A screen is mostly rows like the one
// above and runs of one colour, so this looks for nothing else, and is many times
// quicker than package image/png at the price of a larger file.
package fastpng

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"iter"
	"math/bits"
	"slices"
	"sync"
)

const (
	signature  = "\x89PNG\r\n\x1a\n"
	trueColor  = 2
	filterUp   = 2
	pixelSize  = 3
	maxMatch   = 258
	endOfBlock = 256
	adlerPrime = 65521
)

// Append adds img to out as a PNG without alpha.
func Append(out []byte, img *image.RGBA) []byte {
	return AppendBands(out, img.Rect.Size(), slices.Values([]*image.RGBA{img}))
}

// AppendBands is Append for a picture that comes in bands of its full width, from the top down.
func AppendBands(out []byte, size image.Point, bands iter.Seq[*image.RGBA]) []byte {
	width, height := size.X, size.Y
	out = appendChunk(append(out, signature...), "IHDR", func(out []byte) []byte {
		out = binary.BigEndian.AppendUint32(out, uint32(width))
		out = binary.BigEndian.AppendUint32(out, uint32(height))
		return append(out, 8, trueColor, 0, 0, 0)
	})
	out = appendChunk(out, "IDAT", func(out []byte) []byte {
		z := newDeflater(out, width)
		last := make([]byte, 4*width)
		for band := range bands {
			above := last
			for y := range band.Rect.Dy() {
				row := band.Pix[y*band.Stride:][:4*width]
				z.row(row, above)
				above = row
			}
			copy(last, above) // The next band may overwrite this one.
		}
		return z.finish()
	})
	return appendChunk(out, "IEND", func(out []byte) []byte { return out })
}

func appendChunk(out []byte, kind string, content func([]byte) []byte) []byte {
	start := len(out)
	out = content(append(append(out, 0, 0, 0, 0), kind...))
	binary.BigEndian.PutUint32(out[start:], uint32(len(out)-start-8))
	return binary.BigEndian.AppendUint32(out, crc32.ChecksumIEEE(out[start+4:]))
}

// code is some bits of the stream, with their number in its lowest byte.
type code uint64

func (c code) then(next code) code { return (c + next&0xff) | next>>8<<((8+c)&63) }

// codes are the fixed Huffman codes (RFC 1951) of each symbol, and of each length that is copied from one pixel back.
type codes struct {
	symbol [288]code
	match  [maxMatch + 1]code
}

var fixedCodes = sync.OnceValue(func() *codes {
	c := new(codes)
	for symbol := range uint16(len(c.symbol)) {
		value, length := 0xc0+symbol-280, uint16(8)
		switch {
		case symbol < 144:
			value = 0x30 + symbol
		case symbol < 256:
			value, length = 0x190+symbol-144, 9
		case symbol < 280:
			value, length = symbol-256, 7
		}
		c.symbol[symbol] = code(bits.Reverse16(value)>>(16-length))<<8 | code(length)
	}
	const onePixelBack = 0b01000<<8 | 5 // distance 3 is code 2, written backwards
	for beyond := range code(maxMatch - pixelSize) {
		extra := code(max(0, bits.Len(uint(beyond))-3))
		c.match[beyond+pixelSize] = c.symbol[257+4*extra+beyond>>extra].then(beyond&(1<<extra-1)<<8 | extra).then(onePixelBack)
	}
	c.match[maxMatch] = c.symbol[285].then(onePixelBack)
	return c
})

// bitCursor is where a stream ends: after count pending bits of the byte at.
type bitCursor struct {
	at             int
	pending, count uint64
}

// put needs eight bytes of room.
func (c bitCursor) put(out []byte, bits code) bitCursor {
	c.pending |= uint64(bits>>8) << (c.count & 7)
	c.count += uint64(bits & 0xff)
	binary.LittleEndian.PutUint64(out[c.at:], c.pending)
	return bitCursor{c.at + int(c.count>>3), c.pending >> (c.count & 56), c.count & 7}
}

// deflater writes a zlib stream (RFC 1950) of one block.
type deflater struct {
	out   []byte
	end   bitCursor
	a, b  uint64 // Adler-32, reduced after each row
	codes *codes
	runs  []run
}

// run is pixels that differ alike from those above them, as far as the start of the next.
type run struct{ start, difference uint32 }

func newDeflater(out []byte, width int) *deflater {
	const lastBlockWithFixedCodes = 0b011
	out = append(out, 0x78, 0x01)
	return &deflater{out: out, end: bitCursor{at: len(out), pending: lastBlockWithFixedCodes, count: 3}, a: 1, codes: fixedCodes(), runs: make([]run, width+2)}
}

// room makes space for so many more bytes.
func (z *deflater) room(size int) []byte {
	z.out = slices.Grow(z.out[:z.end.at], size+16)
	z.out = z.out[:cap(z.out)]
	return z.out
}

// row writes the difference from the row above, as runs of equal pixels: one pixel, and then copies of it.
func (z *deflater) row(row, above []byte) {
	out, symbol, match := z.room(len(row)), &z.codes.symbol, &z.codes.match
	end, a, b := z.end.put(out, symbol[filterUp]), z.a+filterUp, z.b+z.a+filterUp
	runs := findRuns(z.runs, row, above)
	for i, next := range runs[1:] {
		pixel, times := runs[i].difference, uint64(next.start-runs[i].start)
		red, green, blue := uint64(byte(pixel)), uint64(byte(pixel>>8)), uint64(byte(pixel>>16))
		copies := (times - 1) * pixelSize
		end = end.put(out, symbol[red].then(symbol[green]).then(symbol[blue]).then(match[min(copies, maxMatch)]))
		for ; copies > maxMatch; copies -= maxMatch {
			end = end.put(out, match[min(copies-maxMatch, maxMatch)])
		}
		sum := red + green + blue
		b += times*(3*a+3*red+2*green+blue) + sum*(3*times*(times-1)/2)
		a += times * sum
	}
	z.end, z.a, z.b = end, a%adlerPrime, b%adlerPrime
}

// findRuns ends with an empty run. In text, whether a run goes on cannot be predicted,
// so neither this nor its caller branches on it.
func findRuns(runs []run, row, above []byte) []run {
	const stride = 32
	count, last, at := 0, uint32(1<<24), 0
	note := func(at int, pixel uint64) {
		next := uint32(pixel) & 0xffffff
		runs[count] = run{uint32(at / 4), next}
		count, last = count+int(-(next^last)>>31), next
	}
	if bytes.Equal(row, above) {
		note(0, 0)
		at = len(row)
	}
	for ; at+stride <= len(row); at += stride {
		if last == 0 {
			if at = skipEqual(row, above, at); at+stride > len(row) {
				break
			}
		}
		x, y := (*[stride]byte)(row[at:]), (*[stride]byte)(above[at:])
		for i := 0; i <= stride-8; i += 8 {
			pair := difference(word(x[i:]), word(y[i:]))
			note(at+i, pair)
			note(at+i+4, pair>>32)
		}
	}
	for ; at < len(row); at += 4 {
		note(at, difference(uint64(binary.LittleEndian.Uint32(row[at:])), uint64(binary.LittleEndian.Uint32(above[at:]))))
	}
	runs[count].start = uint32(len(row) / 4)
	return runs[:count+1]
}

// skipEqual passes most of the pixels from at on that are those above them.
func skipEqual(row, above []byte, at int) int {
	above = above[:len(row)]
	for ; at+32 <= len(row); at += 32 {
		x, y := (*[32]byte)(row[at:at+32]), (*[32]byte)(above[at:at+32])
		if (word(x[:])^word(y[:]))|(word(x[8:])^word(y[8:]))|(word(x[16:])^word(y[16:]))|(word(x[24:])^word(y[24:])) != 0 {
			break
		}
	}
	return at
}

func word(b []byte) uint64 { return binary.LittleEndian.Uint64(b) }

// difference subtracts eight bytes at once, with no borrow between them.
func difference(x, y uint64) uint64 {
	const high = 0x8080808080808080
	return ((x | high) - (y &^ high)) ^ ((x ^ ^y) & high)
}

func (z *deflater) finish() []byte {
	out := z.room(0)
	end := z.end.put(out, z.codes.symbol[endOfBlock])
	out[end.at] = byte(end.pending)
	return binary.BigEndian.AppendUint32(out[:end.at+int(min(end.count, 1))], uint32(z.b<<16|z.a))
}
