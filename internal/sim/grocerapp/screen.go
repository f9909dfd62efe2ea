package grocerapp

import (
	"errors"
	"fmt"
	"image"
	"math"

	"github.com/cartproof/cartproof/internal/sim/app"
	"github.com/cartproof/cartproof/internal/sim/paint"
)

const (
	paper = 0xFFFFFBF0
	ink   = 0xFF292524
	green = 0xFF166534

	margin    = 32
	rowHeight = 112
	touchSlop = 16

	// crashesOn is the product whose button has a bug, planted to show a fault.
	crashesOn = "saffron"
)

// widget is a text, or a button if it has a tap.
type widget struct {
	id, text string
	bounds   image.Rectangle
	tap      func() error
}

// widgets lays out the one screen.
func (p *process) widgets() []widget {
	area := p.sys.Window.Inset(margin)
	middle := (area.Min.X + area.Max.X) / 2
	var all []widget
	top := area.Min.Y
	row := func(widgets ...widget) {
		for i, w := range widgets {
			if w.bounds = image.Rect(area.Min.X, top, area.Max.X, top+rowHeight-margin/2); len(widgets) == 2 {
				w.bounds.Min.X, w.bounds.Max.X = []int{area.Min.X, middle + margin/4}[i], []int{middle - margin/4, area.Max.X}[i]
			}
			all = append(all, w)
		}
		top += rowHeight
	}
	row(widget{id: "title", text: "Corner Grocer"})
	for _, item := range p.shown.Products {
		row(widget{id: "product", text: fmt.Sprintf("%s $%.2f (%d in basket)", item.Name, dollars(item.Cents), p.shown.Basket[item.SKU])},
			p.button("add", "Add "+item.Name, item.SKU))
	}
	if p.shown.Shopper != "" {
		row(p.button("empty", "Empty basket", ""), p.button("order", "Place order", ""))
	}
	switch order := p.shown.Order; {
	case p.waiting > 0:
		row(widget{id: "progress", text: "One moment"})
	case p.login == "":
		row(widget{id: "status", text: "Nobody is signed in."})
	case p.failure != "":
		row(widget{id: "status", text: p.failure})
	case order != nil:
		row(widget{id: "status", text: fmt.Sprintf("Order %d is placed: $%.2f.", order.Number, dollars(order.Cents))})
	}
	return all
}

func (p *process) button(verb, text, sku string) widget {
	return widget{id: verb, text: text, tap: func() error {
		if sku == crashesOn {
			return errors.New("no picture for " + sku)
		}
		p.ask(verb, sku)
		return nil
	}}
}

func (p *process) Touch(event app.TouchEvent) error {
	if event.Action == app.Down {
		p.down = event
	}
	if event.Action == app.Up && math.Hypot(event.X-p.down.X, event.Y-p.down.Y) <= touchSlop {
		for _, w := range p.widgets() {
			if w.tap != nil && image.Pt(int(event.X), int(event.Y)).In(w.bounds) {
				return w.tap()
			}
		}
	}
	return nil
}

func (p *process) Key(event app.KeyEvent) error {
	if event.Code == app.KeyBack && event.Up {
		p.sys.Finish()
	}
	return nil
}

func (p *process) Tree() (*app.View, error) {
	root := &app.View{Class: "android.widget.FrameLayout", ResourceID: "android:id/content", Bounds: p.sys.Window}
	for _, w := range p.widgets() {
		view := &app.View{Class: "android.widget.TextView", ResourceID: Package + ":id/" + w.id, Text: w.text, Bounds: w.bounds}
		if w.tap != nil {
			view.Class, view.Clickable, view.Focusable = "android.widget.Button", true, true
		}
		root.Children = append(root.Children, view)
	}
	return root, nil
}

func (p *process) Draw(dst paint.Frame) error {
	canvas := paint.NewCanvas(dst, p.fonts)
	canvas.Fill(p.sys.Window, paper)
	for _, w := range p.widgets() {
		style := paint.TextStyle{Size: 26, Color: ink, Lines: 2}
		switch {
		case w.tap != nil:
			canvas.RoundRect(w.bounds, margin/2, green)
			style.Color, style.Align = paper, paint.Center
		case w.id == "title":
			style.Size, style.Color = 40, green
		}
		canvas.Text(w.bounds, w.text, style)
	}
	return nil
}
