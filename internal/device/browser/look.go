package browser

import (
	"context"
	"encoding/json"
	"fmt"
	"math"

	"github.com/cartproof/cartproof/backend/wire"
	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/internal/rollout/fault"
	"github.com/cartproof/cartproof/internal/rollout/settle"
	"github.com/cartproof/cartproof/uitree"
)

// probeReply is the probe's answer.
type probeReply struct {
	Inputs int    `json:"inputs"`
	Idle   bool   `json:"idle"`
	Nodes  []node `json:"nodes"`
	// Pointer is where the last click landed.
	Pointer [2]float64 `json:"pointer"`
}

// node is an element of the page, in the terms of the app's UI tree, so that one
// policy reads both.
type node struct {
	uitree.Node
	Nodes []node `json:"nodes"`
}

// Look returns the screen once the page has counted exactly the inputs that were
// sent, and is idle. Being idle alone proves nothing: so was the page before them.
func (b *Browser) Look(ctx context.Context) (settle.Screen, error) {
	var answer string
	var seen probeReply
	err := b.page.evaluate(ctx, fmt.Sprintf("probe.look(%d)", b.sent), &answer)
	if err == nil {
		err = json.Unmarshal([]byte(answer), &seen)
	}
	switch {
	case err != nil:
		return settle.Screen{}, b.failedRead(err)
	case seen.Inputs > b.sent:
		return settle.Screen{}, fault.New(fault.InputUncertain, "the page has had %d inputs, but only %d were sent", seen.Inputs, b.sent)
	case seen.Inputs < b.sent:
		return settle.Screen{}, settle.Lag("the page has had only %d of the %d inputs that were sent", seen.Inputs, b.sent)
	case math.Hypot(seen.Pointer[0]-b.pointer[0], seen.Pointer[1]-b.pointer[1]) > 1:
		return settle.Screen{}, fault.New(fault.InputUncertain, "a click at %v landed at %v", b.pointer, seen.Pointer)
	case !seen.Idle:
		return settle.Screen{}, settle.Lag("the page says that it is busy")
	case len(seen.Nodes) == 0:
		return settle.Screen{}, fault.New(fault.ScreenUnreadable, "the page shows no screen")
	}
	window := uitree.Rect{Right: wire.Width * scale, Bottom: wire.Height * scale}
	tree := &uitree.Tree{Roots: adopt(nil, 1, seen.Nodes)}
	b.shown = action.View{Size: action.Size{Width: window.Right, Height: window.Bottom}, Window: window, Elements: tree.Elements()}
	return settle.Screen{Tree: tree, View: b.shown}, nil
}

// rest waits for a look, between the parts of one action.
func (b *Browser) rest(ctx context.Context) error {
	return settle.Poll(ctx, b.profile.Settle.Deadline, func(ctx context.Context, _ int) error {
		_, err := b.Look(ctx)
		return err
	})
}

func adopt(parent *uitree.Node, depth int, nodes []node) []*uitree.Node {
	adopted := make([]*uitree.Node, len(nodes))
	for i := range nodes {
		n := &nodes[i].Node
		n.Parent, n.Depth, n.Package, n.Visible = parent, depth, wire.Package, true
		if n.ResourceID != "" {
			n.ResourceID = wire.Package + ":id/" + n.ResourceID
		}
		n.Children = adopt(n, depth+1, nodes[i].Nodes)
		adopted[i] = n
	}
	return adopted
}
