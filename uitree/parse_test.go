package uitree

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

const header = `<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>`

func dump(nodes string) string { return header + `<hierarchy rotation="1">` + nodes + `</hierarchy>` }

func label(text string) string { return `<node text="` + text + `" bounds="[0,0][10,10]" />` }

func mustParse(t testing.TB, text string) *Tree {
	t.Helper()
	tree, err := Parse([]byte(text))
	require.NoError(t, err)
	return tree
}

func texts(nodes []*Node) []string {
	var all []string
	for _, n := range nodes {
		all = append(all, n.Text)
	}
	return all
}

// screen builds a list as uiautomator dumps it. Twenty rows make about 30 KB.
func screen(rows int) []byte {
	var text bytes.Buffer
	node := func(class, id, words string, clickable bool, top int, end string) {
		fmt.Fprintf(&text, `<node index="0" text="%s" resource-id="com.example.shop:id/%s" class="android.widget.%s" package="com.example.shop" `+
			`content-desc="" checkable="false" checked="false" clickable="%t" enabled="true" focusable="false" focused="false" scrollable="false" `+
			`long-clickable="false" password="false" selected="false" bounds="[0,%d][720,%d]"%s`, words, id, class, clickable, top, top+100*rows, end)
	}
	text.WriteString(header + `<hierarchy rotation="0">`)
	node("FrameLayout", "root", "", false, 0, ">")
	for i := range rows {
		node("LinearLayout", "row", "", true, i*100, ">")
		node("TextView", "title", fmt.Sprintf("Salt &amp; pepper mill no. %d", i), false, i*100, " />")
		node("TextView", "price", "$24.99", false, i*100, " />")
		node("Button", "add", "Add to cart", true, i*100, " />")
		text.WriteString("</node>")
	}
	return append(text.Bytes(), "</node></hierarchy>"...)
}

func TestEveryAttributeIsRead(t *testing.T) {
	flags := map[string]func(*Node) bool{
		"clickable": func(n *Node) bool { return n.Clickable }, "long-clickable": func(n *Node) bool { return n.LongClickable },
		"checkable": func(n *Node) bool { return n.Checkable }, "checked": func(n *Node) bool { return n.Checked },
		"enabled": func(n *Node) bool { return n.Enabled }, "focusable": func(n *Node) bool { return n.Focusable },
		"focused": func(n *Node) bool { return n.Focused }, "scrollable": func(n *Node) bool { return n.Scrollable },
		"password": func(n *Node) bool { return n.Password }, "selected": func(n *Node) bool { return n.Selected },
		"displayed": func(n *Node) bool { return n.Visible }, "visible-to-user": func(n *Node) bool { return n.Visible },
	}
	for name, get := range flags {
		for _, on := range []bool{true, false} {
			assert.Equal(t, on, get(mustParse(t, dump(fmt.Sprintf(`<node %s="%t"/>`, name, on))).Roots[0]), name)
		}
	}
	tree := mustParse(t, dump(`<node NAF="true" text="t" content-desc="d" hint="h" resource-id="p:id/i" class="a.B$C" package="p" bounds="[-5,-6][7,8]"/>`))
	assert.Equal(t, 1, tree.Rotation)
	assert.Equal(t, &Node{
		Text: "t", Description: "d", Hint: "h", ResourceID: "p:id/i", Class: "a.B$C", Package: "p",
		Bounds: Rect{-5, -6, 7, 8}, Depth: 1, Enabled: true, Visible: true,
	}, tree.Roots[0])
}

func TestStructureIsKept(t *testing.T) {
	tree := mustParse(t, dump(`<node text="a"><node text="b">`+label("c")+`</node>`+label("d")+`</node>`+label("e")))
	nodes := tree.Nodes()
	assert.Equal(t, []string{"a", "b", "c", "d", "e"}, texts(nodes))
	assert.Equal(t, []string{"a", "e"}, texts(tree.Roots))
	assert.Equal(t, []string{"b", "d"}, texts(nodes[0].Children))
	assert.Same(t, nodes[1], nodes[2].Parent)
	assert.Nil(t, nodes[4].Parent)
	assert.Equal(t, 3, nodes[2].Depth)
}

