package screens

import (
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
)

// submitting is how a typed search is sent.
type submitting struct {
	// button is nil where there is none.
	button func(*painter) wire.Node
	// enter is the label of a drawn keyboard's Enter key.
	enter string
}

func submitAxis() axis[submitting] {
	onlyByButton := func(ui *shop.Interface) {
		ui.Rules.Forms = append(ui.Rules.Forms, shop.Form{Verb: shop.Submit, Fields: []string{queryField}})
	}
	return axis[submitting]{"search.submit", []choice[submitting]{
		{traits{name: "enter"}, submitting{nil, "Search"}},
		{traits{name: "enter-or-button"}, submitting{(*painter).submitButton, "Enter"}},
		{traits{name: "button-only", unseen: true, extra: extra{percent: 33}, rules: onlyByButton}, submitting{(*painter).submitButton, "Done"}},
	}}
}

func (p *painter) submitButton() wire.Node {
	n := p.button(IDSearchSubmit, [...]string{"Search", "Go", "Find"}[p.draw("submit word", 3)], shop.Op{Verb: shop.Submit}, 38)
	if n.Fill == p.bar {
		n.Border = p.onBar
	}
	return p.orIcon(lensIcon(), p.fitted(14, n))
}

// keyboardAxis tells whether a keyboard covers the search page's lower part.
func keyboardAxis() axis[bool] {
	return axis[bool]{"search.keyboard", []choice[bool]{{traits{name: "none"}, false}, {traits{name: "drawn"}, true}}}
}
