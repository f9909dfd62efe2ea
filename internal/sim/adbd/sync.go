package adbd

import (
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"strconv"
	"strings"

	"github.com/cartproof/cartproof/adb/transport"
)

// sync serves file requests until the host quits or one fails.
func (s *session) sync() {
	s.Accept()
	var err error
	for err == nil {
		err = s.syncRequest()
	}
	if !errors.Is(err, io.EOF) {
		text := err.Error()
		_, _ = s.Write(append(transport.AppendSyncHeader(nil, "FAIL", uint32(len(text))), text...))
	}
}

func (s *session) syncRequest() error {
	id, size, err := transport.ReadSyncHeader(s)
	if err != nil || id == "QUIT" {
		return io.EOF
	}
	if size > transport.MaxPath {
		return errors.New("path too long")
	}
	name := make([]byte, size)
	if _, err := io.ReadFull(s, name); err != nil || !s.begin(name) {
		return io.EOF
	}
	switch path := string(name); id {
	case "STAT", "STA2", "LST2":
		info, err := s.server.sys.Stat(path, s.root)
		_, err = s.Write(appendStat([]byte(id), id != "STAT", info, err))
		return err
	case "LIST":
		return s.list(path, "DENT")
	case "LIS2":
		return s.list(path, "DNT2")
	case "RECV":
		return s.sendFile(path)
	case "SEND":
		return s.receiveFile(path)
	default:
		return errors.New("unknown command " + strconv.Quote(id))
	}
}

// appendStat encodes info, or zeros if there is none. Only the second version can say why.
func appendStat(buf []byte, v2 bool, info fs.FileInfo, failure error) []byte {
	var stat transport.StatV2
	if failure != nil {
		stat.Errno, _ = describe(failure)
	} else if info != nil {
		t := info.ModTime().Unix()
		stat = transport.StatV2{Mode: transport.UnixMode(info.Mode()), Nlink: 1, Size: uint64(info.Size()), Atime: t, Mtime: t, Ctime: t}
	}
	var body any = stat
	if !v2 {
		body = transport.StatV1{Mode: stat.Mode, Size: uint32(stat.Size), Mtime: uint32(stat.Mtime)}
	}
	buf, _ = binary.Append(buf, binary.LittleEndian, body) // both have a fixed size
	return buf
}

// describe returns an error's number and words as Android has them.
func describe(err error) (errno uint32, text string) {
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return transport.ENOENT, "No such file or directory"
	case errors.Is(err, fs.ErrPermission):
		return transport.EACCES, "Permission denied"
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return transport.EIO, err.Error()
}

func failed(what string, err error) error {
	_, text := describe(err)
	return errors.New(what + ": " + text)
}

// list answers as Android does: a folder that cannot be read has no entries, not even "." and "..".
func (s *session) list(path, id string) error {
	var reply []byte
	entry := func(tag, name string, info fs.FileInfo) {
		reply = appendStat(append(reply, tag...), id == "DNT2", info, nil)
		reply = append(binary.LittleEndian.AppendUint32(reply, uint32(len(name))), name...)
	}
	if entries, err := s.server.sys.ReadDir(path, s.root); err == nil {
		self, _ := s.server.sys.Stat(path, s.root)
		entry(id, ".", self)
		entry(id, "..", self)
		for _, info := range entries {
			entry(id, info.Name(), info)
		}
	}
	entry("DONE", "", nil)
	_, err := s.Write(reply)
	return err
}

func (s *session) sendFile(path string) error {
	file, err := s.server.sys.Open(path, s.root)
	if err != nil {
		return failed("open failed", err)
	}
	defer file.Close()
	const headerSize = 8
	record := make([]byte, headerSize+transport.MaxChunk)
	for {
		n, err := file.Read(record[headerSize:])
		if n > 0 {
			transport.AppendSyncHeader(record[:0], "DATA", uint32(n))
			if _, err := s.Write(record[:headerSize+n]); err != nil {
				return err
			}
		}
		if errors.Is(err, io.EOF) {
			_, err = s.Write(transport.AppendSyncHeader(nil, "DONE", 0))
			return err
		} else if err != nil {
			return failed("read failed", err)
		}
	}
}

func (s *session) receiveFile(spec string) error {
	comma := strings.LastIndexByte(spec, ',')
	mode, err := strconv.ParseUint(spec[comma+1:], 0, 32)
	if comma < 0 || err != nil {
		return errors.New("missing , in ID_SEND")
	}
	content := &refillReader{refill: s.nextChunk}
	failure := s.server.sys.WriteFile(spec[:comma], content, fs.FileMode(mode).Perm(), s.root)
	// A host reads the answer only after it has sent the whole file.
	if _, err := io.Copy(io.Discard, content); err != nil {
		return err
	}
	if failure != nil {
		return failed("couldn't create file", failure)
	}
	_, err = s.Write(transport.AppendSyncHeader(nil, "OKAY", 0))
	return err
}

// nextChunk reads one record of a pushed file. Only DONE returns io.EOF: a cut is no end of file.
func (s *session) nextChunk() ([]byte, error) {
	id, size, err := transport.ReadSyncHeader(s)
	switch {
	case err != nil:
		return nil, io.ErrUnexpectedEOF
	case id == "DONE":
		return nil, io.EOF
	case id != "DATA" || size > transport.MaxChunk:
		return nil, errors.New("invalid data message")
	}
	data := make([]byte, size)
	if _, err := io.ReadFull(s, data); err != nil {
		return nil, io.ErrUnexpectedEOF
	}
	return data, nil
}
