package paint

import (
	"encoding/binary"
	"image"
	"image/color"
	"sync"
)

// stamp draws ink through a mask that is moved by offset. Its pixels are those of draw.DrawMask, which
// blends each one, though nearly all of a large mask is clear or full.
func (c Canvas) stamp(mask *image.Alpha, offset image.Point, ink Color) {
	const most, full = 0xffff, 1<<64 - 1
	area := mask.Rect.Add(offset).Intersect(c.clip).Intersect(c.frame.Rect)
	r, g, b, a := colorOf(ink).RGBA()
	solid, width := r>>8|g>>8<<8|b>>8<<16|a>>8<<24, area.Dx()
	for y := area.Min.Y; y < area.Max.Y; y++ {
		covers := mask.Pix[mask.PixOffset(area.Min.X-offset.X, y-offset.Y):][:width]
		row := c.frame.Pix[c.frame.PixOffset(area.Min.X, y):][:4*width]
		for x := 0; x < width; x++ {
			switch cover := uint32(covers[x]); {
			case cover == 0:
				for x+9 <= width && binary.LittleEndian.Uint64(covers[x+1:]) == 0 {
					x += 8
				}
			case cover == 0xff && a == most:
				binary.LittleEndian.PutUint32(row[4*x:], solid)
				for pair := uint64(solid) * (1<<32 + 1); x+9 <= width && binary.LittleEndian.Uint64(covers[x+1:]) == full; x += 8 {
					pixels := (*[32]byte)(row[4*x+4:])
					binary.LittleEndian.PutUint64(pixels[0:], pair)
					binary.LittleEndian.PutUint64(pixels[8:], pair)
					binary.LittleEndian.PutUint64(pixels[16:], pair)
					binary.LittleEndian.PutUint64(pixels[24:], pair)
				}
			default:
				cover *= 0x101
				kept, pixel := (most-a*cover/most)*0x101, (*[4]byte)(row[4*x:])
				pixel[0] = uint8((uint32(pixel[0])*kept + r*cover) / most >> 8)
				pixel[1] = uint8((uint32(pixel[1])*kept + g*cover) / most >> 8)
				pixel[2] = uint8((uint32(pixel[2])*kept + b*cover) / most >> 8)
				pixel[3] = uint8((uint32(pixel[3])*kept + a*cover) / most >> 8)
			}
		}
	}
}

func colorOf(c Color) color.NRGBA {
	return color.NRGBA{R: uint8(c >> 16), G: uint8(c >> 8), B: uint8(c), A: uint8(c >> 24)}
}

// maxMaskBytes bounds the masks that are kept.
const maxMaskBytes = 32 << 20

// masks keeps the coverage of figures, as a shop draws the same few again and again.
type masks struct {
	mu    sync.RWMutex
	kept  map[string]*image.Alpha
	bytes int
}

// mask returns what draw gives, which must depend on the numbers alone.
func (c Canvas) mask(numbers []int64, draw func() *image.Alpha) *image.Alpha {
	if c.fonts == nil {
		return draw()
	}
	m, key := &c.fonts.masks, make([]byte, 0, 128)
	for _, n := range numbers {
		key = binary.AppendVarint(key, n)
	}
	m.mu.RLock()
	mask := m.kept[string(key)]
	m.mu.RUnlock()
	if mask != nil {
		return mask
	}
	mask = draw()
	m.mu.Lock()
	defer m.mu.Unlock()
	const overhead = 128
	size := len(key) + len(mask.Pix) + overhead
	if m.kept == nil || m.bytes+size > maxMaskBytes {
		m.kept, m.bytes = map[string]*image.Alpha{}, 0
	}
	m.kept[string(key)], m.bytes = mask, m.bytes+size
	return mask
}
