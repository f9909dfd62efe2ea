package screens

import (
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
)

func quantityDropDown() choice[func(*painter, counter) []wire.Node] {
	t := traits{name: "drop-down", extra: extra{percent: 10}, rules: countedBy(shop.Listed, shop.Menu)}
	return choice[func(*painter, counter) []wire.Node]{t, func(p *painter, c counter) []wire.Node { return []wire.Node{p.counterOpener(c)} }}
}
