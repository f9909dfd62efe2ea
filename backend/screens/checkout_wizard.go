package screens

import (
	"fmt"
	"slices"

	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
)

const reviewPanel = "review"

// wizardCheckout has a page for each section, and a last one with the total and Place order.
func wizardCheckout() choice[func(*painter) body] {
	rules := func(ui *shop.Interface) {
		review := shop.Panel{Name: reviewPanel, Kind: shop.Step, On: shop.Checkout, Holds: verbs(shop.PlaceOrder), Shows: []shop.Part{shop.Totals}}
		ui.Rules.Panels = append(append(ui.Rules.Panels, checkoutPanels(shop.Step)...), review)
	}
	return choice[func(*painter) body]{traits{name: "wizard", extra: extra{percent: 15}, rules: rules}, func(p *painter) body {
		steps := slices.Concat([]section{p.promoSection()}, p.addressSection(), []section{p.shippingSection(), {name: reviewPanel}})
		current := slices.IndexFunc(steps, func(sec section) bool { return p.State.View.IsOpen(sec.name) })
		b := body{above: p.stepHeader(steps, current), list: inList()}
		if current == len(steps)-1 {
			b.list.row(gap, p.itemsCard())
			b.list.row(gap, p.boxed(p.say("Shipping"), p.addDeliverySummary))
			b.below = p.orderFooter(b.list)
			return b
		}
		p.sections(b.list, steps[current])
		if current == 0 {
			b.list.row(gap, p.itemsCard())
		}
		s := inPanel()
		next := p.button(IDNextStep, [...]string{"Continue", "Next"}[p.draw("next label", 2)], show(steps[current+1].name), p.mainHeight())
		if current > 0 {
			s.row(gap, wide(96, p.outlined(p.button(IDStep, "Previous", show(steps[current-1].name), p.mainHeight()))), next)
		} else {
			s.row(gap, next)
		}
		b.below = p.footer(s)
		return b
	}}
}

// stepHeader names the steps. Those that are done lead back to them.
func (p *painter) stepHeader(steps []section, current int) wire.Node {
	titles := map[string]string{string(shop.ApplyPromo): "Items", string(shop.DeliverTo): "Address", string(shop.Ship): "Delivery", reviewPanel: "Review"}
	labels, bars := make([]wire.Node, len(steps)), make([]wire.Node, len(steps))
	for i, sec := range steps {
		labels[i], bars[i] = p.link(IDStep, fmt.Sprintf("%d. %s", i+1, titles[sec.name]), show(sec.name)), group(p.accent, wire.Box{3: 4})
		if labels[i].Box[3] = 36; i >= current {
			labels[i].Kind, labels[i].Tap, labels[i].Ink, labels[i].Bold, labels[i].Selected = wire.Text, "", p.ink, true, true
		}
		if i > current {
			labels[i].Ink, labels[i].Bold, labels[i].Selected, bars[i].Fill = p.faint, false, false, p.line
		}
	}
	s := inPanel()
	s.y = 2
	s.row(0, labels...)
	s.row(gap, bars...)
	return p.panel(p.squeeze(s))
}

func (p *painter) addDeliverySummary(s *stack) {
	s.row(2, p.text("", capitalized(string(p.State.Shipping))+" shipping", regular, p.ink))
	p.addChosenAddress(s, p.State.Address)
}
