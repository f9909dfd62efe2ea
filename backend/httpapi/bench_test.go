package httpapi

import (
	"encoding/json"
	"testing"

	fastjson "github.com/segmentio/encoding/json"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/screens"
	"github.com/cartproof/cartproof/backend/shop/shoptest"
	"github.com/cartproof/cartproof/backend/wire"
)

// BenchmarkCodec compares the two JSON codecs on the screens of a random walk.
func BenchmarkCodec(b *testing.B) {
	var replies []wire.Reply
	var encoded [][]byte
	for _, session := range shoptest.NewShopper(b, 1).Walk(100) {
		reply := wire.Reply{Screen: screens.Render(session)}
		data, err := json.Marshal(reply)
		require.NoError(b, err)
		replies, encoded = append(replies, reply), append(encoded, data)
	}
	for name, run := range map[string]func(i int) error{
		"encode/standard":  func(i int) error { _, err := json.Marshal(&replies[i]); return err },
		"encode/segmentio": func(i int) error { _, err := fastjson.Marshal(&replies[i]); return err },
		"decode/standard":  func(i int) error { return json.Unmarshal(encoded[i], new(wire.Reply)) },
		"decode/segmentio": func(i int) error { return fastjson.Unmarshal(encoded[i], new(wire.Reply)) },
	} {
		b.Run(name, func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				if err := run(i % len(replies)); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
