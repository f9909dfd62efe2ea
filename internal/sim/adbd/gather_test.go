package adbd

import (
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

// pieces is a stream that keeps each write apart, and whose reads wait for input.
type pieces struct {
	io.Reader
	written chan string
}

func (p pieces) Write(data []byte) (int, error) {
	p.written <- string(data)
	return len(data), nil
}

func TestOutputIsGatheredOnlyWhileNobodyWaitsForIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		stdin, typed := io.Pipe()
		defer typed.Close()
		stream := pieces{stdin, make(chan string, 10)}
		g := &gatherer{stream: stream}
		g.start()
		arrivesAfter := func(want time.Duration, text string) {
			began := time.Now()
			assert.Equal(t, text, <-stream.written)
			assert.Equal(t, want, time.Since(began))
		}
		say := func(words ...string) {
			for _, word := range words {
				_, err := io.WriteString(g, word)
				assert.NoError(t, err)
			}
		}

		say("still ", "running")
		arrivesAfter(gatherTime, "still running")

		flood := strings.Repeat("x", gatherSize)
		say("a ", flood)
		arrivesAfter(0, "a "+flood)

		say("next, ", "please")
		go func() { _, _ = g.Read(make([]byte, 1)) }()
		arrivesAfter(0, "next, please")

		say("from a job")
		arrivesAfter(0, "from a job")
	})
}
