package transport

import (
	"bytes"
	"sync"
)

// buffers are shared by all connections, of which few are busy at any moment.
var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

func borrow() *bytes.Buffer { return buffers.Get().(*bytes.Buffer) }

// giveBack ends a loan, if there is one.
func giveBack(loan **bytes.Buffer) {
	if *loan != nil {
		(*loan).Reset()
		buffers.Put(*loan)
		*loan = nil
	}
}
