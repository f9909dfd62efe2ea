package protocol

import (
	"bytes"
	"image"
	"io"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/uitree"
)

func sampleTree() []byte {
	var w TreeWriter
	w.Add(1, 0, image.Rect(0, 0, 720, 1600), Texts{4: "Frame", 5: "app"})
	w.Add(2, FlagsOf(true, false, false, false, true, false, true, false, false, false), image.Rect(1, 2, 300, 400), Texts{"é\x00\xff", "d", "h", "app:id/a", "Edit", "app"})
	w.Add(3, 0, image.Rectangle{}, Texts{0: "deep", 4: "Edit", 5: "app"})
	w.Add(2, 0, image.Rectangle{}, Texts{0: "deep", 4: "Text", 5: "app"})
	return w.Encoded
}

func sampleSeen() *Seen {
	return &Seen{ID: 300, Display: Display{720, 1600, 1, 2, 3, 4, 5, 6}, Tree: sampleTree(), Problem: "p", Log: []byte("l\n"), LogGap: true, Picture: []byte{0, 1},
		Script: Output{Ran, []byte("out"), []byte("err")}}
}

func sampleRequest() Request {
	return Request{
		ID: 7, Tree: true, Picture: Picture{true, 800, image.Pt(728, 1596), 70},
		Inputs: []Input{{Kind: Touch, From: image.Pt(1, 200), To: image.Pt(3, 4), Duration: time.Second}, {Kind: SetText, Text: "😀"}},
		Wait:   Wait{"app:id/root", []string{"idle", "inputs=3"}, time.Millisecond, time.Minute},
		Script: Script{"sh", "a=1", "echo $a", "MARK", time.Second},
	}
}

func TestFramesAreReadAsWrittenAndNeverWhenCut(t *testing.T) {
	request := sampleRequest()
	stream := sampleSeen().Append(Done{300, "lost", true}.Append(request.Append(AppendHello(nil))))
	readAll := func(r io.Reader) (got []any, err error) {
		if err = ReadHello(r); err != nil {
			return nil, err
		}
		request, err1 := ReadRequest(r)
		done, err2 := ReadDone(r, 300)
		seen, err := ReadSeen(r, 300)
		return []any{request, err1, done, err2, seen}, err
	}
	got, err := readAll(bytes.NewReader(stream))
	require.NoError(t, err)
	assert.Equal(t, []any{request, nil, Done{300, "lost", true}, nil, sampleSeen()}, got)
	for size := range len(stream) {
		_, err := readAll(bytes.NewReader(stream[:size]))
		assert.Error(t, err, "%d bytes", size)
	}
	_, err = ReadSeen(bytes.NewReader(sampleSeen().Append(nil)), 301)
	assert.ErrorIs(t, err, ErrMalformed)
}

func TestATreeHasItsShapeAndTheDumpersText(t *testing.T) {
	tree, err := ParseTree(sampleTree(), 3)
	require.NoError(t, err)
	nodes := tree.Nodes()
	require.Len(t, nodes, 4)
	assert.Equal(t, 3, tree.Rotation)
	assert.Equal(t, []*uitree.Node{nodes[1], nodes[3]}, nodes[0].Children)
	assert.Equal(t, uitree.Node{
		Text: "é.\uFFFD", Description: "d", Hint: "h", ResourceID: "app:id/a", Class: "Edit", Package: "app", Depth: 2,
		Bounds: uitree.Rect{Left: 1, Top: 2, Right: 300, Bottom: 400}, Clickable: true, Enabled: true, Focused: true, Visible: true,
		Parent: nodes[0], Children: nodes[2:3],
	}, *nodes[1])
	assert.Equal(t, "deep", nodes[3].Text)
}

func TestATreePastTheLimitsIsRefused(t *testing.T) {
	var w TreeWriter
	for depth := range uitree.MaxDepth + 1 {
		w.Add(depth+1, 0, image.Rectangle{}, Texts{})
	}
	_, err := ParseTree(w.Encoded, 0)
	assert.ErrorIs(t, err, uitree.ErrTooLarge)
}

func FuzzRead(f *testing.F) {
	request := sampleRequest()
	for _, seed := range [][]byte{sampleSeen().Append(nil), Done{300, "x", false}.Append(nil), request.Append(nil), sampleTree()} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		_, _ = ReadDone(bytes.NewReader(data), 300)
		if request, err := ReadRequest(bytes.NewReader(data)); err == nil {
			again, err := ReadRequest(bytes.NewReader(request.Append(nil)))
			require.NoError(t, err)
			require.Equal(t, request, again)
		}
		if seen, err := ReadSeen(bytes.NewReader(data), 300); err == nil {
			data = seen.Tree
		}
		tree, err := ParseTree(data, 0)
		if err != nil {
			return
		}
		for _, node := range tree.Nodes() {
			require.True(t, utf8.ValidString(node.Text))
			require.True(t, node.Parent == nil || node.Depth == node.Parent.Depth+1)
		}
		require.LessOrEqual(t, len(tree.Elements()), len(tree.Nodes()))
	})
}
