// Package u2 answers the protocol of openatx's resident uiautomator2 server on a
// simulated phone. It is started as the real one is, and holds the phone's only
// UiAutomation connection for as long as it runs.
package u2

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"time"

	"github.com/cartproof/cartproof/internal/sim/phone"
	"github.com/cartproof/cartproof/internal/sim/shell"
)

// MainClass is the server's, for app_process.
const MainClass = "com.wetest.uia2.Main"

const (
	defaultPort = 9008
	maxRequest  = 1 << 20
)

// Main is the server's main class, whose Args are those of app_process.
func Main(os *phone.Phone) shell.Program {
	return func(p *shell.Process) int {
		port, err := parsePort(p.Args[3:])
		if err == nil {
			p.Printf("[server] INFO: [UiAutomator2Server] Starting Server\n")
			err = serve(p, os, port)
		}
		if err != nil {
			fmt.Fprintln(p.Stderr, err)
			return 1
		}
		return shell.ExitKilled
	}
}

func parsePort(args []string) (int, error) {
	if len(args) == 0 {
		return defaultPort, nil
	}
	if len(args) == 2 && args[0] == "-p" {
		if port, err := strconv.ParseUint(args[1], 10, 16); err == nil {
			return int(port), nil
		}
	}
	return 0, errors.New("usage: " + MainClass + " [-p PORT]")
}

// serve returns nil when the process is killed or its shell hangs up.
func serve(p *shell.Process, os *phone.Phone, port int) error {
	release, err := os.ConnectAutomation()
	if err != nil {
		return err
	}
	defer release()
	listener, err := os.Listen(port)
	if err != nil {
		return fmt.Errorf("java.net.BindException: %w", err)
	}
	_, stop := p.Daemonize("app_process")
	defer stop()

	routes := http.NewServeMux()
	routes.HandleFunc("GET /ping", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "pong") })
	routes.Handle("POST /jsonrpc/0", service{os})
	server := &http.Server{
		Handler: routes, ReadHeaderTimeout: time.Minute,
		BaseContext: func(net.Listener) context.Context { return p.Ctx },
	}
	context.AfterFunc(p.Ctx, func() { server.Close() })
	_ = server.Serve(listener) // the listener fails only by being closed
	return nil
}

// rpcError is a JSON-RPC error. For an exception, the message starts with its Java class.
type rpcError struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
}

func (e *rpcError) Error() string { return e.Message }

const codeException = -32001

type rpcRequest struct {
	ID     any
	Method string
	Params json.RawMessage
}

// ServeHTTP takes one call, or a batch, whose calls it makes in order.
func (s service) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var (
		one   rpcRequest
		batch []rpcRequest
		reply any
	)
	switch text, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxRequest)); {
	case err == nil && json.Unmarshal(text, &one) == nil:
		reply = s.answer(r.Context(), one)
	case err == nil && json.Unmarshal(text, &batch) == nil:
		replies := make([]any, len(batch))
		for i, request := range batch {
			replies[i] = s.answer(r.Context(), request)
		}
		reply = replies
	default:
		reply = map[string]any{"jsonrpc": "2.0", "id": nil, "error": rpcError{-32700, "JSON parse error"}}
	}
	var body bytes.Buffer
	encoder := json.NewEncoder(&body)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(reply) // it holds only plain data
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Length", strconv.Itoa(body.Len()))
	_, _ = body.WriteTo(w)
}

func (s service) answer(ctx context.Context, request rpcRequest) map[string]any {
	result, err := s.call(ctx, request.Method, params(request.Params))
	reply := map[string]any{"jsonrpc": "2.0", "id": request.ID}
	if refusal, ok := errors.AsType[*rpcError](err); ok {
		reply["error"] = refusal
	} else if err != nil {
		reply["error"] = rpcError{codeException, err.Error()}
	} else {
		reply["result"] = result
	}
	return reply
}

// params are a call's positional arguments.
type params json.RawMessage

// scan fills the targets, of which the first so many are required.
func (p params) scan(required int, targets ...any) error {
	var list []json.RawMessage
	valid := len(p) == 0 || string(p) == "{}" || json.Unmarshal(p, &list) == nil
	valid = valid && required <= len(list) && len(list) <= len(targets)
	for i := 0; valid && i < len(list); i++ {
		valid = json.Unmarshal(list[i], targets[i]) == nil
	}
	if !valid {
		return &rpcError{-32602, "method parameters invalid"}
	}
	return nil
}
