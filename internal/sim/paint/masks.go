package paint

import (
	"encoding/binary"
	"image"
	"sync"
)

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
