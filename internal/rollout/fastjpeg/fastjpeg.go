// Package fastjpeg encodes screenshots as baseline JPEG, with the tables of package
// image/jpeg. Most of a screen is squares of one colour, which need no transform,
// so it is several times quicker.
package fastjpeg

import (
	"encoding/binary"
	"image"
	"iter"
	"math/bits"
	"slices"
)

const (
	// side is that of a unit: four blocks of brightness, and one of each colour at half the resolution.
	side         = 16
	endOfBlock   = 0x00
	sixteenZeros = 0xf0
)

type (
	unit  [side][4 * side]byte
	block [64]float32
)

type encoder struct {
	out     []byte
	pending uint64
	count   uint
	tables  [2]tables
	zigzag  [64]uint8
	// lastDC has the previous block's, of each of Y, Cb and Cr.
	lastDC [3]int32
}

// Append adds img to out, without alpha. The quality is from 1 to 100.
func Append(out []byte, img *image.RGBA, quality int) []byte {
	return AppendBands(out, img.Rect.Size(), slices.Values([]*image.RGBA{img}), quality)
}

// AppendBands is Append for a picture that comes in bands of its full width, from the top down.
// The height of all but the last is a multiple of 16.
func AppendBands(out []byte, size image.Point, bands iter.Seq[*image.RGBA], quality int) []byte {
	e := &encoder{out: out, zigzag: zigzag()}
	e.writeHeader(size, quality)
	for band := range bands {
		e.band(band)
	}
	e.put(0x7f, 7) // fills the last byte
	return append(e.out, 0xff, 0xd9)
}

func (e *encoder) band(img *image.RGBA) {
	var u unit
	flat, same := false, e.sameFlatUnit()
	for top := 0; top < img.Rect.Dy(); top += side {
		for left := 0; left < img.Rect.Dx(); left += side {
			if flat && u.repeatsAt(img, left, top) {
				e.put(same.bits, same.length)
				continue
			}
			u.load(img, left, top)
			flat = u.isFlat(0, 0, side)
			e.unit(&u, flat)
		}
	}
}

// load repeats the last row and column where the picture ends.
func (u *unit) load(img *image.RGBA, left, top int) {
	width, height := img.Rect.Dx(), img.Rect.Dy()
	for y := range u {
		row := img.Pix[min(top+y, height-1)*img.Stride:][4*left : 4*width]
		for at := copy(u[y][:], row); at < len(u[y]); at += 4 {
			copy(u[y][at:], row[len(row)-4:])
		}
	}
}

// repeatsAt reports whether the picture has this flat unit again.
func (u *unit) repeatsAt(img *image.RGBA, left, top int) bool {
	if left+side > img.Rect.Dx() {
		return false
	}
	for y := top; y < min(top+side, img.Rect.Dy()); y++ {
		if string(img.Pix[y*img.Stride+4*left:][:4*side]) != string(u[0][:]) {
			return false
		}
	}
	return true
}

// isFlat reports whether a square has one colour.
func (u *unit) isFlat(left, top, size int) bool {
	pair := uint64(binary.LittleEndian.Uint32(u[top][4*left:])) * (1<<32 + 1)
	for at := 4 * left; at < 4*(left+size); at += 8 {
		if binary.LittleEndian.Uint64(u[top][at:]) != pair {
			return false
		}
	}
	for y := top + 1; y < top+size; y++ {
		if string(u[y][4*left:4*(left+size)]) != string(u[top][4*left:4*(left+size)]) {
			return false
		}
	}
	return true
}

func (u *unit) brightness(x, y int) float32 {
	p := u[y][4*x:][:3]
	return float32(19595*int32(p[0])+38470*int32(p[1])+7471*int32(p[2]))/65536 - 128
}

// colour is the mean of two pixels by two.
func (u *unit) colour(x, y int) (cb, cr float32) {
	upper, lower := u[y][4*x:][:8], u[y+1][4*x:][:8]
	sum := func(i int) int32 { return int32(upper[i]) + int32(upper[i+4]) + int32(lower[i]) + int32(lower[i+4]) }
	r, g, b := sum(0), sum(1), sum(2)
	return float32(-11056*r-21712*g+32768*b) / (4 << 16), float32(32768*r-27440*g-5328*b) / (4 << 16)
}

