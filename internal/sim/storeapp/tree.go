package storeapp

import (
	"cmp"

	"github.com/cartproof/cartproof/backend/wire"
	"github.com/cartproof/cartproof/internal/sim/app"
)

const idPrefix = wire.Package + ":id/"

// tree is a page as accessibility reports it.
type tree struct {
	root   *app.View
	marker wire.Marker
	fields map[*app.View]*wire.Node
}

func (p *process) Tree() (*app.View, error) {
	if p.page == nil {
		return nil, nil
	}
	if marker := p.marker(); p.tree == nil || p.tree.marker != marker {
		p.tree = &tree{marker: marker, fields: map[*app.View]*wire.Node{}}
		p.tree.root = &app.View{
			Class: class(wire.Group), ResourceID: idPrefix + wire.RootID, Description: marker.String(), Bounds: p.sys.Window,
			Children: []*app.View{p.tree.view(p.page, p.page.front())},
		}
	}
	return p.tree.root, nil
}

func (t *tree) view(page *page, node placed) *app.View {
	view := &app.View{
		Index: node.index, Class: class(node.Kind), Bounds: node.visible,
		Text: cmp.Or(node.Text, node.Hint), Description: node.Description, Hint: node.Hint,
		Checkable: node.Kind.Checkable(), Checked: node.Kind.Checkable() && node.Checked, Disabled: node.Disabled, Selected: node.Selected,
		Clickable: isClickable(node.Node), Scrollable: node.Kind.Scrolls() && (node.More != "" || node.Overflow() > 0),
	}
	if node.ID != "" {
		view.ResourceID = idPrefix + node.ID
	}
	if node.Kind == wire.Field {
		view.Focusable, view.Focused = true, page.focused(node.Node)
		t.fields[view] = node.Node
	}
	for child := range page.children(node) {
		view.Children = append(view.Children, t.view(page, child))
	}
	return view
}

func class(kind wire.Kind) string {
	switch kind {
	case wire.Scroll:
		return "android.widget.ScrollView"
	case wire.Strip:
		return "android.widget.HorizontalScrollView"
	case wire.Check:
		return "android.widget.CheckBox"
	case wire.Radio:
		return "android.widget.RadioButton"
	case wire.Switch:
		return "android.widget.Switch"
	case wire.Select:
		return "android.widget.Spinner"
	case wire.Text:
		return "android.widget.TextView"
	case wire.Button:
		return "android.widget.Button"
	case wire.Toggle:
		return "android.widget.ToggleButton"
	case wire.Field:
		return "android.widget.EditText"
	case wire.Image:
		return "android.widget.ImageView"
	default:
		return "android.widget.FrameLayout"
	}
}
