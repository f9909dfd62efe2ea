package devicedb

import (
	"bytes"
	"crypto/md5"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"net/http"
	"slices"
	"unique"
)

// The database header: https://www.sqlite.org/fileformat2.html#the_database_header
const (
	dbMagic      = "SQLite format 3\x00"
	dbHeaderSize = 100

	offPageSize      = 16
	offWriteVersion  = 18
	offReadVersion   = 19
	offReserved      = 20
	offChangeCounter = 24
	offPageCount     = 28
	offSchemaCookie  = 40
	offSchemaFormat  = 44
	offEncoding      = 56
	offUserVersion   = 60
	offValidFor      = 92

	minPageSize = 512
	maxPageSize = 65536
)

// image is a database file in memory. Pages are interned, as most of a small database is the same on
// every phone, and so that comparing two costs one comparison of pointers.
type image struct {
	pageSize int
	pages    []unique.Handle[string]
}

func (im image) size() int64 { return int64(len(im.pages)) * int64(im.pageSize) }

func (im image) clone() image { return image{im.pageSize, slices.Clone(im.pages)} }

// resize cuts the image, or extends it with pages of zeros as a file would be.
func (im *image) resize(count int) {
	if count <= len(im.pages) {
		clear(im.pages[count:])
		im.pages = im.pages[:count]
		return
	}
	zeros := unique.Make(string(make([]byte, im.pageSize)))
	for len(im.pages) < count {
		im.pages = append(im.pages, zeros)
	}
}

// put stores a copy of the page at a zero-based index, and reports whether that changed anything.
func (im *image) put(index int, page []byte) bool {
	if im.pages[index].Value() == string(page) {
		return false
	}
	im.pages[index] = unique.Make(string(page))
	return true
}

// md5 is what md5sum prints for count pages from first, or for as many of them as there are.
func (im image) md5(first, count int) string {
	hash, buffer := md5.New(), make([]byte, im.pageSize)
	for _, page := range im.pages[min(first, len(im.pages)):min(first+count, len(im.pages))] {
		copy(buffer, page.Value())
		hash.Write(buffer)
	}
	return hex.EncodeToString(hash.Sum(nil))
}

func (im image) field(offset int) uint32 {
	return binary.BigEndian.Uint32([]byte(im.pages[0].Value()[offset : offset+4]))
}

// sameLayout reports whether two headers agree in all that a connection reads only with the schema.
func (im image) sameLayout(other image) bool {
	for _, offset := range [...]int{offPageSize, offReserved, offSchemaCookie, offSchemaFormat, offEncoding} {
		if im.field(offset) != other.field(offset) {
			return false
		}
	}
	return true
}

// check refuses an image whose own header contradicts it.
func (im image) check() error {
	if len(im.pages) == 0 {
		return fmt.Errorf("%w: it has no pages yet", ErrNotFound)
	}
	if size, err := readPageSize([]byte(im.pages[0].Value()[:minPageSize])); err != nil || size != im.pageSize {
		return fmt.Errorf("%w: its first page is damaged", ErrCorrupt)
	}
	count := int64(im.field(offPageCount))
	if im.field(offChangeCounter) == im.field(offValidFor) && count > int64(len(im.pages)) {
		return fmt.Errorf("%w: the file is cut short, with %d of its %d pages", ErrCorrupt, len(im.pages), count)
	}
	return nil
}

func validPageSize(size int) bool {
	return minPageSize <= size && size <= maxPageSize && size&(size-1) == 0
}

// readPageSize reads the start of a main file, and names what the file is if it is no database.
func readPageSize(start []byte) (int, error) {
	if !bytes.HasPrefix(start, []byte(dbMagic)) {
		return 0, describeForeign(start[:min(len(start), 4096)])
	}
	if len(start) < dbHeaderSize {
		return 0, fmt.Errorf("%w: the file is cut short within its header", ErrCorrupt)
	}
	size := int(binary.BigEndian.Uint16(start[offPageSize:]))
	if size == 1 {
		size = maxPageSize
	}
	if !validPageSize(size) {
		return 0, fmt.Errorf("%w: %d is no page size", ErrCorrupt, size)
	}
	// SQLCipher can leave the header in the clear; a real first page is a table's b-tree node.
	if len(start) >= minPageSize && start[dbHeaderSize] != 0x05 && start[dbHeaderSize] != 0x0d && looksRandom(start[32:minPageSize]) {
		return 0, errEncrypted()
	}
	return size, nil
}

func describeForeign(start []byte) error {
	kind := http.DetectContentType(start)
	_, isLog := parseLogHeader(start)
	switch {
	case len(start) == 0:
		return fmt.Errorf("%w: the file is empty", ErrNotDatabase)
	case isLog:
		return fmt.Errorf("%w: it is a write-ahead log; name the file without -wal", ErrNotDatabase)
	case kind == "text/plain; charset=utf-8":
		return fmt.Errorf("%w: it is text that starts %q", ErrNotDatabase, excerpt(start[:min(len(start), 80)]))
	case len(start) >= minPageSize && kind == "application/octet-stream" && looksRandom(start):
		return errEncrypted()
	}
	return fmt.Errorf("%w: its content is %s", ErrNotDatabase, kind)
}

func errEncrypted() error {
	return fmt.Errorf("%w: %w (SQLCipher?); use a build of the app without encryption", ErrNotDatabase, ErrEncrypted)
}

// looksRandom reports whether no byte is much more common than the others.
func looksRandom(data []byte) bool {
	var counts [256]int
	for _, b := range data {
		counts[b]++
	}
	return slices.Max(counts[:]) <= len(data)/25
}
