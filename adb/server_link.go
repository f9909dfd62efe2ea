package adb

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"net"
	"strconv"
	"strings"
)

// Device returns the device with that serial, without asking the server about it. An empty serial
// means whichever device is the only one attached at the time of each call.
func (c *Client) Device(serial string) *Device {
	d := newDevice(serial)
	d.link = serverLink{c, serial}
	return d
}

type serverLink struct {
	client *Client
	serial string
}

// about addresses a request that the server answers for this device.
func (l serverLink) about(text string) string {
	if l.serial == "" {
		return "host:" + text
	}
	return "host-serial:" + l.serial + ":" + text
}

// open uses the server's transport id as the epoch.
func (l serverLink) open(ctx context.Context, service string) (net.Conn, uint64, bool, error) {
	choice := "host:tport:serial:" + l.serial
	if l.serial == "" {
		choice = "host:tport:any"
	}
	conn, err := l.client.begin(ctx, choice)
	if err != nil {
		return nil, 0, false, err
	}
	stop := context.AfterFunc(ctx, func() { conn.Close() })
	id, err := readBytes(conn, 8)
	sent := err == nil
	if sent {
		err = request(conn, service)
	}
	if !stop() {
		err = ctx.Err()
	}
	if err == nil {
		return conn, binary.LittleEndian.Uint64(id), true, nil
	}
	conn.Close()
	if errors.Is(err, errServiceClosed) {
		return nil, 0, true, l.whyClosed(ctx, err)
	}
	return nil, 0, sent && !isAnswer(err), err
}

// whyClosed tells a lost device from a declined service, for which the server has the same word.
// A device can be back by the time that we ask, so the outcome stays unknown either way.
func (l serverLink) whyClosed(ctx context.Context, closed error) error {
	if _, err := l.features(ctx); isAbsent(err) {
		return fmt.Errorf("%w: it went away during the request", ErrOffline)
	}
	return closed
}

func (serverLink) close() {}

func (l serverLink) features(ctx context.Context) ([]string, error) {
	text, err := l.client.query(ctx, l.about("features"))
	return strings.FieldsFunc(text, func(r rune) bool { return r == ',' }), err
}

func (l serverLink) forward(ctx context.Context, hostPort, devicePort int) (int, error) {
	err := l.client.call(ctx, l.about("forward:norebind:"+tcpSpec(hostPort)+";"+tcpSpec(devicePort)), func(conn net.Conn) error {
		if err := readStatus(conn); err != nil || hostPort != 0 {
			return err
		}
		text, err := readString(conn)
		if err != nil {
			return err
		}
		if hostPort, err = strconv.Atoi(text); err != nil {
			return because(ErrProtocol, err)
		}
		return nil
	})
	return hostPort, err
}

func (l serverLink) removeForward(ctx context.Context, hostPort int) error {
	return l.client.call(ctx, l.about("killforward:"+tcpSpec(hostPort)), func(conn net.Conn) error { return readStatus(conn) })
}

func (l serverLink) forwards(ctx context.Context) ([]Mapping, error) {
	text, err := l.client.query(ctx, "host:list-forward")
	if err != nil {
		return nil, err
	}
	return parseMappings(text, l.serial)
}
