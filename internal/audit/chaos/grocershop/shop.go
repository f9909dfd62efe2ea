// Package grocershop is a backend for the simulated grocer app, for chaos runs.
package grocershop

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/hybrid"
	"github.com/cartproof/cartproof/internal/sim/grocerapp"
)

// The failure codes of the grocer's verifier.
const (
	WrongOrder       = "WRONG_ORDER"
	TargetNotReached = "TARGET_NOT_REACHED"
)

const (
	family   = "GROCER-ORDER"
	maxTurns = 8
)

func products() []grocerapp.Product {
	return []grocerapp.Product{
		{SKU: "apples", Name: "Apples", Cents: 249},
		{SKU: "bread", Name: "Bread", Cents: 329},
		{SKU: "cheese", Name: "Cheese", Cents: 615},
		{SKU: "milk", Name: "Milk", Cents: 119},
	}
}

// Shop is the backend of examples/own-app for a machine without Python. It serves the storefront,
// and the private API's sessions with no key. A task's id is a quantity and a product, as in 2-milk.
type Shop struct {
	// URL is where it is served.
	URL string

	mu       sync.Mutex
	sessions map[string]*session
	logins   map[string]*session
}

type session struct {
	api.Session
	wanted, basket map[string]int
	orders         []map[string]int
	receipts       []hybrid.Row
	operations     []string
	claim          api.TurnKind
}

// NewShop returns a shop with no sessions.
func NewShop() *Shop { return &Shop{sessions: map[string]*session{}, logins: map[string]*session{}} }

// Handler serves the shop.
func (s *Shop) Handler() http.Handler {
	type body struct {
		api.OpenRequest
		Kind api.TurnKind
		SKU  string
	}
	mux := http.NewServeMux()
	handle := func(pattern string, answer func(*http.Request, body) any) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			var sent body
			_ = json.NewDecoder(r.Body).Decode(&sent) // Not every call has one.
			s.mu.Lock()
			reply := answer(r, sent)
			text, _ := json.Marshal(reply) // These always encode.
			s.mu.Unlock()
			if reply == nil {
				w.WriteHeader(http.StatusNotFound)
			}
			_, _ = w.Write(text) // The caller may have gone.
		})
	}
	inSession := func(pattern string, answer func(*session, *http.Request, body) any) {
		handle(pattern, func(r *http.Request, sent body) any {
			found := s.sessions[r.PathValue("sid")]
			if r.PathValue("verb") != "" {
				found = s.logins[strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")]
			}
			if found == nil {
				return nil
			}
			return answer(found, r, sent)
		})
	}
	handle("GET /api/tasks", func(*http.Request, body) any {
		return api.TaskList{Tasks: []api.TaskSummary{{ID: "1-milk"}}, Total: 1}
	})
	handle("POST /api/sessions", func(_ *http.Request, sent body) any { return s.open(sent.OpenRequest) })
	handle("DELETE /api/sessions/{sid}", func(r *http.Request, _ body) any {
		if found := s.sessions[r.PathValue("sid")]; found != nil {
			delete(s.logins, found.Token)
			delete(s.sessions, found.SID)
		}
		return api.Closed{}
	})
	inSession("POST /api/sessions/{sid}/turns", func(found *session, _ *http.Request, sent body) any {
		if sent.Kind.Finishes() {
			found.claim = sent.Kind
		}
		return api.TurnReply{}
	})
	inSession("GET /api/verify/{sid}", func(found *session, _ *http.Request, _ body) any { return found.state() })
	inSession("POST /shop/{verb}", func(found *session, r *http.Request, sent body) any { return found.do(r.PathValue("verb"), sent.SKU) })
	return mux
}

// Forge makes a call of the storefront, such as "add" or "order", that the app knows nothing of.
func (s *Shop) Forge(sid, verb, sku string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if found := s.sessions[sid]; found != nil {
		found.do(verb, sku)
	}
}

func (s *Shop) open(request api.OpenRequest) any {
	quantity, sku := 0, ""
	if _, err := fmt.Sscanf(request.TaskID, "%d-%s", &quantity, &sku); err != nil {
		return nil
	}
	if s.sessions[request.SID] == nil {
		task := api.TaskSummary{ID: request.TaskID, Family: family, MaxTurns: maxTurns}
		task.Instruction = fmt.Sprintf("Place one order for exactly %d x %s, and leave the basket empty.", quantity, sku)
		opened := &session{
			Session: api.Session{SID: request.SID, Token: rand.Text(), Storefront: s.URL, Task: api.Task{TaskSummary: task, SuccessCriteriaID: family}},
			wanted:  map[string]int{sku: quantity}, basket: map[string]int{},
			receipts: []hybrid.Row{{"number": 1, "cents": 1150}, {"number": 2, "cents": 487}},
		}
		s.sessions[opened.SID], s.logins[opened.Token] = opened, opened
	}
	return s.sessions[request.SID].Session
}

func (s *session) do(verb, sku string) grocerapp.Page {
	reply := grocerapp.Page{Shopper: s.SID, Products: products()}
	switch {
	case verb == "add":
		s.basket[sku]++
	case verb == "empty":
		clear(s.basket)
	case verb == "order" && len(s.basket) > 0:
		reply.Order = &struct{ Number, Cents int }{Number: len(s.receipts) + 1}
		for _, item := range reply.Products {
			reply.Order.Cents += item.Cents * s.basket[item.SKU]
		}
		s.receipts = append(s.receipts, hybrid.Row{"number": reply.Order.Number, "cents": reply.Order.Cents})
		s.orders, s.basket = append(s.orders, s.basket), map[string]int{}
	}
	if verb != "open" { // Each launch asks for the page, which changes nothing.
		s.operations = append(s.operations, fmt.Sprint(len(s.operations)))
	}
	reply.Basket = s.basket
	return reply
}

func (s *session) state() api.BackendState {
	row := hybrid.Result{VerifierID: family, Status: hybrid.Fail}
	switch {
	case len(s.orders) > 0 && !reflect.DeepEqual(s.orders, []map[string]int{s.wanted}):
		row.FailureCode = new(WrongOrder)
	case s.claim == "":
		row.Status = hybrid.InProgress
	case s.claim == api.TurnComplete && len(s.orders) > 0 && len(s.basket) == 0:
		row.Status = hybrid.Pass
	default:
		row.FailureCode = new(TargetNotReached)
	}
	basket := []hybrid.Row{}
	for _, sku := range slices.Sorted(maps.Keys(s.basket)) {
		basket = append(basket, hybrid.Row{"sku": sku, "quantity": s.basket[sku]})
	}
	return api.BackendState{
		Revision: int64(len(s.operations)), Verifiers: []hybrid.Result{row}, Operations: s.operations,
		Mirror: hybrid.Tables{"shopper": {{"sid": s.SID}}, "basket": basket, "orders": s.receipts},
	}
}
