package adb

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"mvdan.cc/sh/v3/syntax"

	"github.com/cartproof/cartproof/adb/transport"
)

const testMark = "MARKMARSMARKMARTMARKMARUMA"

func reader(data []byte) *bufio.Reader { return bufio.NewReaderSize(bytes.NewReader(data), 16) }

// However two streams are cut into packets, the reply is exact, and no part of it is a reply.
func FuzzReplyFraming(f *testing.F) {
	f.Add([]byte("out"), []byte("err"), uint8(0), uint8(0))
	f.Add([]byte(testMark[:25]+"\n"+testMark[:9]), []byte("MARKMAR"), uint8(255), uint8(6))
	f.Fuzz(func(t *testing.T, stdout, stderr []byte, code, size uint8) {
		for _, output := range [][]byte{stdout, stderr} {
			if len(output) > 300 || strings.Index(string(output)+testMark, testMark) != len(output) {
				return // a random mark is not in the output
			}
		}
		var wire []byte
		status := []byte{'0' + code/100, '0' + code/10%10, '0' + code%10}
		for kind, text := range [][]byte{slices.Concat(stdout, []byte(testMark), status), slices.Concat(stderr, []byte(testMark))} {
			for piece := range slices.Chunk(append(text, '\n'), int(size)+1) {
				wire = transport.AppendShellPacket(wire, transport.ShellStdout+byte(kind), piece)
			}
		}
		var printed bytes.Buffer
		got, err := readReply(reader(wire), testMark, &printed)
		require.NoError(t, err)
		require.Equal(t, []any{string(stdout), string(stderr), int(code), false}, []any{printed.String(), string(got.stderr), got.code, got.stray})
		for cut := range wire {
			if _, err := readReply(reader(wire[:cut]), testMark, io.Discard); !errors.Is(err, ErrTruncated) {
				t.Fatalf("cut at %d: %v", cut, err)
			}
		}
	})
}

func FuzzReadReply(f *testing.F) {
	f.Add(transport.AppendShellPacket(transport.AppendShellPacket(nil, 1, []byte(testMark+"0\n")), 2, []byte(testMark+"\nlate")))
	f.Add([]byte("\x03\x01\x00\x00\x00\x00"))
	f.Add([]byte("\x01\xff\xff\xff\xff"))
	f.Fuzz(func(t *testing.T, wire []byte) {
		_, err := readReply(reader(wire), testMark, io.Discard)
		require.True(t, err == nil || errors.Is(err, ErrTruncated) || errors.Is(err, ErrProtocol), "%v", err)
	})
}

// Whatever the script, the shell gets three complete commands, and a script that skips eval is one command.
func FuzzFrame(f *testing.F) {
	for _, script := range []string{"", "input tap 1 2", `a 'b'\''c'`, "a 'b", `a \`, "if", "a )", "a #", "a\nb"} {
		f.Add(script)
	}
	f.Fuzz(func(t *testing.T, script string) {
		script = strings.ToValidUTF8(strings.ReplaceAll(script, "\x00", ""), "") // as this parser needs
		if name, _, _ := strings.Cut(script, " "); slices.Contains([]string{"let", "export", "local", "readonly", "typeset", "nameref"}, name) {
			return // commands to mksh, but syntax to this parser
		}
		file, err := syntax.NewParser(syntax.Variant(syntax.LangMirBSDKorn)).Parse(bytes.NewReader(frame(appendIsolated(nil, script), testMark)), "")
		require.NoError(t, err)
		require.Len(t, file.Stmts, 3)
		inside := file.Stmts[0].Cmd.(*syntax.Subshell).Stmts
		require.Len(t, inside, 1)
		require.IsType(t, &syntax.CallExpr{}, inside[0].Cmd)
	})
}

func FuzzReadStatus(f *testing.F) {
	for _, wire := range []string{"OKAY", "FAIL000edevice offline", "FAIL-001", "FAIL00ffshort", "HTTP/1.1"} {
		f.Add([]byte(wire))
	}
	f.Fuzz(func(t *testing.T, wire []byte) {
		err := readStatus(bytes.NewReader(wire))
		require.Equal(t, bytes.HasPrefix(wire, []byte("OKAY")), err == nil)
		if err != nil {
			require.True(t, isAnswer(err) || errors.Is(err, ErrTruncated) || errors.Is(err, ErrProtocol), "%v", err)
			require.NotRegexp(t, "[\x00-\x1f]", err.Error())
		}
	})
}

func FuzzListings(f *testing.F) {
	f.Add("a device model:M transport_id:1\nb\toffline\n")
	f.Add("host tcp:1 tcp:2\n(no serial number) tcp:3 localabstract:x\n")
	f.Fuzz(func(t *testing.T, text string) {
		devices, _ := parseDevices(text)
		for _, info := range devices {
			require.True(t, info.Serial != "" && info.State != "")
		}
		mappings, _ := parseMappings(text, "")
		for _, m := range mappings {
			require.True(t, m.From != "" && m.To != "")
		}
	})
}

func FuzzSyncReplies(f *testing.F) {
	f.Add([]byte("DATA\x02\x00\x00\x00hiDONE\x00\x00\x00\x00"), false)
	f.Add([]byte("FAIL\x02\x00\x00\x00no"), true)
	f.Add([]byte("DENT000011112222\x02\x00\x00\x00..DENT000011112222\x01\x00\x00\x00aDONE0000111122223333"), false)
	f.Fuzz(func(t *testing.T, wire []byte, v2 bool) {
		var file bytes.Buffer
		n, fileErr := readFile(reader(wire), &file)
		require.True(t, fileErr != nil || int64(file.Len()) == n)
		entries, _, listErr := readEntries(reader(wire), v2)
		require.True(t, bytes.Contains(wire, []byte("DONE")) || (fileErr != nil && listErr != nil))
		for _, entry := range entries {
			require.True(t, entry.Name() != ".." && !strings.Contains(entry.Name(), "/"))
		}
	})
}

func FuzzCommandOutput(f *testing.F) {
	const end = "\x00\x00\x00\x00IEND\xaeB`\x82"
	f.Add([]byte("warning\x89PNG\r\n\x1a\n" + end + "more"))
	f.Add([]byte("Success\nFailure [X: y]"))
	f.Fuzz(func(t *testing.T, stdout []byte) {
		if image, err := extractPNG(Output{Stdout: stdout}); err == nil {
			require.True(t, bytes.HasPrefix(image, []byte("\x89PNG")) && bytes.HasSuffix(image, []byte(end)))
		}
		if packageVerdict(Output{Stdout: stdout}, nil) == nil {
			require.Contains(t, string(stdout), "Success")
		}
	})
}
