package screens

import (
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
)

// formField is a field whose text a button can send, by its name. Enter sends op, unless
// the interface makes that a shop.Form: then Enter only keeps the text.
func (p *painter) formField(id, name, hint string, op shop.Op, height int) wire.Node {
	n, last := p.field(id, hint, op, height), p.Last()
	if p.Form(op) != nil {
		n.Submit, n.Text = shop.Op{Verb: shop.Fill, Arg: name}.String(), p.State.View.Fields[name]
	}
	n.Name, n.Replace = name, last.Op == op || last.Op.String() == n.Submit || last.Op.Verb == shop.Apply || last.Op.Verb == shop.ClearFilters
	return n
}

// sending makes a button send the texts of the fields that have these names.
func sending(n wire.Node, fields ...string) wire.Node {
	n.Sends = fields
	return n
}
