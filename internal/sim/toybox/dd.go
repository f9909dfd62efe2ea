package toybox

import (
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"strings"
	"syscall"
	"time"
)

const maxBlock = 64 << 20

type ddRequest struct {
	in, out, status          string
	block, skip, seek, count int64
	keepTail                 bool
}

func parseDD(operands []string) (ddRequest, error) {
	req := ddRequest{block: 512, count: -1}
	var skipBytes bool
	var err error
	for _, operand := range operands {
		key, value, _ := strings.Cut(operand, "=")
		switch {
		case key == "if":
			req.in = value
		case key == "of":
			req.out = value
		case key == "bs":
			req.block, err = size(value)
		case key == "skip":
			req.skip, err = size(value)
		case key == "seek":
			req.seek, err = size(value)
		case key == "count":
			req.count, err = size(value)
		case operand == "status=none", operand == "status=noxfer":
			req.status = value
		case operand == "conv=notrunc":
			req.keepTail = true
		case operand == "iflag=skip_bytes":
			skipBytes = true
		default:
			err = fmt.Errorf("bad arg %s", operand)
		}
		if err != nil {
			return req, err
		}
	}
	if req.block < 1 || req.block > maxBlock || max(req.skip, req.seek, req.count) > math.MaxInt64/req.block {
		return req, errors.New("size out of range")
	}
	if req.seek *= req.block; !skipBytes {
		req.skip *= req.block
	}
	return req, nil
}

func dd(c *call) int {
	req, err := parseDD(c.operands)
	if err != nil {
		return c.Failf("%v", err)
	}
	if c.operands = nil; req.in != "" {
		c.operands = []string{req.in}
	}
	return c.eachInput(func(_ string, in io.Reader) error {
		start, out := time.Now(), c.Stdout
		if req.out != "" {
			file, err := c.Open(req.out, os.O_WRONLY|os.O_CREATE)
			if err != nil {
				return err
			}
			defer file.Close()
			if !req.keepTail {
				err = file.Truncate(req.seek)
			}
			if err == nil && req.seek > 0 {
				_, err = file.Seek(req.seek, io.SeekStart)
			}
			if out = file; err != nil {
				return err
			}
		} else if req.seek > 0 {
			return syscall.ESPIPE
		}
		whole, partial, total, err := req.copy(out, in)
		if err != nil || req.status == "none" {
			return err
		}
		report := fmt.Sprintf("%d+%d records in\n%[1]d+%[2]d records out\n", whole, partial)
		if took := time.Since(start).Seconds(); req.status == "" {
			report += fmt.Sprintf("%d bytes (%d B) copied, %.3f s, %.0f M/s\n", total, total, took, float64(total)/max(took, 1e-6)/(1<<20))
		}
		fmt.Fprint(c.Stderr, report)
		return nil
	})
}

func (req ddRequest) copy(out io.Writer, in io.Reader) (whole, partial, total int64, err error) {
	isFile, err := skip(in, req.skip)
	if err != nil {
		return 0, 0, 0, err
	}
	if isFile {
		// A file fills every block but the last, so blocks need not be read singly.
		if req.count >= 0 {
			in = io.LimitReader(in, req.count*req.block)
		}
		total, err = transfer(out, in)
		return total / req.block, min(1, total%req.block), total, err
	}
	// On a pipe, a short read uses up a block.
	for block := make([]byte, req.block); err == nil && whole+partial != req.count; {
		var n int
		if n, err = in.Read(block); n == 0 {
			continue
		}
		if total += int64(n); n == len(block) {
			whole++
		} else {
			partial++
		}
		if _, err := out.Write(block[:n]); err != nil {
			return whole, partial, total, err
		}
	}
	return whole, partial, total, ignoreEOF(err)
}
