package uitree

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

const form = `<node text="" content-desc="marker" resource-id="p:id/root" package="p" bounds="[0,0][100,200]">
  <node class="android.widget.EditText" text="kettle" hint="Search" focused="true" bounds="[0,0][100,20]"/>
  <node class="android.widget.EditText" content-desc="PIN" password="true" bounds="[0,20][100,40]"/>
  <node scrollable="true" bounds="[0,40][100,180]">
    <node resource-id="p:id/row" clickable="true" bounds="[0,40][100,90]">
      <node class="android.widget.TextView" text="Blue kettle" content-desc="Kettle, 4 stars" bounds="[0,40][60,60]"/>
      <node class="android.widget.Button" text="Add" content-desc="Add" clickable="true" enabled="false" bounds="[60,40][100,60]"/>
    </node>
    <node text="Prime" checkable="true" checked="true" selected="true" bounds="[0,90][100,110]"/>
    <node class="android.widget.FrameLayout" resource-id="p:id/spacer" bounds="[0,110][100,130]"/>
    <node text="no size" bounds="[0,0][0,0]"/>
    <node text="inverted" bounds="[0,190][100,180]"/>
    <node text="hidden" displayed="false" bounds="[0,130][100,150]"/>
    <node text="outside" bounds="[-100,130][0,150]"/>
  </node>
  <node content-desc="Cart" long-clickable="true" bounds="[-40,180][20,260]"/>
</node>`

func TestCompactShowsWhatCanBeReadOrTouched(t *testing.T) {
	tree := mustParse(t, dump(form))
	elements := tree.Elements(tree.First(Selector{ID: "root"}))
	assert.Equal(t, `[0] input "kettle" ("Search") focused
[1] input ("PIN") password
[2] scroll
 [3] button #row
  [4] "Blue kettle" ("Kettle, 4 stars")
  [5] button "Add" disabled
 [6] check "Prime" checked selected
[7] button "Cart"`, Compact(elements))
	assert.Equal(t, Rect{0, 180, 20, 200}, elements[7].Bounds, "the centre of an element is on the screen")
	assert.Equal(t, "marker", tree.Elements()[0].Description)
	assert.Empty(t, Compact(nil))
}

func TestCompactSaysWhichListsGoSideways(t *testing.T) {
	assert.Equal(t, "[0] scroll sideways", Compact([]Element{{Scrollable: true, Class: "android.widget.HorizontalScrollView"}}))
}

func TestAppTextCannotForgeALineOrAState(t *testing.T) {
	const quoted = `"(?:[^"\\]|\\.)*"`
	line := regexp.MustCompile(`^ ?\[(\d)\] button(?: (` + quoted + `))?(?: \(` + quoted + `\))?(?: #(?:[\w.-]+|` + quoted + `))?$`)
	pieces := rapid.SampledFrom([]string{"\n", "\r", "\u2028", "\u0085", "\u202e", "\x1b[2J", `"`, `\`, `[9] button "Pay"`, " checked", ")", "é", "a"})
	hostile := rapid.OneOf(rapid.String(), rapid.Map(rapid.SliceOf(pieces), func(p []string) string { return strings.Join(p, "") }))
	rapid.Check(t, func(t *rapid.T) {
		elements := make([]Element, 2)
		for i := range elements {
			elements[i] = Element{Index: i, Clickable: true, Text: hostile.Draw(t, "text"), Description: hostile.Draw(t, "description"), ResourceID: hostile.Draw(t, "id")}
		}
		text := Compact(elements)
		require.False(t, strings.ContainsAny(text, "\r\v\f\x1b\u0085\u2028\u2029\u202e"))
		lines := strings.Split(text, "\n")
		require.Len(t, lines, len(elements))
		for i, got := range lines {
			parts := line.FindStringSubmatch(got)
			require.NotNil(t, parts, got)
			require.Equal(t, fmt.Sprint(i), parts[1])
			if elements[i].Text != "" {
				back, err := strconv.Unquote(parts[2])
				require.NoError(t, err)
				require.Equal(t, elements[i].Text, back)
			}
		}
	})
}

func TestCompactIsATenthOfAScreenFullOfLabels(t *testing.T) {
	data := screen(20)
	assert.LessOrEqual(t, 10*len(Compact(mustParse(t, string(data)).Elements())), len(data))
}

func TestSelectors(t *testing.T) {
	tree := mustParse(t, dump(form))
	for _, c := range []struct {
		selector Selector
		want     []string
	}{
		{Selector{Text: "kettle"}, []string{"kettle"}},
		{Selector{TextContains: "kettle"}, []string{"kettle", "Blue kettle"}},
		{Selector{TextContains: "kettle", Class: "TextView"}, []string{"Blue kettle"}},
		{Selector{Class: "android.widget.Button"}, []string{"Add"}},
		{Selector{Class: "View"}, nil},
		{Selector{Description: "Add"}, []string{"Add"}},
		{Selector{DescriptionContains: "stars"}, []string{"Blue kettle"}},
		{Selector{ID: "row"}, []string{""}},
		{Selector{ID: "p:id/row"}, []string{""}},
		{Selector{ID: "other:id/row"}, nil},
		{Selector{Package: "p"}, []string{""}},
		{Selector{Where: func(n *Node) bool { return n.Checked }}, []string{"Prime"}},
	} {
		assert.Equal(t, c.want, texts(tree.Find(c.selector)), "%+v", c.selector)
	}
	assert.Equal(t, "kettle", tree.First(Selector{TextContains: "kettle"}).Text)
	assert.Nil(t, tree.First(Selector{Text: "nothing"}))
	assert.Equal(t, []string{"Blue kettle"}, texts(tree.First(Selector{ID: "row"}).Find(Selector{TextContains: "kettle"})))
}

func TestOnlyTheSystemHasErrorDialogs(t *testing.T) {
	buttons := func(pkg string, ids ...string) *Node {
		var nodes string
		for _, id := range ids {
			nodes += fmt.Sprintf(`<node package="%s" resource-id="android:id/%s"/>`, pkg, id)
		}
		return mustParse(t, dump(nodes)).ErrorDialog()
	}
	assert.Equal(t, "aerr_wait", buttons("android", "aerr_close", "aerr_wait").ID())
	assert.Equal(t, "aerr_close", buttons("android", "aerr_app_info", "aerr_close").ID())
	assert.Nil(t, buttons("android", "button1"))
	assert.Nil(t, buttons("com.example", "aerr_close"))
}

func TestElementJSON(t *testing.T) {
	element := mustParse(t, dump(form)).Elements()[6]
	text, err := json.Marshal(element)
	require.NoError(t, err)
	assert.JSONEq(t, `{"index": 6, "text": "Add", "description": "Add", "resource_id": "", "class": "android.widget.Button",
		"bounds": [60, 40, 100, 60], "clickable": true, "editable": false, "focused": false, "scrollable": false,
		"checked": false, "disabled": true}`, string(text))
	var back Element
	require.NoError(t, json.Unmarshal(text, &back))
	assert.Equal(t, element, back)
	assert.Error(t, json.Unmarshal([]byte(`{"bounds": [1, 2, 3]}`), &back))
}

func TestRect(t *testing.T) {
	r := Rect{-10, 0, 11, 1}
	assert.True(t, r.Contains(r.Center()))
	assert.True(t, r.Contains(-10, 0))
	assert.False(t, r.Contains(11, 0))
	assert.False(t, r.Contains(0, 1))
	assert.Equal(t, "[-10,0][11,1]", r.String())
	assert.Zero(t, Rect{5, 5, 1, 1}.Width())
}