// sameFlatUnit returns the 32 bits of a unit that has the one colour of the unit before it.
func (e *encoder) sameFlatUnit() (all code) {
	for _, table := range []int{0, 0, 0, 0, 1, 1} {
		for _, c := range []code{e.tables[table].dc[0], e.tables[table].ac[endOfBlock]} {
			all = code{all.bits<<c.length | c.bits, all.length + c.length}
		}
	}
	return all
}

func (e *encoder) unit(u *unit, flat bool) {
	for quarter := range 4 {
		left, top := quarter%2*8, quarter/2*8
		if flat || u.isFlat(left, top, 8) {
			e.flatBlock(0, u.brightness(left, top))
			continue
		}
		var b block
		for i := range b {
			b[i] = u.brightness(left+i&7, top+i>>3)
		}
		e.block(0, &b)
	}
	if flat {
		cb, cr := u.colour(0, 0)
		e.flatBlock(1, cb)
		e.flatBlock(2, cr)
		return
	}
	var cb, cr block
	for i := range cb {
		cb[i], cr[i] = u.colour(2*(i&7), 2*(i>>3))
	}
	e.block(1, &cb)
	e.block(2, &cr)
}

func (e *encoder) flatBlock(component int, level float32) {
	t := e.startBlock(component, 64*level)
	e.value(&t.ac, endOfBlock, 0)
}

func (e *encoder) startBlock(component int, sum float32) *tables {
	t := &e.tables[min(component, 1)]
	dc := round(sum * t.factors[0])
	e.value(&t.dc, 0, dc-e.lastDC[component])
	e.lastDC[component] = dc
	return t
}

func (e *encoder) block(component int, b *block) {
	b.transform()
	t, zeros := e.startBlock(component, b[0]), 0
	for i := 1; i < len(b); i++ {
		ac := round(b[e.zigzag[i]&63] * t.factors[i])
		if ac == 0 {
			zeros++
			continue
		}
		for ; zeros >= 16; zeros -= 16 {
			e.value(&t.ac, sixteenZeros, 0)
		}
		e.value(&t.ac, zeros<<4, ac)
		zeros = 0
	}
	if zeros > 0 {
		e.value(&t.ac, endOfBlock, 0)
	}
}

// round needs no branch, as no coefficient is below -4096.
func round(v float32) int32 { return int32(v+4096.5) - 4096 }

// transform is the cosine transform of Arai, Agui and Nakajima, whose gains are left in.
func (b *block) transform() {
	var turned block
	transformRows(&turned, b)
	transformRows(b, &turned)
}

// transformRows writes each row's result as a column.
func transformRows(to, from *block) {
	for y := range 8 {
		v := from[8*y:][:8]
		s0, s1, s2, s3 := v[0]+v[7], v[1]+v[6], v[2]+v[5], v[3]+v[4]
		d0, d1, d2, d3 := v[0]-v[7], v[1]-v[6], v[2]-v[5], v[3]-v[4]
		even := (s1 - s2 + s0 - s3) * 0.707106781
		to[y], to[32+y] = s0+s3+s1+s2, s0+s3-s1-s2
		to[16+y], to[48+y] = s0-s3+even, s0-s3-even
		shared, middle := (d3+d2-d1-d0)*0.382683433, (d2+d1)*0.707106781
		low, high := (d3+d2)*0.541196100+shared, (d1+d0)*1.306562965+shared
		to[40+y], to[24+y] = d0-middle+low, d0-middle-low
		to[8+y], to[56+y] = d0+middle+high, d0+middle-high
	}
}

// value writes the symbol that has prefix and the size of v, and then v.
func (e *encoder) value(codes *[256]code, prefix int, v int32) {
	size := uint(bits.Len32(uint32(max(v, -v))))
	if v < 0 {
		v--
	}
	c := codes[uint8(prefix)|uint8(size)]
	e.put(c.bits<<size|uint32(v)&(1<<size-1), c.length+size)
}

func (e *encoder) put(value uint32, length uint) {
	e.pending = e.pending<<length | uint64(value)
	for e.count += length; e.count >= 8; {
		e.count -= 8
		next := byte(e.pending >> e.count)
		e.out = append(e.out, next)
		if next == 0xff {
			e.out = append(e.out, 0) // or it would start a marker
		}
	}
}