func TestNoiseChangesNothing(t *testing.T) {
	clean := dump(label("Cart"))
	for name, noisy := range map[string]string{
		"byte order mark":  "\uFEFF" + clean,
		"banner":           "UI hierchary dumped to: /sdcard/window_dump.xml\r\n" + clean,
		"trailer":          clean + "UI hierchary dumped to: /dev/tty\n",
		"stack trace":      "java.io.FileNotFoundException: x\n\tat a.B.<init>(B.java:1)\n\tat <hierarchyless>\n" + clean,
		"invalid preamble": "\xff\xfe\n" + clean,
		"second document":  clean + "\n" + dump(label("Other")),
		"indented":         strings.ReplaceAll(clean, "><", ">\r\n\t<"),
		"single quotes":    strings.ReplaceAll(clean, `"`, `'`),
		"spaced signs":     strings.ReplaceAll(clean, `=`, ` = `),
		"comment":          strings.Replace(clean, "<node", `<!-- <node text="no"/> --> <node`, 1),
		"no declaration":   strings.TrimPrefix(clean, header),
	} {
		assert.Equal(t, mustParse(t, clean), mustParse(t, noisy), name)
	}
}

func TestAppiumTagsNameTheClass(t *testing.T) {
	tree := mustParse(t, dump(`<android.widget.FrameLayout><android.widget.Toast text="Saved"/><a.B.C class="a.B$C"/></android.widget.FrameLayout>`))
	nodes := tree.Nodes()
	assert.Equal(t, "android.widget.Toast", nodes[1].Class)
	assert.Equal(t, "a.B$C", nodes[2].Class)
}

func TestEveryWindowOfAWindowsDumpIsRead(t *testing.T) {
	window := func(text string) string {
		return `<window title="w" bounds="[0,0][9,9]"><hierarchy rotation="0">` + label(text) + `</hierarchy></window>`
	}
	text := header + `<displays><display id="0">` + window("keyboard") + window("app")
	assert.Equal(t, []string{"keyboard", "app"}, texts(mustParse(t, text+`</display></displays>`).Roots))
	_, err := Parse([]byte(text))
	assert.ErrorIs(t, err, ErrMalformed)
}

func TestLabelsAreUnescaped(t *testing.T) {
	for escaped, want := range map[string]string{
		"&lt;a&gt; &amp;amp; &quot;&apos;":   `<a> &amp; "'`,
		"one&#10;two":                        "one\ntwo",
		"&#128512;&#x1F600;":                 "😀😀",
		"&#55357;&#56832;":                   "😀",
		"&#55357;x&#55357;&#65;&#56832;":     "\uFFFDx\uFFFDA\uFFFD",
		"&#0;&#99999999;":                    "\x00\uFFFD",
		"AT&T &nbsp; &#; &#-1; &":            "AT&T &nbsp; &#; &#-1; &",
		"a > b /> </hierarchy>":              "a > b /> </hierarchy>",
		"caf\xe9 שלום":                       "caf\uFFFD שלום",
		"Killed":                             "Killed",
		"\nERROR: could not get idle state.": "\nERROR: could not get idle state.",
	} {
		assert.Equal(t, want, mustParse(t, dump(label(escaped))).Roots[0].Text)
	}
}

func TestAFailedDumpIsNeverAScreen(t *testing.T) {
	for text, want := range map[string]error{
		"":                                   ErrNoTree,
		"ERROR: could not get idle state.\n": ErrNoTree,
		"ERROR: null root node returned by UiTestAutomationBridge.\n" + dump(label("old screen")): ErrNoTree,
		"Killed\n":                             ErrNoTree,
		header + `<hierarchy rotation="0" />`:  ErrNoTree,
		dump(""):                               ErrNoTree,
		"<html><body>404</body></html>":        ErrNoTree,
		dump(`<node>`):                         ErrMalformed,
		dump(`<a></b>`):                        ErrMalformed,
		dump(`<node text=a/>`):                 ErrMalformed,
		dump(`<node text="a"b"/>`):             ErrMalformed,
		dump(`<node bounds="[0,0][1]"/>`):      ErrMalformed,
		dump(`<node bounds="[0,0][1,1]x"/>`):   ErrMalformed,
		dump(`<node/>Killed<node/>`):           ErrMalformed,
		"<hierarchy><node/>" + dump("<node/>"): ErrMalformed,
	} {
		tree, err := Parse([]byte(text))
		assert.ErrorIs(t, err, want, text)
		assert.Nil(t, tree)
	}
	_, err := Parse([]byte("\x1b[2Jerror: device offline\nmore"))
	assert.EqualError(t, err, `no UI tree: the dump says "\x1b[2Jerror: device offline"`)
}

