// Package fastpng encodes screenshots. A screen is mostly rows like the one
// above and runs of one colour, so this looks for nothing else, and is many times
// quicker than package image/png at the price of a larger file.
package fastpng

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"math/bits"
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
	width, height := img.Rect.Dx(), img.Rect.Dy()
	out = appendChunk(append(out, signature...), "IHDR", func(out []byte) []byte {
		out = binary.BigEndian.AppendUint32(out, uint32(width))
		out = binary.BigEndian.AppendUint32(out, uint32(height))
		return append(out, 8, trueColor, 0, 0, 0)
	})
	out = appendChunk(out, "IDAT", func(out []byte) []byte {
		z := newDeflater(out)
		above := make([]byte, 4*width)
		for y := range height {
			row := img.Pix[y*img.Stride:][:4*width]
			z.row(row, above)
			above = row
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

// deflater writes a zlib stream of one block with the fixed Huffman codes (RFC 1950 and 1951).
type deflater struct {
	out     []byte
	pending uint64
	count   uint
	a, b    uint64 // Adler-32, reduced after each row
	codes   [288]struct{ bits, length uint16 }
}

func newDeflater(out []byte) *deflater {
	z := &deflater{out: append(out, 0x78, 0x01), a: 1}
	for symbol := range uint16(len(z.codes)) {
		code, length := 0xc0+symbol-280, uint16(8)
		switch {
		case symbol < 144:
			code = 0x30 + symbol
		case symbol < 256:
			code, length = 0x190+symbol-144, 9
		case symbol < 280:
			code, length = symbol-256, 7
		}
		z.codes[symbol].bits, z.codes[symbol].length = bits.Reverse16(code)>>(16-length), length
	}
	z.put(0b011, 3) // the last block, with fixed codes
	return z
}

func (z *deflater) put(value uint64, length uint) {
	z.pending |= value << z.count
	if z.count += length; z.count >= 32 {
		z.out = binary.LittleEndian.AppendUint32(z.out, uint32(z.pending))
		z.pending >>= 32
		z.count -= 32
	}
}

func (z *deflater) symbol(symbol int) {
	z.put(uint64(z.codes[symbol].bits), uint(z.codes[symbol].length))
}

func (z *deflater) literal(value byte) {
	z.symbol(int(value))
	z.a += uint64(value)
	z.b += z.a
}

// row writes the difference from the row above, as runs of equal pixels.
func (z *deflater) row(row, above []byte) {
	z.literal(filterUp)
	if len(row) > 0 && bytes.Equal(row, above) {
		z.run(0, len(row)/4)
		row = nil
	}
	for at := 0; at < len(row); {
		start, pixel := at, difference(row[at:], above[at:])
		at += 4
		for pixel == 0 && at+32 <= len(row) && [32]byte(row[at:]) == [32]byte(above[at:]) {
			at += 32
		}
		for at < len(row) && difference(row[at:], above[at:]) == pixel {
			at += 4
		}
		z.run(pixel, (at-start)/4)
	}
	z.a, z.b = z.a%adlerPrime, z.b%adlerPrime
}

// difference subtracts red, green and blue at once, with no borrow between them.
func difference(pixel, above []byte) uint32 {
	const high = 0x80808080
	x, y := binary.LittleEndian.Uint32(pixel), binary.LittleEndian.Uint32(above)
	return (((x | high) - (y &^ high)) ^ ((x ^ ^y) & high)) & 0xffffff
}

// run writes a pixel, and then copies of it.
func (z *deflater) run(pixel uint32, times int) {
	r, g, b := byte(pixel), byte(pixel>>8), byte(pixel>>16)
	z.literal(r)
	z.literal(g)
	z.literal(b)
	copies, sum := uint64(times-1), uint64(r)+uint64(g)+uint64(b)
	z.b += copies*(3*z.a+3*uint64(r)+2*uint64(g)+uint64(b)) + 3*sum*(copies*(copies-1)/2)
	z.a += copies * sum
	for left := (times - 1) * pixelSize; left > 0; left -= maxMatch {
		z.match(min(left, maxMatch))
	}
}

// match copies length bytes from one pixel back.
func (z *deflater) match(length int) {
	switch beyond := uint(length - 3); {
	case length == maxMatch:
		z.symbol(285)
	case beyond < 8:
		z.symbol(257 + int(beyond))
	default:
		extra := uint(bits.Len(beyond)) - 3
		z.symbol(257 + int(4*extra+beyond>>extra))
		z.put(uint64(beyond&(1<<extra-1)), extra)
	}
	z.put(0b01000, 5) // distance 3 is code 2, written backwards
}

func (z *deflater) finish() []byte {
	z.symbol(endOfBlock)
	for left := int(z.count); left > 0; left -= 8 {
		z.out = append(z.out, byte(z.pending))
		z.pending >>= 8
	}
	return binary.BigEndian.AppendUint32(z.out, uint32(z.b<<16|z.a))
}
