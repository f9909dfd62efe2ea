package wiretest

import (
	"image"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Front is a front end that shows a Storefront's screen. It measures in units, and
// its methods return once it has settled.
type Front interface {
	Drag(from, to image.Point)
	Type(text string)
	Enter()
	// Find returns the view that has a resource id, if it is in the tree.
	Find(id string) (View, bool)
}

// View is what the tree says of a node. Corner is that of its visible part.
type View struct {
	Class, Text                            string
	Corner                                 image.Point
	Focused, Checked, Selected, Scrollable bool
}

// Script checks one part of the contract, from the first screen of a new Storefront.
type Script struct {
	Name string
	play func(user)
}

// Play runs the script.
func (s Script) Play(t *testing.T, front Front, store *Storefront) { s.play(user{t, front, store}) }

// Scripts returns them all.
func Scripts() []Script {
	return []Script{
		{"forms", forms}, {"typed text", typedText}, {"keys", keys}, {"strips", strips},
		{"overlays", overlays}, {"endless list", endlessList}, {"least offset", leastOffset}, {"classes", classes},
	}
}

type user struct {
	t *testing.T
	Front
	store *Storefront
}

func (u user) view(id string) View {
	u.t.Helper()
	v, found := u.Find(id)
	require.True(u.t, found, "%s is not in the tree", id)
	return v
}

func (u user) tap(ids ...string) {
	u.t.Helper()
	for _, id := range ids {
		at := u.view(id).Corner.Add(image.Pt(10, 10))
		u.Drag(at, at)
	}
}

func (u user) fill(id, text string) {
	u.t.Helper()
	u.tap(id)
	u.Type(text)
}

// at allows a unit for a front end's pixels.
func (u user) at(id string, x, y int) {
	u.t.Helper()
	corner := u.view(id).Corner
	assert.InDeltaSlice(u.t, []int{x, y}, []int{corner.X, corner.Y}, 1, id)
}

func (u user) holds(id, text string, focused bool) {
	u.t.Helper()
	v := u.view(id)
	assert.Equal(u.t, []any{text, focused}, []any{v.Text, v.Focused}, id)
}

func (u user) sent(requests ...string) {
	u.t.Helper()
	assert.Equal(u.t, requests, u.store.Sent())
}

func forms(u user) {
	u.tap("apply")
	u.fill("low", "10")
	u.Enter()
	u.fill("high", "2 0")
	u.Enter()
	u.tap("apply", "plain")
	u.Enter()
	u.sent("apply \n", "low 10", "both 10\n2 0", "apply 10\n2 0", "touched")
}

func typedText(u user) {
	u.fill("high", "b")
	u.fill("low", "a")
	u.tap("tab")
	u.Type("c")
	u.holds("low", "ac", true)
	u.holds("high", "b", false)

	u.tap("reset")
	u.holds("low", "", true)
	u.holds("high", "b", false)
	u.tap("fill")
	u.Type("9")
	u.tap("tab")
	u.holds("high", "999", true)
	u.holds("low", "", false)

	u.tap("plain")
	u.holds("plain", "", false)
	u.tap("leave")
	u.holds("high", "99", false)
}

func keys(u user) {
	u.tap("q", "enter")
	u.fill("low", "a")
	u.tap("q", "space", "q", "q", "delete")
	u.holds("low", "aq q", true)
	u.Type("z")
	u.tap("enter")
	u.sent("low aq qz")
}

func strips(u user) {
	u.Drag(image.Pt(300, 200), image.Pt(150, 170))
	u.at("a2", 50, 150)
	u.at("b1", 100, 250)
	u.Drag(image.Pt(340, 300), image.Pt(20, 300))
	u.at("b5", 260, 250)
	u.Drag(image.Pt(200, 300), image.Pt(170, 260))
	u.at("b5", 260, 210)
	u.tap("b5")
	u.at("a2", 50, 150)
	u.at("b5", 260, 210)
	u.Drag(image.Pt(100, 250), image.Pt(200, 250))
	u.at("b2", 60, 210)
	u.tap("leave")
	u.at("a1", 100, 150)
	u.at("b1", 100, 250)
	u.sent("b5", "leave")
}

func overlays(u user) {
	u.fill("low", "a")
	u.Drag(image.Pt(100, 500), image.Pt(100, 450))
	u.tap("sheet")
	_, found := u.Find("list")
	assert.False(u.t, found)
	u.holds("note", "", false)
	u.at("options1", 0, 560)
	u.Drag(image.Pt(100, 700), image.Pt(100, 540))
	u.Drag(image.Pt(100, 350), image.Pt(100, 200))
	u.fill("note", "b")
	u.tap("options3", "options")
	u.at("options3", 0, 600)
	u.Drag(image.Pt(300, 430), image.Pt(300, 430))
	u.Drag(image.Pt(300, 20), image.Pt(300, 20))
	u.at("list2", 0, 300)
	u.holds("low", "a", false)

	u.tap("sheet")
	u.at("options1", 0, 560)
	u.Drag(image.Pt(300, 20), image.Pt(300, 20))
	u.tap("menu")
	u.Drag(image.Pt(300, 20), image.Pt(300, 20))
	u.tap("close")
	u.sent("sheet", "options3", "options b", "outside", "sheet", "outside", "menu", "close")
}

func endlessList(u user) {
	u.Drag(image.Pt(100, 600), image.Pt(100, 540))
	u.Drag(image.Pt(100, 540), image.Pt(100, 560))
	u.sent()
	u.Drag(image.Pt(100, 600), image.Pt(100, 200))
	u.at("list3", 0, 350)
	u.sent("more")
	u.Drag(image.Pt(100, 600), image.Pt(100, 400))
	u.sent("more")
	for range 3 {
		u.Drag(image.Pt(100, 600), image.Pt(100, 200))
	}
	u.at("list11", 0, 550)
	u.sent("more", "more")
}

func leastOffset(u user) {
	u.tap("select")
	u.at("list2", 0, 290)
	u.Drag(image.Pt(100, 600), image.Pt(100, 580))
	u.tap("select")
	u.at("list2", 0, 270)
}

func classes(u user) {
	for id, want := range map[string]View{
		"check": {Class: "CheckBox", Checked: true}, "radio": {Class: "RadioButton", Checked: true},
		"switch": {Class: "Switch", Checked: true}, "select": {Class: "Spinner"}, "tab": {Class: "Button", Selected: true},
		"a": {Class: "HorizontalScrollView", Scrollable: true}, "list": {Class: "ScrollView", Scrollable: true},
	} {
		got := u.view(id)
		want.Class, want.Text, want.Corner = "android.widget."+want.Class, got.Text, got.Corner
		assert.Equal(u.t, want, got, id)
	}
	u.tap("check", "face")
	u.Drag(image.Pt(200, 730), image.Pt(200, 730))
	u.sent("check", "face", "unnamed")
}
