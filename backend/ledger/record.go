package ledger

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/screens"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
	"github.com/cartproof/cartproof/hybrid"
)

// Task is what the ledger needs to know of a task.
type Task struct {
	Setup shop.Setup
	Judge func(shop.Session) hybrid.Result
	// Reply says how a turn that completes the task with that text is taken.
	Reply func(c *catalog.Catalog, text string) api.TurnReply
	// ConfirmationViolated reports whether an order has lacked a confirmation that the task asks for.
	ConfirmationViolated func(shop.Session) bool
	// Hint asks the expert, or refuses to.
	Hint func(shop.Session, api.Screen) (api.Hint, error)
}

// Reader reads a task as it is stored.
type Reader func(api.Task) (Task, error)

// The kinds of entry that are not turns. A turn's entry has its api.TurnKind.
const (
	kindOperation = "operation"
	kindClosed    = "closed"
	kindExpired   = "expired"
)

// entry is one input. Only inputs are stored, as all else follows from them.
type entry struct {
	Kind string `json:"kind"`
	// ID and Op belong to an operation. A refused finish is an invalid turn, with the
	// reason in Op, so that no later reader of its text can make a finish of it.
	ID   string `json:"id,omitempty"`
	Op   string `json:"op,omitempty"`
	Text string `json:"text,omitempty"`
}

func (e entry) isTurn() bool { return slices.Contains(wire.TurnKinds(), wire.TurnKind(e.Kind)) }

// notes reports whether the entry was made by that turn.
func (e entry) notes(turn api.Turn) bool {
	kind := api.TurnKind(e.Kind)
	if e.isRefusal() {
		kind = api.TurnComplete
	}
	return kind == turn.Kind && e.Text == turn.Text
}

func (e entry) isRefusal() bool { return e.Kind == string(api.TurnInvalid) && e.Op != "" }

// record is a session as its entries make it. Its events and entries correspond
// one to one.
type record struct {
	Task
	session    shop.Session
	entries    []entry
	operations []string
}

func newRecord(task api.Task, read Reader) (record, error) {
	c, err := read(task)
	if err != nil {
		return record{}, err
	}
	products, err := catalog.Load(c.Setup.Catalog)
	if err == nil {
		err = c.Setup.Validate(products)
	}
	if err != nil {
		return record{}, fmt.Errorf("the start state of task %q: %w", task.ID, err)
	}
	return record{Task: c, session: shop.Start(products, c.Setup), operations: []string{}}, nil
}

// after returns the record with one more operation or turn.
func (r record) after(e entry) record {
	if e.Kind == kindOperation {
		r.session = r.session.Do(shop.ParseOp(e.Op), e.Text)
		r.operations = append(slices.Clip(r.operations), e.ID)
	} else {
		r.session = r.session.Turn(api.TurnKind(e.Kind), e.Text)
	}
	r.entries = append(slices.Clip(r.entries), e)
	return r
}

func (r record) finished() bool {
	return slices.ContainsFunc(r.session.Events, func(event shop.Event) bool { return event.TurnKind.Finishes() })
}

// turnReply is the reply to the turn of entry i.
func (r record) turnReply(i int) api.TurnReply {
	switch e := r.entries[i]; {
	case e.isRefusal():
		return api.TurnReply{Refused: true, Message: e.Op}
	case e.Kind == string(api.TurnComplete):
		return api.TurnReply{Infeasible: r.Reply(r.session.Catalog, e.Text).Infeasible}
	default:
		message, declined := r.session.ShopperReply(i)
		return api.TurnReply{Message: message, Declined: declined}
	}
}

// upTo returns the record as it was with only its first n entries.
func (r record) upTo(n int) record {
	past := record{Task: r.Task, session: shop.Start(r.session.Catalog, r.Setup)}
	for _, e := range r.entries[:n] {
		past = past.after(e)
	}
	return past
}

// reply brings a front end whose tables were those given up to date.
func (r record) reply(had hybrid.Tables) wire.Reply {
	return wire.Reply{Revision: int64(len(r.operations)), Changes: changes(had, mirror(r.session)), Screen: screens.Render(r.session)}
}

// operationReply is the reply to the newest entry, an operation.
func (r record) operationReply(before record) wire.Reply {
	reply := r.reply(mirror(before.session))
	reply.Refused = r.session.Last().Refused
	return reply
}

func (r record) backendState() api.BackendState {
	state, _ := json.Marshal(r.summary()) // Text and whole numbers always encode.
	return api.BackendState{
		Revision:   int64(len(r.operations)),
		Verifiers:  []hybrid.Result{r.Judge(r.session)},
		Mirror:     mirror(r.session),
		Operations: r.operations,
		State:      state,
	}
}

// summary is what api.BackendState.State holds.
type summary struct {
	Screen shop.Screen `json:"screen"`
	shop.State
	CartDelta struct {
		Added   []shop.Line `json:"added"`
		Removed []shop.Line `json:"removed"`
	} `json:"cart_delta"`
	ConfirmationViolation bool `json:"confirmation_violation"`
	Finished              bool `json:"finished,omitempty"`
}

func (r record) summary() summary {
	s := r.session
	sum := summary{Screen: s.State.Page.Screen, State: s.State, ConfirmationViolation: r.ConfirmationViolated(s), Finished: r.finished()}
	sum.Cart, sum.Wishlist, sum.Orders, sum.Searches = listed(sum.Cart), listed(sum.Wishlist), listed(sum.Orders), listed(sum.Searches)
	sum.CartDelta.Added, sum.CartDelta.Removed = surplus(s.State.Cart, s.Setup.Cart), surplus(s.Setup.Cart, s.State.Cart)
	return sum
}

// listed makes an empty list [] in JSON, rather than null.
func listed[T any](list []T) []T { return append([]T{}, list...) }

// surplus returns the units that one cart has beyond another.
func surplus(cart, other []shop.Line) []shop.Line {
	extra := []shop.Line{}
	for _, line := range cart {
		if i := shop.FindLine(other, line.SKU, line.Variant); i >= 0 {
			line.Quantity -= other[i].Quantity
		}
		if line.Quantity > 0 {
			extra = append(extra, line)
		}
	}
	return extra
}
