package toybox

import (
	"bufio"
	"bytes"
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/cartproof/cartproof/internal/sim/vfs"
)

func cat(c *call) int {
	return c.eachInput(func(_ string, in io.Reader) error {
		_, err := transfer(c.Stdout, in)
		return err
	})
}

func tee(c *call) int {
	flag := os.O_WRONLY | os.O_CREATE | os.O_TRUNC
	if c.has("a") {
		flag = os.O_WRONLY | os.O_CREATE | os.O_APPEND
	}
	outputs, status := []io.Writer{c.Stdout}, 0
	for _, name := range c.operands {
		file, err := c.Open(name, flag)
		if status = max(status, c.Check(name, err)); err == nil {
			defer file.Close()
			outputs = append(outputs, file)
		}
	}
	_, err := transfer(io.MultiWriter(outputs...), c.interruptible(c.Stdin))
	return max(status, c.Check("write", err))
}

// amount reads the -c or -n of head and tail.
func (c *call) amount() (n int64, fromStart bool, err error) {
	text, fromStart := strings.CutPrefix(c.option('c', c.option('n', "10")), "+")
	n, err = size(text)
	return n, fromStart, err
}

// eachTitled is eachInput that names the files, if there are several.
func (c *call) eachTitled(do func(in io.Reader) error) int {
	gap := ""
	return c.eachInput(func(name string, in io.Reader) error {
		if len(c.operands) > 1 {
			c.Printf("%s==> %s <==\n", gap, name)
			gap = "\n"
		}
		return do(in)
	})
}

func head(c *call) int {
	n, _, err := c.amount()
	if err != nil {
		return c.Failf("%v", err)
	}
	return c.eachTitled(func(in io.Reader) error {
		if c.has("c") {
			_, err := transfer(c.Stdout, io.LimitReader(in, n))
			return err
		}
		lines := bufio.NewReader(in)
		for left := n; left > 0; {
			line, err := lines.ReadSlice('\n')
			if _, err := c.Stdout.Write(line); err != nil {
				return err
			}
			if err == nil {
				left--
			} else if !errors.Is(err, bufio.ErrBufferFull) {
				return ignoreEOF(err)
			}
		}
		return nil
	})
}

func ignoreEOF(err error) error {
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func tail(c *call) int {
	n, fromStart, err := c.amount()
	if err != nil {
		return c.Failf("%v", err)
	}
	return c.eachTitled(func(in io.Reader) error {
		if fromStart && c.has("c") {
			_, err := skip(in, max(n-1, 0))
			if err == nil {
				_, err = transfer(c.Stdout, in)
			}
			return err
		}
		data, err := vfs.ReadAll(in)
		if err != nil {
			return err
		}
		if c.has("c") {
			data = data[max(0, int64(len(data))-n):]
		} else {
			lines := slices.Collect(bytes.Lines(data))
			first := int64(len(lines)) - n
			if fromStart {
				first = min(n-1, int64(len(lines)))
			}
			data = bytes.Join(lines[max(0, first):], nil)
		}
		_, err = c.Stdout.Write(data)
		return err
	})
}

func checksum(c *call) int {
	return c.eachInput(func(name string, in io.Reader) error {
		hash := md5.New()
		switch c.name() {
		case "sha1sum":
			hash = sha1.New()
		case "sha256sum":
			hash = sha256.New()
		}
		if _, err := transfer(hash, in); err != nil {
			return err
		}
		if name = "  " + name; c.has("b") {
			name = ""
		}
		_, err := fmt.Fprintf(c.Stdout, "%x%s\n", hash.Sum(nil), name)
		return err
	})
}

func base64Command(c *call) int {
	width, err := size(c.option('w', "76"))
	if err != nil {
		return c.Failf("%v", err)
	}
	return c.eachInput(func(_ string, in io.Reader) error {
		if c.has("d") {
			_, err := transfer(c.Stdout, base64.NewDecoder(base64.StdEncoding, in))
			return err
		}
		data, err := vfs.ReadAll(in)
		if err != nil {
			return err
		}
		text := base64.StdEncoding.AppendEncode(nil, data)
		if width > 0 && len(text) > 0 {
			text = append(bytes.Join(slices.Collect(slices.Chunk(text, int(width))), []byte("\n")), '\n')
		}
		_, err = c.Stdout.Write(text)
		return err
	})
}

func cmpCommand(c *call) int {
	var files [][]byte
	if c.eachInput(func(_ string, in io.Reader) error {
		data, err := vfs.ReadAll(in)
		files = append(files, data)
		return err
	}) != 0 {
		return 2
	}
	a, b := files[0], files[1]
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	lines := bytes.Count(a[:same], []byte("\n"))
	switch {
	case same == max(len(a), len(b)):
		return 0
	case c.has("s"):
	case same == len(a):
		c.Failf("EOF on %s after byte %d, line %d", c.operands[0], same, lines)
	case same == len(b):
		c.Failf("EOF on %s after byte %d, line %d", c.operands[1], same, lines)
	default:
		c.Printf("%s %s differ: char %d, line %d\n", c.operands[0], c.operands[1], same+1, lines+1)
	}
	return 1
}
