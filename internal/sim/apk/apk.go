// Package apk reads which package an APK holds, and makes APKs that hold only a name.
package apk

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"unicode/utf16"
)

const (
	manifestName = "AndroidManifest.xml"
	maxManifest  = 4 << 20
)

// The chunks of Android's binary XML that matter here.
const (
	stringPool   = 0x0001
	document     = 0x0003
	startElement = 0x0102
	endElement   = 0x0103

	utf8Pool = 1 << 8
	none     = 0xffffffff
)

// The reasons that a file cannot be installed.
var (
	ErrNotAPK    = errors.New("not an archive with an " + manifestName)
	ErrMalformed = errors.New(manifestName + " names no package")
)

// Package returns the name in the APK's manifest.
func Package(apk []byte) (string, error) {
	archive, err := zip.NewReader(bytes.NewReader(apk), int64(len(apk)))
	if err != nil {
		return "", ErrNotAPK
	}
	file, err := archive.Open(manifestName)
	if err != nil {
		return "", ErrNotAPK
	}
	defer file.Close()
	manifest, err := io.ReadAll(io.LimitReader(file, maxManifest))
	if err != nil {
		return "", ErrNotAPK
	}
	if name := packageAttribute(manifest); name != "" {
		return name, nil
	}
	return "", ErrMalformed
}

// chunk reads as zeros past its end, so that damage gives no name and no panic.
type chunk []byte

func (c chunk) from(offset int) chunk { return c[max(0, min(offset, len(c))):] }

func (c chunk) u8(offset int) int {
	if rest := c.from(offset); len(rest) > 0 {
		return int(rest[0])
	}
	return 0
}

func (c chunk) u16(offset int) int { return c.u8(offset) | c.u8(offset+1)<<8 }
func (c chunk) u32(offset int) int { return c.u16(offset) | c.u16(offset+2)<<16 }

// text returns a pool's string, if it is as short as names are.
func (c chunk) text(index int) string {
	at := c.from(c.u32(20) + c.u32(c.u16(2)+4*index))
	if c.u32(16)&utf8Pool != 0 {
		return string(at.from(2)[:min(at.u8(1), len(at.from(2)))])
	}
	units := make([]uint16, min(at.u16(0), 0xff))
	for i := range units {
		units[i] = uint16(at.u16(2 + 2*i))
	}
	return string(utf16.Decode(units))
}

func packageAttribute(manifest chunk) string {
	if manifest.u16(0) != document {
		return ""
	}
	var pool chunk
	for c := manifest.from(8); c.u32(4) >= 8; c = c.from(c.u32(4)) {
		if c.u16(0) == stringPool {
			pool = c
		}
		if c.u16(0) != startElement {
			continue
		}
		element := c.from(c.u16(2))
		for i := range element.u16(12) {
			if attribute := element.from(element.u16(8) + i*element.u16(10)); pool.text(attribute.u32(4)) == "package" {
				return pool.text(attribute.u32(16))
			}
		}
		break
	}
	return ""
}

// Stub makes an APK with nothing but a manifest that names pkg.
func Stub(pkg string) []byte {
	var offsets, texts []byte
	for _, text := range []string{"manifest", "package", pkg} {
		offsets = append(offsets, words(uint32(len(texts)))...)
		texts = append(append(append(texts, byte(len(text)), byte(len(text))), text...), 0)
	}
	texts = append(texts, make([]byte, -len(texts)&3)...)
	const stringValue = 0x03000008
	manifest := frame(document, nil, bytes.Join([][]byte{
		frame(stringPool, words(3, 0, utf8Pool, 28+3*4, 0), append(offsets, texts...)),
		frame(startElement, words(1, none), words(none, 0, 20<<16|20, 1, 0, none, 1, 2, stringValue, 2)),
		frame(endElement, words(1, none), words(none, 0)),
	}, nil))

	// Writes to memory cannot fail.
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	file, _ := archive.CreateHeader(&zip.FileHeader{Name: manifestName})
	_, _ = file.Write(manifest)
	_ = archive.Close()
	return out.Bytes()
}

func frame(kind uint32, header, body []byte) []byte {
	size := uint32(8 + len(header))
	return append(append(words(size<<16|kind, size+uint32(len(body))), header...), body...)
}

func words(values ...uint32) []byte {
	var out []byte
	for _, value := range values {
		out = binary.LittleEndian.AppendUint32(out, value)
	}
	return out
}
