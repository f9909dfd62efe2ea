package adb

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"net"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// State is a device's standing with the server.
type State string

// The usual states. There are others, such as "recovery" and "bootloader".
const (
	StateDevice        State = "device" // ready for use
	StateOffline       State = "offline"
	StateConnecting    State = "connecting"
	StateAuthorizing   State = "authorizing"
	StateUnauthorized  State = "unauthorized"
	StateNoPermissions State = "no permissions" // the server's user may not open the USB device
)

// DeviceInfo is one line of "adb devices -l".
type DeviceInfo struct {
	Serial      string `json:"serial"`
	State       State  `json:"state"`
	Product     string `json:"product"`
	Model       string `json:"model"`
	Device      string `json:"device"`
	TransportID uint64 `json:"transport_id"`
}

// Devices lists the devices that the server knows, in every state.
func (c *Client) Devices(ctx context.Context) ([]DeviceInfo, error) {
	list, err := c.devices(ctx)
	return list, c.fail(err)
}

func (c *Client) devices(ctx context.Context) ([]DeviceInfo, error) {
	text, err := c.query(ctx, "host:devices-l")
	if err != nil {
		return nil, err
	}
	return parseDevices(text)
}

// Track yields the list of devices now, and again whenever it changes. If ctx ends or the server goes
// away, it yields that error and stops.
func (c *Client) Track(ctx context.Context) iter.Seq2[[]DeviceInfo, error] {
	return func(yield func([]DeviceInfo, error) bool) {
		err := c.call(ctx, "host:track-devices-l", func(conn net.Conn) error {
			r := bufio.NewReader(conn)
			var last []DeviceInfo
			for first := true; ; first = false {
				list, err := c.nextList(ctx, conn, r, last)
				if err != nil {
					return err
				}
				if (first || !slices.Equal(list, last)) && !yield(slices.Clone(list), nil) {
					return nil
				}
				last = list
			}
		})
		if err != nil {
			yield(nil, c.fail(err))
		}
	}
}

// nextList waits for the server to announce a list. It does not announce every change: a device goes
// from "offline" to "unauthorized" in silence. So while one is not ready, we also ask.
func (c *Client) nextList(ctx context.Context, conn net.Conn, r *bufio.Reader, last []DeviceInfo) ([]DeviceInfo, error) {
	if slices.ContainsFunc(last, func(info DeviceInfo) bool { return info.State != StateDevice }) {
		_ = conn.SetReadDeadline(time.Now().Add(500 * time.Millisecond)) // a dead socket fails the read
	}
	_, err := r.Peek(1)
	_ = conn.SetReadDeadline(time.Time{})
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return c.devices(ctx)
	}
	text, err := readString(r)
	if errors.Is(err, ErrTruncated) {
		return nil, fmt.Errorf("%w at %s any more", ErrNoServer, c.addr)
	} else if err != nil {
		return nil, err
	}
	return parseDevices(text)
}

// Pick returns the device that adb would use: the one named by serial, or else by ANDROID_SERIAL, or
// else the only one attached. Unlike [Client.Device] it checks that the server knows the device.
func (c *Client) Pick(ctx context.Context, serial string) (*Device, error) {
	serial = cmp.Or(serial, os.Getenv("ANDROID_SERIAL"))
	list, err := c.Devices(ctx)
	if err != nil {
		return nil, err
	}
	serials := make([]string, len(list))
	for i, info := range list {
		serials[i] = info.Serial
	}
	attached := "attached: " + excerpt([]byte(strings.Join(serials, ", ")))
	if len(list) == 0 {
		attached = "none is attached"
	}
	switch info, found := FindSerial(list, serial); {
	case found:
		return c.Device(info.Serial), nil
	case strings.TrimSpace(serial) != "":
		return nil, fmt.Errorf("%w: %q (%s)", ErrNotFound, serial, attached)
	case len(list) == 1:
		return c.Device(serials[0]), nil
	case len(list) == 0:
		return nil, fmt.Errorf("%w (%s)", ErrNotFound, attached)
	default:
		return nil, fmt.Errorf("%w (%s)", ErrSeveralDevices, attached)
	}
}

// FindSerial returns the device with a serial, or else the one whose serial differs only by the
// spaces around it, which a list on a terminal does not show.
func FindSerial(list []DeviceInfo, serial string) (DeviceInfo, bool) {
	var alike []DeviceInfo
	for _, info := range list {
		if info.Serial == serial {
			return info, true
		}
		if strings.TrimSpace(info.Serial) == strings.TrimSpace(serial) {
			alike = append(alike, info)
		}
	}
	if len(alike) != 1 {
		return DeviceInfo{}, false
	}
	return alike[0], true
}

// A serial can start with a space, or hold some, as "(no serial number)" and mDNS names do, so a known state is tried first.
var deviceLines = []*regexp.Regexp{
	regexp.MustCompile(`^(\s*\S.*?)\s+(no permissions|device|offline|connecting|authorizing|unauthorized|` +
		`bootloader|recovery|rescue|sideload|host|unknown)(\s.*|;.*)?$`),
	regexp.MustCompile(`^(\s*\S+)\s+(\S+)(.*)$`),
}

func parseDevices(text string) ([]DeviceInfo, error) {
	var list []DeviceInfo
	for line := range strings.Lines(text) {
		if line = strings.TrimRightFunc(line, unicode.IsSpace); line == "" {
			continue
		}
		info, err := parseDevice(line)
		if err != nil {
			return nil, fmt.Errorf("%w: a device listed as %q", ErrProtocol, excerpt([]byte(line)))
		}
		list = append(list, info)
	}
	return list, nil
}

func parseDevice(line string) (info DeviceInfo, err error) {
	for _, pattern := range deviceLines {
		match := pattern.FindStringSubmatch(line)
		if match == nil {
			continue
		}
		info.Serial, info.State = match[1], State(match[2])
		for field := range strings.FieldsSeq(match[3]) {
			switch key, value, _ := strings.Cut(field, ":"); key {
			case "product":
				info.Product = value
			case "model":
				info.Model = value
			case "device":
				info.Device = value
			case "transport_id":
				info.TransportID, err = strconv.ParseUint(value, 10, 64)
			}
		}
		return info, err
	}
	return info, errors.New("no state")
}
