package storeapp

import (
	"image"

	"github.com/cartproof/cartproof/backend/wire"
	"github.com/cartproof/cartproof/internal/sim/paint"
)

const (
	windowColor    paint.Color = 0xFFFFFFFF
	dimColor       paint.Color = 0x99000000
	selectionColor paint.Color = 0x553B82F6
	scrollBarColor paint.Color = 0x99808080
	// hintAlpha masks a field's ink for its hint.
	hintAlpha paint.Color = 0x8CFFFFFF

	scrollBarWidth = 3 // units
)

// painter draws a page. Round things and text keep their shape in a stretched
// window, so they take the smaller of its two scales.
type painter struct {
	page   *page
	canvas paint.Canvas
	scale  float64
}

func (p *process) Draw(dst paint.Frame) error {
	canvas := paint.NewCanvas(dst, p.fonts).Clip(p.sys.Window)
	canvas.Fill(p.sys.Window, windowColor)
	if p.page == nil {
		return nil
	}
	scaleX, scaleY := p.page.scale()
	d := painter{page: p.page, canvas: canvas, scale: min(scaleX, scaleY)}
	d.node(p.page.layer(&p.page.screen.Root))
	if p.page.screen.Overlay != nil {
		if !p.page.screen.Undimmed {
			canvas.Fill(p.sys.Window, dimColor)
		}
		d.node(p.page.front())
	}
	return nil
}

func (d painter) pixels(units int) int { return round(float64(units) * d.scale) }

// across stretches with the window, as a node's art does.
func (d painter) across(units int) int { return d.page.pixel(image.Pt(units, 0)).X }

func (d painter) artBox(n placed) image.Rectangle {
	box := n.ArtBox
	if box == nil {
		return n.whole
	}
	corner := n.whole.Min.Add(d.page.pixel(image.Pt(box[0], box[1])))
	return image.Rectangle{Min: corner, Max: corner.Add(d.page.pixel(image.Pt(box[2], box[3])))}
}

func (d painter) node(n placed) {
	canvas, radius := d.canvas.Clip(n.visible), d.pixels(n.Radius)
	canvas.RoundRect(n.whole, radius, n.Fill)
	canvas.Border(n.whole, radius, max(1, d.pixels(1)), n.Border)
	canvas.Art(d.artBox(n), n.Art)

	inner := n.whole
	inner.Min.X, inner.Max.X = inner.Min.X+d.pixels(n.Pad)+d.across(n.PadStart), inner.Max.X-d.pixels(n.Pad)-d.across(n.PadEnd)
	style := paint.TextStyle{Face: d.page.screen.Face, Size: float64(n.Size) * d.scale, Color: n.Ink, Bold: n.Bold, Strike: n.Strike, Align: n.Align, Lines: n.Lines}
	if n.Kind == wire.Field {
		d.field(canvas.Clip(inner), inner, n.Node, style)
	} else {
		canvas.Text(inner, n.Text, style)
	}
	for child := range d.page.children(n) {
		d.node(child)
	}
	if n.Kind == wire.Scroll {
		d.scrollBar(canvas, n)
	}
}

// field draws one line, moved left as far as it takes to show the cursor.
func (d painter) field(canvas paint.Canvas, box image.Rectangle, node *wire.Node, style paint.TextStyle) {
	style.Lines = 1
	if node.Text == "" {
		faint := style
		faint.Color &= hintAlpha
		canvas.Text(box, node.Hint, faint)
	}
	widthTo := func(end int) int { return round(canvas.Fonts().Measure(node.Text[:end], style)) }
	switch spare := max(0, box.Dx()-widthTo(len(node.Text))); style.Align {
	case paint.Center:
		box.Min.X += spare / 2
	case paint.End:
		box.Min.X += spare
	}
	if d.page.focused(node) {
		from, to, cursorWidth := widthTo(d.page.field.from), widthTo(d.page.field.to), max(1, d.pixels(1))
		box.Min.X -= max(0, to+cursorWidth-box.Dx())
		height := round(style.Size * paint.LineHeight)
		top := box.Min.Y + (box.Dy()-height)/2
		canvas.Fill(image.Rect(box.Min.X+from, top, box.Min.X+to, top+height), selectionColor)
		canvas.Fill(image.Rect(box.Min.X+to, top, box.Min.X+to+cursorWidth, top+height), style.Color)
	}
	box.Max.X = box.Min.X + widthTo(len(node.Text)) + 1
	canvas.Text(box, node.Text, style)
}

// scrollBar shows in pixels what the tree's flag says: that there is more.
func (d painter) scrollBar(canvas paint.Canvas, list placed) {
	hidden := list.Overflow()
	if hidden == 0 {
		return
	}
	along := func(units int) int { return list.whole.Min.Y + units*list.whole.Dy()/(list.Box[3]+hidden) }
	width := d.pixels(scrollBarWidth)
	offset := d.page.offsets[list.Node]
	bar := image.Rect(list.whole.Max.X-width, along(offset), list.whole.Max.X, along(offset+list.Box[3]))
	canvas.RoundRect(bar, width/2, scrollBarColor)
}
