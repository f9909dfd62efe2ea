package devicedb

import (
	"bytes"
	"encoding/binary"
	"fmt"
)

// The rollback journal: https://www.sqlite.org/fileformat2.html#the_rollback_journal
const (
	journalMagic      = "\xd9\xd5\x05\xf9\x20\xa1\x63\xd7"
	journalHeaderSize = 28
)

// journalLive reports whether the main file may hold pages of an unfinished transaction.
// SQLite writes the magic before the first such page, and a commit removes it.
func journalLive(start []byte) bool { return len(start) > 0 && start[0] != 0 }

// rollBack returns main as it was before the transaction in a live journal, as SQLite's recovery would.
func rollBack(main image, journal []byte) (image, error) {
	if len(journal) < journalHeaderSize || !bytes.HasPrefix(journal, []byte(journalMagic)) {
		return main, nil
	}
	if bytes.HasSuffix(journal, []byte(journalMagic)) {
		return image{}, moved("a transaction over several databases is unfinished")
	}
	word := func(at int) uint32 { return binary.BigEndian.Uint32(journal[at:]) }
	count, sector := int64(word(16)), int(word(20))
	if int(word(24)) != main.pageSize || sector < 32 || sector > maxPageSize || sector&(sector-1) != 0 {
		return image{}, fmt.Errorf("%w: its -journal file does not fit it", ErrCorrupt)
	}
	if err := checkSize("the database", count*int64(main.pageSize)); err != nil {
		return image{}, err
	}
	im := main.clone()
	im.resize(int(count))
	record := 4 + im.pageSize + 4
	for at := 0; at+sector <= len(journal) && bytes.HasPrefix(journal[at:], []byte(journalMagic)); {
		records, nonce := word(at+8), word(at+12)
		for at += sector; records > 0; records, at = records-1, at+record {
			if at+record > len(journal) {
				return im, nil
			}
			number, page := int64(word(at)), journal[at+4:at+record-4]
			if number == 0 || word(at+record-4) != journalChecksum(nonce, page) {
				return im, nil
			}
			if number <= count {
				im.put(int(number-1), page)
			}
		}
		at = (at + sector - 1) / sector * sector
	}
	return im, nil
}

func journalChecksum(sum uint32, page []byte) uint32 {
	for i := len(page) - 200; i > 0; i -= 200 {
		sum += uint32(page[i])
	}
	return sum
}
