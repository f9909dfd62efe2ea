package storeapp

import (
	"cmp"
	"errors"
	"slices"
	"sync"

	fastjson "github.com/segmentio/encoding/json"

	"github.com/cartproof/cartproof/backend/wire"
)

// drafts are screens to decode into. The codec makes room for ten in every list, which is several times
// what a screen has, so a draft keeps that room for the next, and the app gets a copy that has none.
var drafts = sync.Pool{New: func() any { return new(wire.Screen) }}

// decodeReply keeps the screen's text too. This codec takes 70 µs of CPU for a screen, and
// encoding/json 190, by BenchmarkCodec in backend/httpapi.
func decodeReply(content []byte) (reply, error) {
	var sent struct {
		wire.Reply
		Screen fastjson.RawMessage `json:"screen"`
	}
	rest, err := fastjson.Parse(content, &sent, fastjson.UseNumber|fastjson.DontCopyRawMessage)
	if err != nil || len(rest) > 0 {
		return reply{}, cmp.Or(err, errors.New("the reply goes on after its end"))
	}
	draft := drafts.Get().(*wire.Screen)
	if err := fastjson.Unmarshal(sent.Screen, draft); err != nil || draft.Root.Kind == "" {
		return reply{}, cmp.Or(err, errors.New("the reply has no screen"))
	}
	r := reply{Reply: sent.Reply, screenJSON: string(sent.Screen)}
	r.Screen = *draft
	r.Screen.Root = take(&draft.Root)
	*draft = wire.Screen{Root: draft.Root}
	drafts.Put(draft)
	return r, nil
}

// take returns a copy of a draft's node, and leaves that blank but for the room in its lists.
func take(draft *wire.Node) wire.Node {
	node := *draft
	node.Children, node.Art = nil, nil
	if len(draft.Children) > 0 {
		node.Children = make([]wire.Node, len(draft.Children))
	}
	for i := range node.Children {
		node.Children[i] = take(&draft.Children[i])
	}
	if len(draft.Art) > 0 {
		node.Art = make([]wire.Shape, len(draft.Art))
	}
	numbers := slices.Concat(draft.Art...)
	for i, shape := range draft.Art {
		node.Art[i], numbers = numbers[:len(shape):len(shape)], numbers[len(shape):]
	}
	*draft = wire.Node{Children: draft.Children[:0], Art: draft.Art[:0]}
	return node
}
