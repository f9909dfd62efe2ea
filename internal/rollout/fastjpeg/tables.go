package fastjpeg

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/jpeg"
	"math"
)

// The markers of the segments that are read.
const (
	startOfFrame = 0xc0
	huffman      = 0xc4
	startOfScan  = 0xda
	quantization = 0xdb
)

type code struct {
	bits   uint32
	length uint
}

// tables are those of brightness, or of colour.
type tables struct {
	// factors quantize what transform returns, in zigzag order.
	factors [64]float32
	dc, ac  [256]code
}

// writeHeader has package jpeg write the header, and reads the tables back from it.
// So a quality means the same here as there.
func (e *encoder) writeHeader(size image.Point, quality int) {
	var sample bytes.Buffer
	_ = jpeg.Encode(&sample, image.NewRGBA(image.Rect(0, 0, 1, 1)), &jpeg.Options{Quality: quality}) // A buffer takes every write.
	file := sample.Bytes()
	for at := 2; ; {
		marker, end := file[at+1], at+2+int(binary.BigEndian.Uint16(file[at+2:]))
		switch body := file[at+4 : end]; marker {
		case startOfFrame:
			binary.BigEndian.PutUint16(body[1:], uint16(size.Y))
			binary.BigEndian.PutUint16(body[3:], uint16(size.X))
		case quantization:
			e.readSteps(body)
		case huffman:
			e.readCodes(body)
		case startOfScan:
			e.out = append(e.out, file[:end]...)
			return
		}
		at = end
	}
}

func (e *encoder) readSteps(body []byte) {
	gain := [8]float64{1}
	for k := 1; k < 8; k++ {
		gain[k] = math.Sqrt2 * math.Cos(float64(k)*math.Pi/16)
	}
	for ; len(body) > 0; body = body[65:] {
		for i, step := range body[1:65] {
			e.tables[body[0]].factors[i] = float32(1 / (8 * float64(step) * gain[e.zigzag[i]/8] * gain[e.zigzag[i]%8]))
		}
	}
}

func (e *encoder) readCodes(body []byte) {
	for len(body) > 0 {
		codes := &e.tables[body[0]&1].dc
		if body[0]>>4 == 1 {
			codes = &e.tables[body[0]&1].ac
		}
		counts, next := body[1:17], uint32(0)
		body = body[17:]
		for i, count := range counts {
			for _, symbol := range body[:count] {
				codes[symbol] = code{next, uint(i + 1)}
				next++
			}
			body, next = body[count:], next<<1
		}
	}
}

// zigzag returns the places in a block in the order in which they are written.
func zigzag() (order [64]uint8) {
	i := 0
	for diagonal := range 15 {
		for along := max(0, diagonal-7); along <= min(diagonal, 7); along++ {
			x, y := along, diagonal-along
			if diagonal%2 == 1 {
				x, y = y, x
			}
			order[i] = uint8(8*y + x)
			i++
		}
	}
	return order
}
