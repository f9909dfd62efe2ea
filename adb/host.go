package adb

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/cartproof/cartproof/adb/transport"
)

// request sends one request of the server's protocol and reads its status.
func request(conn io.ReadWriter, text string) error {
	if len(text) > 0xffff {
		return fmt.Errorf("%w: a request of %d bytes", ErrTooLarge, len(text))
	}
	if _, err := conn.Write(transport.AppendString(nil, text)); err != nil {
		return truncated(err)
	}
	return readStatus(conn)
}

// readStatus reads OKAY, or FAIL and its reason.
func readStatus(r io.Reader) error {
	status, err := readBytes(r, 4)
	switch {
	case err != nil || string(status) == "OKAY":
		return err
	case string(status) != "FAIL":
		return fmt.Errorf("%w: it answered %q", ErrProtocol, status)
	}
	reason, err := readString(r)
	if err != nil {
		return err
	}
	return refusal(reason)
}

// readString reads four hex digits of length, then the text.
func readString(r io.Reader) (string, error) {
	digits, err := readBytes(r, 4)
	if err != nil {
		return "", err
	}
	size, err := strconv.ParseUint(string(digits), 16, 16)
	if err != nil {
		return "", fmt.Errorf("%w: a length of %q", ErrProtocol, digits)
	}
	text, err := readBytes(r, int(size))
	return string(text), err
}

func readBytes(r io.Reader, n int) ([]byte, error) {
	data := make([]byte, n)
	if _, err := io.ReadFull(r, data); err != nil {
		return nil, truncated(err)
	}
	return data, nil
}

// errServiceClosed is how a server says that a stream ended before the device accepted it. The device
// may have declined, or it may have started the service and then lost its connection.
var errServiceClosed = fmt.Errorf("%w: the device closed the stream", ErrRefused)

// refusal types the reason that came with a FAIL.
func refusal(reason string) error {
	has := func(prefix string) bool { return strings.HasPrefix(reason, prefix) }
	switch {
	case reason == "closed":
		return errServiceClosed
	case has("device unauthorized"), has("device still authorizing"):
		return fmt.Errorf("%w: unlock it and allow USB debugging", ErrUnauthorized)
	case has("insufficient permissions"):
		return fmt.Errorf("%w: %s", ErrUnauthorized, excerpt([]byte(reason)))
	case has("device offline"), has("device still connecting"):
		return ErrOffline
	case has("more than one"):
		return ErrSeveralDevices
	case has("no devices"), has("device ") && strings.HasSuffix(reason, "not found"):
		return ErrNotFound
	default:
		return fmt.Errorf("%w: %s", ErrRefused, excerpt([]byte(reason)))
	}
}

// isAnswer reports whether err is a clear no, as opposed to silence.
func isAnswer(err error) bool {
	return errors.Is(err, ErrRefused) || errors.Is(err, ErrSeveralDevices) || isAbsent(err)
}
