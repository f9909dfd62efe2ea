package adbd

import (
	"context"
	"net"
	"time"
)

type Server struct{}
type Cut struct {
	Match        string
	After        int
	Before, Drop bool
}

func Start(ctx context.Context, sys System, cfg Config) (*Server, error) { return nil, net.ErrClosed }
func (s *Server) Addr() string                                           { return "" }
func (s *Server) Close() error                                           { return nil }
func (s *Server) DialReverse(ctx context.Context, port int) (net.Conn, error) {
	return nil, net.ErrClosed
}
func (s *Server) DropConnections()                  {}
func (s *Server) DropReverses()                     {}
func (s *Server) SetOffline(offline bool)           {}
func (s *Server) SetUnauthorized(unauthorized bool) {}
func (s *Server) SetLatency(d time.Duration)        {}
func (s *Server) SetSplitWrites(size int)           {}
func (s *Server) CutNext(cut Cut)                   {}
func (s *Server) ClearFaults()                      {}
