package adb

import (
	"context"
	"io"
	"io/fs"
	"net"
)

type Runner interface {
	Run(ctx context.Context, script string) (Output, error)
	Stream(ctx context.Context, script string, stdout io.Writer) (Output, error)
}
type Output struct {
	Stdout, Stderr []byte
	ExitCode       int
}
type State string
type DeviceInfo struct {
	Serial string
	State  State
	Model  string
}
type Stats struct{ RoundTrips, Streams, Reconnects int64 }
type Mapping struct{ From, To string }
type Client struct{}
type Device struct{}
type Shell struct{}
type InstallError struct{ Code, Message string }

func (e *InstallError) Error() string                                        { return e.Code }
func FromEnv() (*Client, error)                                              { return nil, ErrNoServer }
func Direct(addr string) *Device                                             { return &Device{} }
func (c *Client) Addr() string                                               { return "" }
func (c *Client) Version(ctx context.Context) (int, error)                   { return 0, ErrNoServer }
func (c *Client) Devices(ctx context.Context) ([]DeviceInfo, error)          { return nil, ErrNoServer }
func (c *Client) Device(serial string) *Device                               { return &Device{} }
func (d *Device) Serial() string                                             { return "" }
func (d *Device) Close() error                                               { return nil }
func (d *Device) Stats() Stats                                               { return Stats{} }
func (d *Device) Open(ctx context.Context, service string) (net.Conn, error) { return nil, ErrOffline }
func (d *Device) Shell() *Shell                                              { return &Shell{} }
func (d *Device) Run(ctx context.Context, script string) (Output, error)     { return Output{}, ErrOffline }
func (d *Device) Stream(ctx context.Context, script string, stdout io.Writer) (Output, error) {
	return Output{}, ErrOffline
}
func (s *Shell) Run(ctx context.Context, script string) (Output, error) { return Output{}, ErrOffline }
func (s *Shell) Stream(ctx context.Context, script string, stdout io.Writer) (Output, error) {
	return Output{}, ErrOffline
}
func (s *Shell) Close() error                                                    { return nil }
func (d *Device) Reverse(ctx context.Context, devicePort, hostPort int) error    { return ErrOffline }
func (d *Device) RemoveReverse(ctx context.Context, devicePort int) error        { return ErrOffline }
func (d *Device) Reverses(ctx context.Context) ([]Mapping, error)                { return nil, ErrOffline }
func (d *Device) ReversesLost() bool                                             { return false }
func (d *Device) RestoreReverses(ctx context.Context) error                      { return ErrOffline }
func (d *Device) Install(ctx context.Context, apk []byte, flags ...string) error { return ErrOffline }
func (d *Device) Uninstall(ctx context.Context, pkg string) error                { return ErrOffline }
func (d *Device) Screenshot(ctx context.Context) ([]byte, error)                 { return nil, ErrOffline }
func (s *Shell) Screenshot(ctx context.Context) ([]byte, error)                  { return nil, ErrOffline }
func (d *Device) WaitForBoot(ctx context.Context) error                          { return ErrOffline }
func (d *Device) Root(ctx context.Context) error                                 { return ErrOffline }
func (d *Device) Features(ctx context.Context) ([]string, error)                 { return nil, ErrOffline }
func (d *Device) Push(ctx context.Context, src io.Reader, path string, mode fs.FileMode) error {
	return ErrOffline
}
func (d *Device) Pull(ctx context.Context, path string, dst io.Writer) (int64, error) {
	return 0, ErrOffline
}
func (d *Device) Stat(ctx context.Context, path string) (fs.FileInfo, error)  { return nil, ErrOffline }
func (d *Device) List(ctx context.Context, dir string) ([]fs.FileInfo, error) { return nil, ErrOffline }
