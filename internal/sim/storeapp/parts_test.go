package storeapp_test

import (
	"image"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/wire/wiretest"
	"github.com/cartproof/cartproof/internal/sim/app"
	"github.com/cartproof/cartproof/internal/sim/paint"
)

func TestEveryPartFollowsTheContract(t *testing.T) {
	for _, script := range wiretest.Scripts() {
		t.Run(script.Name, func(t *testing.T) {
			front := new(wiretest.Storefront)
			p := newPhoneFor(t, front)
			p.launch("one")
			p.settle()
			script.Play(t, partsPhone{p}, front)
		})
	}
}

// partsPhone has two pixels to a unit.
type partsPhone struct{ *phone }

func (p partsPhone) Drag(from, to image.Point) {
	from, to = from.Mul(2).Add(p.sys.Window.Min), to.Mul(2).Add(p.sys.Window.Min)
	p.drag(float64(from.X), float64(from.Y), float64(to.X), float64(to.Y))
	p.settle()
}

func (p partsPhone) Type(text string) { p.write(text) }

func (p partsPhone) Enter() {
	p.press(app.KeyEvent{Code: app.KeyEnter})
	p.settle()
}

func (p partsPhone) Find(id string) (wiretest.View, bool) {
	v := p.view(id)
	if v == nil {
		return wiretest.View{}, false
	}
	return wiretest.View{
		Class: v.Class, Text: v.Text, Corner: v.Bounds.Min.Sub(p.sys.Window.Min).Div(2),
		Focused: v.Focused, Checked: v.Checked, Selected: v.Selected, Scrollable: v.Scrollable,
	}, true
}

func (p *phone) picture() *image.RGBA {
	frame := paint.NewFrame(p.sys.Screen.Size(), p.sys.Screen)
	require.NoError(p.t, p.Draw(frame))
	return frame.Picture()
}

func TestTheScreensFaceAndArtBoxAreDrawn(t *testing.T) {
	p := newPhoneFor(t, new(wiretest.Storefront))
	p.launch("one")
	p.settle()
	before := p.picture()
	box := p.view("check").Bounds.Min
	assert.Equal(t, uint8(wiretest.Accent>>16&0xFF), before.RGBAAt(box.X+24, box.Y+50).R, "the mark is at the start")
	p.tap("face")
	p.settle()
	assert.NotEqual(t, before.Pix, p.picture().Pix)
}