func TestEveryCutOfADumpIsAnError(t *testing.T) {
	whole := screen(2)
	for length := range whole {
		_, err := Parse(whole[:length])
		require.Error(t, err, "cut to %d bytes", length)
	}
}

func TestLimits(t *testing.T) {
	nested := func(depth int) string { return dump(strings.Repeat("<a>", depth) + strings.Repeat("</a>", depth)) }
	sized := func(size int) string { return dump(label(strings.Repeat("x", size-len(dump(label("")))))) }
	flat := func(count int) string { return dump(strings.Repeat("<a/>", count)) }
	for limit, build := range map[int]func(int) string{MaxDepth: nested, MaxSize: sized, MaxNodes: flat} {
		mustParse(t, build(limit))
		_, err := Parse([]byte(build(limit + 1)))
		assert.ErrorIs(t, err, ErrTooLarge, limit)
	}
}

func TestTheTreeOutlivesItsInput(t *testing.T) {
	data := []byte(dump(label("Cart")))
	tree, err := Parse(data)
	require.NoError(t, err)
	clear(data)
	assert.Equal(t, "Cart", tree.Roots[0].Text)
}

type referenceNode struct {
	Text     string          `xml:"text,attr"`
	Children []referenceNode `xml:"node"`
}

func asReference(nodes []*Node) []referenceNode {
	var list []referenceNode
	for _, n := range nodes {
		list = append(list, referenceNode{n.Text, asReference(n.Children)})
	}
	return list
}

func TestParseAgreesWithEncodingXML(t *testing.T) {
	var draw func(t *rapid.T, depth int) referenceNode
	draw = func(t *rapid.T, depth int) referenceNode {
		n := referenceNode{Text: rapid.String().Draw(t, "text")}
		for range rapid.IntRange(0, depth).Draw(t, "children") {
			n.Children = append(n.Children, draw(t, depth-1))
		}
		return n
	}
	rapid.Check(t, func(t *rapid.T) {
		var text bytes.Buffer
		root := referenceNode{Children: []referenceNode{draw(t, 4)}}
		require.NoError(t, xml.NewEncoder(&text).EncodeElement(root, xml.StartElement{Name: xml.Name{Local: "hierarchy"}}))
		var want referenceNode
		require.NoError(t, xml.Unmarshal(text.Bytes(), &want))
		tree, err := Parse(text.Bytes())
		require.NoError(t, err)
		require.Equal(t, want.Children, asReference(tree.Roots))
	})
}

func FuzzParse(f *testing.F) {
	f.Add(screen(1))
	f.Add([]byte(dump(`<a.B text='&#55357;&#56832;&amp;' clickable="true" resource-id="a b" bounds="[-1,0][9,9]"><!-- c --></a.B>`)))
	f.Add([]byte(`<displays><hierarchy><a/></hierarchy><hierarchy/></displays>`))
	f.Fuzz(func(t *testing.T, data []byte) {
		tree, err := Parse(data)
		if err != nil {
			require.Nil(t, tree)
			require.NotContains(t, err.Error(), "\n")
			return
		}
		require.NotEmpty(t, tree.Roots)
		for _, n := range tree.Nodes() {
			require.True(t, utf8.ValidString(n.Text+n.Description+n.Class+n.ResourceID))
		}
		if elements := tree.Elements(); len(elements) > 0 {
			require.Len(t, strings.Split(Compact(elements), "\n"), len(elements))
		}
	})
}

func benchmarkSizes(b *testing.B, run func(b *testing.B, data []byte)) {
	for _, rows := range []int{20, 200, 2000} {
		data := screen(rows)
		b.Run(fmt.Sprintf("%dKB", len(data)/1000), func(b *testing.B) {
			b.ReportAllocs()
			b.SetBytes(int64(len(data)))
			run(b, data)
		})
	}
}

func BenchmarkParse(b *testing.B) {
	benchmarkSizes(b, func(b *testing.B, data []byte) {
		for b.Loop() {
			if _, err := Parse(data); err != nil {
				b.Fatal(err)
			}
		}
	})
}

func BenchmarkElementsAndCompact(b *testing.B) {
	benchmarkSizes(b, func(b *testing.B, data []byte) {
		tree := mustParse(b, string(data))
		for b.Loop() {
			Compact(tree.Elements())
		}
	})
}
