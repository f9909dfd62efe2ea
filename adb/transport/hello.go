package transport

import (
	"fmt"
	"slices"
	"strings"
)

// FeatureDelayedAck lets a stream have a window of bytes in flight, in place of one message.
const FeatureDelayedAck = "delayed_ack"

// Hello is what one end says of itself in its CNXN message.
type Hello struct {
	Version                uint32
	MaxPayload             int
	Role                   string // "host", "device", "recovery"…
	Product, Model, Device string
	Features               []string
}

// Message encodes h.
func (h Hello) Message() Message {
	banner := h.Role + "::"
	if h.Role != "host" {
		banner += fmt.Sprintf("ro.product.name=%s;ro.product.model=%s;ro.product.device=%s;", h.Product, h.Model, h.Device)
	}
	banner += "features=" + strings.Join(h.Features, ",")
	return Message{Command: CNXN, Arg0: h.Version, Arg1: uint32(h.MaxPayload), Data: []byte(banner)}
}

// ParseHello decodes a CNXN message.
func ParseHello(m Message) (Hello, error) {
	if m.Command != CNXN || m.Arg1 < OldMaxPayload {
		return Hello{}, fmt.Errorf("%w: no handshake", ErrProtocol)
	}
	role, rest, _ := strings.Cut(strings.TrimRight(string(m.Data), "\x00"), ":")
	_, properties, _ := strings.Cut(rest, ":")
	h := Hello{Version: m.Arg0, MaxPayload: int(min(m.Arg1, MaxPayload)), Role: role}
	for property := range strings.SplitSeq(properties, ";") {
		switch key, value, _ := strings.Cut(property, "="); key {
		case "ro.product.name":
			h.Product = value
		case "ro.product.model":
			h.Model = value
		case "ro.product.device":
			h.Device = value
		case "features":
			h.Features = strings.FieldsFunc(value, func(r rune) bool { return r == ',' })
		}
	}
	return h, nil
}

// terms are what both ends can do.
type terms struct {
	maxPayload         int
	checksum, windowed bool
}

func agree(a, b Hello) terms {
	return terms{
		maxPayload: min(a.MaxPayload, b.MaxPayload),
		checksum:   min(a.Version, b.Version) < Version,
		windowed:   slices.Contains(a.Features, FeatureDelayedAck) && slices.Contains(b.Features, FeatureDelayedAck),
	}
}
