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

// AppAPI is all of the ledger that a front end may reach: no task, verdict or
// other session is within it.
type AppAPI interface {
	Bootstrap(token string) (wire.Reply, error)
	Operate(token string, request wire.Request) (wire.Reply, error)
}

// Storefront serves the app's two calls. They lie under /app/, which leaves every
// other path to pages.
func Storefront(app AppAPI, log *slog.Logger) *http.ServeMux {
	public := surface{maxBody: MaxStorefrontBody, log: log}
	mux := http.NewServeMux()
	mux.Handle("POST "+wire.BootstrapPath, public.serve(func(r *http.Request) (any, error) {
		return admitted(app.Bootstrap(api.Bearer(r)))
	}))
	mux.Handle("POST "+wire.OperationsPath, public.serve(func(r *http.Request) (any, error) {
		request, err := decode[wire.Request](r)
		if err != nil {
			return nil, err
		}
		return admitted(app.Operate(api.Bearer(r), request))
	}))
	mux.Handle("/", public.serve(noRoute))
	return mux
}

// admitted treats a token that has ended like one that never was.
func admitted(reply wire.Reply, err error) (any, error) {
	if errors.Is(err, ledger.ErrUnknownSession) || errors.Is(err, ledger.ErrEnded) {
		return nil, fmt.Errorf("%w: send the token of an open session as Authorization: Bearer TOKEN", errUnauthorized)
	}
	if err != nil {
		return nil, err
	}
	// The bytes are those of the standard encoder, which would take longer than all the rest of the call.
	encoded, err := fastjson.Marshal(&reply)
	return json.RawMessage(encoded), err
}
