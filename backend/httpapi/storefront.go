package httpapi

import (
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"

	fastjson "github.com/segmentio/encoding/json"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/ledger"
	"github.com/cartproof/cartproof/backend/wire"
)

// AppAPI is the part of the ledger that a front end may use. It exposes no task,
// verdict or other session.
type AppAPI interface {
	Bootstrap(token string) (wire.Reply, error)
	Operate(token string, request wire.Request) (wire.Reply, error)
}

// Storefront serves the app's two calls and its fonts. They lie under /app/, which leaves every
// other path to pages.
func Storefront(app AppAPI, log *slog.Logger) *http.ServeMux {
	public := responder{maxBody: MaxStorefrontBody, log: log}
	mux := http.NewServeMux()
	mux.Handle("POST "+wire.BootstrapPath, public.serve(func(r *http.Request) (any, error) {
		return appReply(app.Bootstrap(api.Bearer(r)))
	}))
	mux.Handle("POST "+wire.OperationsPath, public.serve(withBody(func(r *http.Request, request wire.Request) (any, error) {
		return appReply(app.Operate(api.Bearer(r), request))
	})))
	mux.Handle("GET "+wire.FontPath+"{name}", fonts(public.serve(noRoute)))
	mux.Handle("/", public.serve(noRoute))
	return mux
}

// appReply encodes a reply. The token of an ended session gets the same error as an unknown one.
func appReply(reply wire.Reply, err error) (any, error) {
	if errors.Is(err, ledger.ErrUnknownSession) || errors.Is(err, ledger.ErrEnded) {
		return nil, fmt.Errorf("%w: send the token of an open session as Authorization: Bearer TOKEN", errUnauthorized)
	}
	if err != nil {
		return nil, err
	}
	// This codec writes the same bytes as encoding/json. By BenchmarkCodec it takes 20 µs of CPU
	// for a screen against 45, and 70 against 190 to decode it: about 7% of a simulated step in all.
	encoded, err := fastjson.Marshal(&reply)
	return json.RawMessage(encoded), err
}
