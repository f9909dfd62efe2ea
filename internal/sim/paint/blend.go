package paint

import (
	"encoding/binary"
	"image"
	"image/color"
)

// ink is a premultiplied colour of 16 bits a channel. It gives the pixels of package draw,
// which blends each one, though nearly all of a screen is like its neighbour.
type ink struct{ r, g, b, a uint32 }

const opaque = 0xffff

func inkOf(c Color) (i ink) {
	i.r, i.g, i.b, i.a = colorOf(c).RGBA()
	return i
}

func colorOf(c Color) color.NRGBA {
	return color.NRGBA{R: uint8(c >> 16), G: uint8(c >> 8), B: uint8(c), A: uint8(c >> 24)}
}

// over returns a pixel, whose lowest byte is red, once the ink covers so much of it.
func (i ink) over(pixel uint32, coverage byte) uint32 {
	cover := uint32(coverage) * 0x101
	kept := (opaque - i.a*cover/opaque) * 0x101
	mix := func(under, ink uint32) uint32 { return (under&0xff*kept + ink*cover) / opaque >> 8 & 0xff }
	return mix(pixel, i.r) | mix(pixel>>8, i.g)<<8 | mix(pixel>>16, i.b)<<16 | mix(pixel>>24, i.a)<<24
}

func rowOf(dst *image.RGBA, area image.Rectangle, y int) []byte {
	return dst.Pix[dst.PixOffset(area.Min.X, y):][:4*area.Dx()]
}

func fill(dst *image.RGBA, area image.Rectangle, i ink) {
	// Rows that are alike beneath the ink are blended once.
	for y := area.Min.Y; y < area.Max.Y; {
		first := y
		row := rowOf(dst, area, y)
		for y++; y < area.Max.Y && (i.a == opaque || string(rowOf(dst, area, y)) == string(row)); {
			y++
		}
		i.fillRow(row)
		for alike := first + 1; alike < y; alike++ {
			copy(rowOf(dst, area, alike), row)
		}
	}
}

func (i ink) fillRow(row []byte) {
	under, blended := uint32(0), i.over(0, 0xff)
	if i.a == opaque {
		binary.LittleEndian.PutUint32(row, blended)
		for done := 4; done < len(row); done *= 2 {
			copy(row[done:], row[:done])
		}
		return
	}
	for ; len(row) >= 4; row = row[4:] {
		if pixel := binary.LittleEndian.Uint32(row); pixel != under {
			under, blended = pixel, i.over(pixel, 0xff)
		}
		binary.LittleEndian.PutUint32(row, blended)
	}
}

// shades keeps what each coverage of an ink makes of a ground, as a screen has few such pairs.
type shades map[[2]uint32]*[256]uint32

const maxShades = 512

func (s shades) of(c Color, ground uint32) *[256]uint32 {
	key := [2]uint32{uint32(c), ground}
	table := s[key]
	if table == nil {
		if len(s) >= maxShades {
			clear(s)
		}
		table = new([256]uint32)
		for i, cover := inkOf(c), 0; cover < len(table); cover++ {
			table[cover] = i.over(ground, byte(cover))
		}
		s[key] = table
	}
	return table
}

func (s shades) stamp(dst *image.RGBA, area image.Rectangle, l *layer) {
	const full = 1<<64 - 1
	middle := area.Min.Add(area.Max).Div(2)
	ground := binary.LittleEndian.Uint32(dst.Pix[dst.PixOffset(middle.X, middle.Y):])
	i, shade, width := inkOf(l.ink), s.of(l.ink, ground), area.Dx()
	solid := uint64(shade[0xff]) * (1<<32 + 1)
	masked, at := l.mask.PixOffset(area.Min.X-l.offset.X, area.Min.Y-l.offset.Y), dst.PixOffset(area.Min.X, area.Min.Y)
	for range area.Dy() {
		covers, row := l.mask.Pix[masked:][:width], dst.Pix[at:][:4*width]
		masked, at = masked+l.mask.Stride, at+dst.Stride
		// A large figure is mostly clear or full. To ask that of a glyph's pixels costs more than it saves.
		for ; len(covers) >= 8 && width > 32; covers, row = covers[8:], row[32:] {
			switch eight, pixels := binary.LittleEndian.Uint64(covers), (*[32]byte)(row); {
			case eight == full && i.a == opaque:
				binary.LittleEndian.PutUint64(pixels[0:], solid)
				binary.LittleEndian.PutUint64(pixels[8:], solid)
				binary.LittleEndian.PutUint64(pixels[16:], solid)
				binary.LittleEndian.PutUint64(pixels[24:], solid)
			case eight != 0:
				i.stampRow(row, covers[:8], ground, shade)
			}
		}
		i.stampRow(row, covers, ground, shade)
	}
}

func (i *ink) stampRow(row, covers []byte, ground uint32, shade *[256]uint32) {
	for x, cover := range covers {
		pixel := (*[4]byte)(row[4*x : 4*x+4])
		if under := binary.LittleEndian.Uint32(pixel[:]); under == ground {
			binary.LittleEndian.PutUint32(pixel[:], shade[cover])
		} else if cover != 0 {
			binary.LittleEndian.PutUint32(pixel[:], i.over(under, cover))
		}
	}
}
