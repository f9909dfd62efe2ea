package hierarchy_test

import (
	"image"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/internal/sim/app"
	"github.com/cartproof/cartproof/internal/sim/hierarchy"
)

func write(style hierarchy.Style, root *app.View) (string, error) {
	xml, err := hierarchy.Append(nil, style, hierarchy.Window{Package: "p", Root: root})
	return string(xml), err
}

func TestAStockNode(t *testing.T) {
	xml, err := write(hierarchy.Style{}, &app.View{Class: "C", ResourceID: "p:id/x", Clickable: true, Bounds: image.Rect(1, 2, 3, 4)})
	require.NoError(t, err)
	assert.Equal(t, `<?xml version='1.0' encoding='UTF-8' standalone='yes' ?><hierarchy rotation="0">`+
		`<node NAF="true" index="0" text="" resource-id="p:id/x" class="C" package="p" content-desc="" checkable="false" `+
		`checked="false" clickable="true" enabled="true" focusable="false" focused="false" scrollable="false" `+
		`long-clickable="false" password="false" selected="false" bounds="[1,2][3,4]" /></hierarchy>`, xml)
}

func TestTextIsEscapedOrThrows(t *testing.T) {
	xml, err := write(hierarchy.Style{}, &app.View{Text: "<a&\"b\">\n\x01é😀\uFFFD"})
	require.NoError(t, err)
	assert.Contains(t, xml, `text="&lt;a&amp;&quot;b&quot;&gt;&#10;.é&#128512;`+"\uFFFD\"")
	for _, text := range []string{"a\x00", "\xed\xa0\xbd"} {
		_, err = write(hierarchy.Style{}, &app.View{Description: text})
		assert.ErrorContains(t, err, "Illegal character")
	}
}

func TestStyles(t *testing.T) {
	root := &app.View{Children: []*app.View{{Index: 3, Children: []*app.View{{Text: "leaf", Hint: "h"}}}}}
	for style, nodes := range map[hierarchy.Style]int{{}: 3, {Compressed: true}: 2, {MaxDepth: 1}: 1, {Resident: true}: 3} {
		xml, err := write(style, root)
		require.NoError(t, err)
		assert.Equal(t, nodes, strings.Count(xml, "<node"), style)
		assert.Equal(t, nodes == 3, strings.Contains(xml, `index="3"`), style)
		assert.Equal(t, style.Resident, strings.Contains(xml, "hint=\"h\" display-id=\"0\" />\r\n    </node>"), style)
	}
}
