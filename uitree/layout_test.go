package uitree

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func inWindow(nodes string) string { return `<node bounds="[0,0][100,200]">` + nodes + `</node>` }

func TestATouchIsAimedAtTheUncoveredPart(t *testing.T) {
	const target = `<node text="target" clickable="true" drawing-order="2" bounds="[0,100][100,200]"`
	for name, c := range map[string]struct {
		xml  string
		area Rect
		want []int // nil if it is not offered
	}{
		"clear":                   {xml: inWindow(target + `/>`), want: []int{50, 150}},
		"a corner is covered":     {xml: inWindow(target + `/><node clickable="true" drawing-order="3" bounds="[80,180][100,200]"/>`), want: []int{50, 150}},
		"a bar covers its centre": {xml: inWindow(target + `/><node clickable="true" drawing-order="3" bounds="[0,140][100,200]"/>`), want: []int{50, 120}},
		"a disabled one":          {xml: inWindow(target + `/><node clickable="true" enabled="false" bounds="[0,140][100,200]"/>`), want: []int{50, 120}},
		"an earlier one":          {xml: inWindow(`<node clickable="true" bounds="[0,90][100,160]"/>` + target + `/>`), want: []int{50, 180}},
		"its own button":          {xml: inWindow(target + `><node clickable="true" bounds="[40,100][100,200]"/></node>`), want: []int{20, 150}},
		"its own fill it":         {xml: inWindow(target + `><node clickable="true" bounds="[0,100][100,200]"/></node>`), want: []int{50, 150}},
		"two cover it together": {xml: inWindow(target + `/><node drawing-order="3"><node clickable="true" bounds="[0,100][50,200]"/>` +
			`<node clickable="true" bounds="[50,100][100,200]"/></node>`)},
		"a later view is drawn first": {xml: inWindow(target + `/><node clickable="true" drawing-order="1" bounds="[0,0][100,200]"/>`), want: []int{50, 150}},
		"an earlier view drawn last":  {xml: inWindow(`<node clickable="true" drawing-order="3" bounds="[0,0][100,200]"/>` + target + `/>`)},
		"another window covers part":  {xml: `<node bounds="[0,120][100,200]"/>` + inWindow(target+`/>`), want: []int{50, 110}},
		"another window covers all":   {xml: inWindow(target+`/>`) + `<node bounds="[0,90][100,200]"/>`},
		"a system bar covers part":    {xml: inWindow(target + `/>`), area: Rect{0, 0, 100, 140}, want: []int{50, 120}},
		"a system bar covers all":     {xml: inWindow(target + `/>`), area: Rect{0, 0, 100, 100}},
	} {
		var got []int
		for _, e := range mustParse(t, dump(c.xml)).ElementsIn(Scope{Area: c.area}) {
			if x, y, _ := e.Aim(); e.Text == "target" {
				got = []int{x, y}
			}
		}
		assert.Equal(t, c.want, got, name)
	}
}

func TestALabelShowsThroughABareTouchTargetOnly(t *testing.T) {
	const label = `<node text="Tea" bounds="[0,0][50,50]"/>`
	assert.Len(t, mustParse(t, dump(inWindow(label+`<node clickable="true" bounds="[0,0][99,99]"/>`))).Elements(), 2)
	assert.Len(t, mustParse(t, dump(inWindow(label+`<node text="Pay" clickable="true" bounds="[0,0][99,99]"/>`))).Elements(), 1)
}

func TestAFloatingButtonIsNotIndentedUnderWhatItCovers(t *testing.T) {
	tree := mustParse(t, dump(inWindow(`<node scrollable="true" bounds="[0,0][100,200]">
		<node clickable="true" bounds="[0,100][100,200]"><node text="Coffee" bounds="[0,100][50,120]"/></node></node>
		<node text="Buy now" clickable="true" bounds="[70,170][95,195]"/><node text="Saved" bounds="[0,170][50,195]"/>`)))
	assert.Equal(t, "[0] scroll\n [1] button\n  [2] \"Coffee\"\n[3] button \"Buy now\"\n[4] \"Saved\"", Compact(tree.Elements()))
}

func TestWhatACutDumpLosesIsStillListed(t *testing.T) {
	tree := mustParse(t, dump(`<node bounds="[0,0][100,180]">
		<node clickable="true" bounds="[50,170][100,180]"><node text="Cart" bounds="[0,0][0,0]"/></node>
		<node text="Pay" clickable="true" bounds="[0,0][0,0]"/>
		<node bounds="[0,0][100,50]"><node text="not at the cut" bounds="[0,0][0,0]"/></node></node>`))
	assert.Len(t, tree.Elements(), 1)
	elements := tree.ElementsIn(Scope{Area: Rect{0, 10, 100, 195}, Cut: Rect{0, 0, 100, 180}})
	require.Len(t, elements, 3)
	assert.Equal(t, []Rect{{50, 170, 100, 195}, {50, 180, 100, 195}}, []Rect{elements[0].Bounds, elements[1].Bounds})
	for _, e := range elements[:2] {
		x, y, known := e.Aim()
		assert.Equal(t, []any{75, 175, true}, []any{x, y, known})
	}
	_, _, known := elements[2].Aim()
	assert.False(t, known, "a guess could press something else")
}
