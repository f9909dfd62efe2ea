package screens

import (
	"strconv"
	"strings"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
)

// naming turns an id of the layout into a shop's resource id. No two ids may get the same one.
type naming func(ui *shop.Interface, id string) string

func idsAxis() axis[naming] {
	return axis[naming]{"words.ids", []choice[naming]{
		{traits{name: "own"}, ownID},
		{traits{name: "obfuscated"}, func(ui *shop.Interface, id string) string {
			return "r" + strconv.FormatUint(catalog.Hash(ui.Seed, id)>>34, 36)
		}},
		{traits{name: "none"}, func(*shop.Interface, string) string { return "" }},
	}}
}

// ownID follows one of the conventions that teams have.
func ownID(ui *shop.Interface, id string) string {
	prefixes, suffixes := [...]string{"", "app_", "ui_", "m_", "shop_", "store_"}, [...]string{"_view", "_v2", "_widget", "_node"}
	name := prefixes[ui.Draw("id prefix", len(prefixes))] + id
	if name == id || ui.Draw("id has suffix", 3) == 0 {
		name += suffixes[ui.Draw("id suffix", len(suffixes))]
	}
	if ui.Draw("id case", 2) == 0 {
		return name
	}
	words := strings.Split(name, "_")
	for i := 1; i < len(words); i++ {
		words[i] = capitalized(words[i])
	}
	return strings.Join(words, "")
}

// ResourceID returns the id that an interface shows for one of Layout's. It may show none.
func ResourceID(ui *shop.Interface, id string) string {
	if ui.IsClassic() || id == "" {
		return id
	}
	return idsAxis().in(ui)(ui, id)
}

// rename gives a screen the interface's resource ids.
func rename(ui *shop.Interface, screen *wire.Screen) {
	name, known := idsAxis().in(ui), make(map[string]string, 32)
	var visit func(*wire.Node)
	visit = func(n *wire.Node) {
		if n.ID != "" {
			shown, found := known[n.ID]
			if !found {
				shown = name(ui, n.ID)
				known[n.ID] = shown
			}
			n.ID = shown
		}
		for i := range n.Children {
			visit(&n.Children[i])
		}
	}
	if visit(&screen.Root); screen.Overlay != nil {
		visit(screen.Overlay)
	}
}
