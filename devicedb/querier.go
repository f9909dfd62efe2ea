package devicedb

import "sync/atomic"

// Querier runs the queries of many Sources, one at a time, on one SQLite connection and one file. Each
// Source otherwise has its own. To turn to another's snapshot it writes the pages that differ, so it
// suits small databases of one schema. It is safe for concurrent use.
type Querier struct {
	engine *engine
	closed atomic.Bool
}

// NewQuerier does no I/O.
func NewQuerier() *Querier { return &Querier{engine: newEngine()} }

// NewSource is the function [NewSource], for a Source whose queries q runs.
func (q *Querier) NewSource(device Device, pkg, name string) *Source {
	s := NewSource(device, pkg, name)
	s.engine = q.engine.retain()
	return s
}

// Close frees the connection, once its Sources and their snapshots are closed too.
func (q *Querier) Close() error {
	if q.closed.Swap(true) {
		return nil
	}
	return q.engine.release()
}
