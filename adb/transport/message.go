// Package transport is the protocol that an ADB host and a device's adbd speak to each other: a
// handshake, then many flow-controlled streams on one connection. It serves either end.
//
// Most programs want package adb instead, whose Direct is built on this.
package transport

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
)

// Command is the kind of a [Message].
type Command uint32

// The commands, each of which spells its name in little-endian ASCII.
const (
	CNXN Command = 0x4e584e43
	AUTH Command = 0x48545541
	STLS Command = 0x534c5453
	OPEN Command = 0x4e45504f
	OKAY Command = 0x59414b4f
	WRTE Command = 0x45545257
	CLSE Command = 0x45534c43
)

// Versions of the protocol, and the largest payloads that go with them.
const (
	Version       = 0x01000001 // API 28 and later: no checksums
	OldVersion    = 0x01000000
	MaxPayload    = 1 << 20
	OldMaxPayload = 4 << 10
)

const headerSize = 24

// ErrProtocol means that the peer sent something that the protocol does not allow.
var ErrProtocol = errors.New("not the ADB protocol")

// Message is the unit of the protocol.
type Message struct {
	Command    Command
	Arg0, Arg1 uint32
	Data       []byte
}

// Append encodes m at the end of buf. Handshakes and old peers need the checksum.
func (m Message) Append(buf []byte, checksum bool) []byte {
	var sum uint32
	if checksum {
		sum = byteSum(m.Data)
	}
	for _, word := range [...]uint32{uint32(m.Command), m.Arg0, m.Arg1, uint32(len(m.Data)), sum, ^uint32(m.Command)} {
		buf = binary.LittleEndian.AppendUint32(buf, word)
	}
	return append(buf, m.Data...)
}

// ReadMessage reads one message with at most limit bytes of data, and verifies its checksum if asked.
func ReadMessage(r io.Reader, limit int, checksum bool) (Message, error) {
	return readMessage(r, limit, checksum, func(size int) []byte { return make([]byte, size) })
}

// readMessage asks room for a place to put the data.
func readMessage(r io.Reader, limit int, checksum bool, room func(size int) []byte) (Message, error) {
	var header [headerSize]byte
	if _, err := io.ReadFull(r, header[:]); err != nil {
		return Message{}, err
	}
	word := func(i int) uint32 { return binary.LittleEndian.Uint32(header[4*i:]) }
	if word(0) != ^word(5) {
		return Message{}, fmt.Errorf("%w: it sent %q", ErrProtocol, string(header[:]))
	}
	if int64(word(3)) > int64(limit) {
		return Message{}, fmt.Errorf("%w: a message of %d bytes, past the limit of %d", ErrProtocol, word(3), limit)
	}
	m := Message{Command: Command(word(0)), Arg0: word(1), Arg1: word(2), Data: room(int(word(3)))}
	if _, err := io.ReadFull(r, m.Data); err != nil {
		return Message{}, err
	}
	if checksum && byteSum(m.Data) != word(4) {
		return Message{}, fmt.Errorf("%w: wrong checksum", ErrProtocol)
	}
	return m, nil
}

func byteSum(data []byte) (sum uint32) {
	for _, b := range data {
		sum += uint32(b)
	}
	return sum
}
