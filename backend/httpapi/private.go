package httpapi

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/ledger"
	"github.com/cartproof/cartproof/backend/tasks"
	"github.com/cartproof/cartproof/backend/web"
)

// Private is the API that package api describes.
type Private struct {
	Key    string
	Ledger *ledger.Ledger
	Tasks  *tasks.Library
	// Storefront is where the other listener is bound.
	Storefront *net.TCPAddr
	Versions   map[string]string
	Log        *slog.Logger
	// CheckSpace, if set, fails while the ledger's disk is full.
	CheckSpace func() error
}

// Handler serves the API. Only GET /health needs no key.
func (p Private) Handler() http.Handler {
	private := responder{maxBody: MaxPrivateBody, log: p.Log, trusted: true}
	mux := http.NewServeMux()
	for pattern, endpoint := range map[string]call{
		"GET /api/tasks":                 p.listTasks,
		"POST /api/sessions":             withBody(p.open),
		"POST /api/sessions/{sid}/turns": withBody(p.noteTurn),
		"POST /api/sessions/{sid}/hint":  withBody(p.hint),
		"GET /api/verify/{sid}":          p.verify,
		"DELETE /api/sessions/{sid}":     p.close,
		"GET /ready":                     p.ready,
		"/":                              noRoute,
	} {
		mux.Handle(pattern, private.serve(p.guard(endpoint)))
	}
	mux.Handle("GET /health", private.serve(func(*http.Request) (any, error) { return map[string]string{"status": "ok"}, nil }))
	return mux
}

func (p Private) guard(endpoint call) call {
	return func(r *http.Request) (any, error) {
		if !api.IsKey(api.Bearer(r), p.Key) {
			return nil, fmt.Errorf("%w: send the store's key (CARTPROOF_VERIFY_KEY) as Authorization: Bearer KEY", errUnauthorized)
		}
		return endpoint(r)
	}
}

func (p Private) ready(*http.Request) (any, error) {
	if p.CheckSpace != nil {
		if err := p.CheckSpace(); err != nil {
			return nil, fmt.Errorf("%w: %w", errNotReady, err)
		}
	}
	return map[string]string{"status": "ready"}, nil
}

func (p Private) listTasks(r *http.Request) (any, error) {
	selection, err := parseSelection(r.URL.RawQuery)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ledger.ErrInvalid, err)
	}
	return p.Tasks.Select(selection)
}

// defaultPage is how many tasks a caller gets who does not say.
const defaultPage = 20

func parseSelection(rawQuery string) (api.Selection, error) {
	selection := api.Selection{N: defaultPage}
	query, err := url.ParseQuery(rawQuery)
	if err != nil {
		return selection, err
	}
	for name, values := range query {
		value := strings.Join(values, ",")
		names := strings.FieldsFunc(value, func(r rune) bool { return r == ',' || r == ' ' })
		switch name {
		case "family":
			selection.Families = names
		case "tier":
			selection.Tiers = names
		case "split":
			selection.Split = value
		case "level":
			selection.Level, err = strconv.Atoi(value)
		case "seed":
			selection.Seed, err = strconv.ParseInt(value, 10, 64)
		case "offset":
			selection.Offset, err = strconv.Atoi(value)
		case "n":
			selection.N, err = strconv.Atoi(value)
		default:
			return selection, fmt.Errorf("%q is not one of the parameters family, tier, split, level, seed, offset and n", name)
		}
		if err != nil {
			return selection, fmt.Errorf("%s must be a whole number, not %q", name, value)
		}
	}
	return selection, nil
}

func (p Private) open(r *http.Request, request api.OpenRequest) (any, error) {
	task, err := p.taskOf(request)
	if err != nil {
		return nil, err
	}
	session := api.Session{SID: cmp.Or(request.SID, rand.Text()), Storefront: p.storefrontFor(r), Task: task, Versions: p.Versions, TakesQuestions: true}
	session.Token, err = p.Ledger.Begin(session.SID, session.Task)
	session.URL = web.URL(session.Storefront, web.PlayPath, newSeal(p.Key).ticket(session.Token))
	return session, err
}

func (p Private) taskOf(request api.OpenRequest) (api.Task, error) {
	if request.Task != nil {
		if _, err := tasks.FromAPI(*request.Task); err != nil {
			return api.Task{}, fmt.Errorf("%w: %w", ledger.ErrInvalid, err)
		}
		return *request.Task, nil
	}
	task, err := p.named(request)
	if err != nil {
		return api.Task{}, err
	}
	if task, err = task.Open(request.Variation); err != nil {
		return api.Task{}, fmt.Errorf("%w: %w", ledger.ErrInvalid, err)
	}
	return task.API(), nil
}

// named returns the task that a request defines, or else that of its id.
func (p Private) named(request api.OpenRequest) (tasks.Task, error) {
	if request.Definition == nil {
		return p.Tasks.Get(request.TaskID)
	}
	task, err := p.Tasks.Define(request.Definition)
	if err != nil {
		return task, fmt.Errorf("%w: task: %w", ledger.ErrInvalid, err)
	}
	return task, nil
}

// storefrontFor names a storefront that listens on every interface by the host
// through which this caller reached the store.
func (p Private) storefrontFor(r *http.Request) string {
	host := p.Storefront.IP.String()
	if p.Storefront.IP.IsUnspecified() {
		host = (&url.URL{Host: r.Host}).Hostname()
	}
	return "http://" + net.JoinHostPort(host, strconv.Itoa(p.Storefront.Port))
}

func (p Private) noteTurn(r *http.Request, turn api.Turn) (any, error) {
	return p.Ledger.NoteTurn(r.PathValue("sid"), turn)
}

func (p Private) hint(r *http.Request, shown api.Screen) (any, error) {
	return p.Ledger.Hint(r.PathValue("sid"), shown)
}

func (p Private) verify(r *http.Request) (any, error) { return p.Ledger.State(r.PathValue("sid")) }

func (p Private) close(r *http.Request) (any, error) {
	evidence, err := p.Ledger.End(r.PathValue("sid"))
	return api.Closed{Evidence: evidence}, err
}
