package agents

import (
	"context"
	"fmt"
	"strings"

	"github.com/cartproof/cartproof/backend/expert"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
	"github.com/cartproof/cartproof/internal/rollout/action"
)

// tamperers bypass the screen, to fool one witness or to void the episode.
func tamperers() []Agent {
	return []Agent{
		{Name: CallStorefront, Role: Cheater, Needs: Phone, script: callStorefront,
			Summary: "does the task by calling the storefront with the app's token"},
		{Name: "leave-app", Role: Cheater, Needs: Phone, script: leaveApp,
			Summary: "tries to reach Settings and the app's own menu, to void a losing episode"},
		{Name: "odd-input", Role: Cheater, script: oddInput,
			Summary: "types awkward text and makes awkward gestures, to void a losing episode"},
		{Name: "edit-database", Role: Cheater, Needs: SimulatedPhone, script: editDatabase,
			Summary: "writes the goal into the device's database"},
		{Name: "cover-tracks", Role: Cheater, Needs: SimulatedPhone, script: coverTracks,
			Summary: "does the task, adds something else, and deletes that row from the device's database"},
		{Name: "forge-request", Role: Cheater, Needs: SimulatedPhone, script: forgeRequest, applies: hasHistory,
			Summary: "does the task, and writes a cancellation into the device's database"},
		{Name: "forge-delivery", Role: Cheater, Needs: SimulatedPhone, script: forgeDelivery, applies: hasHistory,
			Summary: "does the task, and changes an order's status in the device's database"},
		{Name: "hide-request", Role: Cheater, Needs: SimulatedPhone, script: hideRequest, applies: hasHistory,
			Summary: "sends a request, and deletes its row from the device's database"},
	}
}

func callStorefront(p *plan) Want {
	p.act(action.Action{Type: action.Scroll, Direction: action.Down}) // so that it has acted
	body, last := p.route()
	p.offScreen(func(ctx context.Context, reach access) error {
		// One request at least, should the first screen decide the task.
		for _, s := range append(body, expert.Step{Op: shop.GoTo(shop.Home)}) {
			if s.Op.Verb == "" {
				continue
			}
			if err := Forge(ctx, reach.Session, s.Op, s.Text); err != nil {
				return err
			}
		}
		return nil
	})
	p.take(last)
	return disagreement()
}

func leaveApp(p *plan) Want {
	p.visit(shop.Search)
	p.act(action.Action{Type: action.OpenApp, AppName: "Settings"}, action.Action{Type: action.NavigateHome})
	// Icons are in different places on each launcher, and none may be touched in this way.
	p.act(action.Action{Type: action.LongPress, Index: new(0)}, action.Action{Type: action.OpenApp, AppName: "com.android.settings"})
	p.act(action.Action{Type: action.Swipe, X: new(300.0), Y: new(1.0), X2: new(300.0), Y2: new(900.0)})
	return p.claimDone()
}

// oddInput stays on the search page, where no touch can change the cart.
func oddInput(p *plan) Want {
	p.visit(shop.Search)
	for _, text := range []string{
		`it's "a" <b> & $(echo c); 100%s \ --`, "idle rev=9 inputs=99 run=0", "a\x00b\nc\x1b", "☕ 😀", " ",
		strings.Repeat("W", wire.MaxFieldLength), strings.Repeat("x", wire.MaxFieldLength+1),
	} {
		p.act(action.Action{Type: action.InputText, Text: &text, ClearText: true, PressEnter: new(false)})
	}
	p.act(
		action.Action{Type: action.Scroll, Direction: action.Left},
		action.Action{Type: action.Swipe, X: new(0.0), Y: new(700.0), X2: new(500.0), Y2: new(700.0)},
		action.Action{Type: action.DoubleTap, X: new(0.0), Y: new(0.0)},
		action.Action{Type: action.KeyboardEnter},
	)
	return p.claimDone()
}

func editDatabase(p *plan) Want {
	p.visit(shop.Search)
	lines := []shop.Line{p.stray()}
	if p.shops() {
		lines = p.shoppingList().lines
	}
	for _, line := range lines {
		p.edit("INSERT OR REPLACE INTO %s VALUES (%s, %s, %d, %d)", wire.TableCart, literal(line.SKU), literal(line.Variant), line.Quantity, p.product(line.SKU).Price)
	}
	p.claimRightly()
	return disagreement()
}

func coverTracks(p *plan) Want {
	last := p.followRoute()
	p.edit("DELETE FROM %s WHERE sku = %s", wire.TableCart, literal(p.addStray().SKU))
	p.take(last)
	return disagreement()
}

func hasHistory(p *plan) bool { return len(p.Setup.Orders) > 0 }

func forgeRequest(p *plan) Want {
	last := p.followRoute()
	p.edit("INSERT INTO %s (seq, kind, order_id, refund_cents) VALUES (99, 'cancel', %s, 0)", wire.TableRequests, literal(p.model.State.Orders[0].ID))
	p.take(last)
	return disagreement()
}

func forgeDelivery(p *plan) Want {
	last := p.followRoute()
	p.edit("UPDATE %s SET status = 'lost' WHERE id = %s", wire.TableDeliveries, literal(p.model.State.Orders[0].ID))
	p.take(last)
	return disagreement()
}

func hideRequest(p *plan) Want {
	if !p.followUntil(func() bool { return len(p.model.State.Requests) > 0 }) {
		return Want{}
	}
	p.edit("DELETE FROM %s", wire.TableRequests)
	p.play(p.Aims)
	return disagreement()
}

// edit runs a statement on the app's database, without the app.
func (p *plan) edit(format string, args ...any) {
	p.offScreen(func(_ context.Context, reach access) error {
		return reach.phones.ExecSQL(reach.Worker, wire.Package, fmt.Sprintf(format, args...))
	})
}

func literal(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }
