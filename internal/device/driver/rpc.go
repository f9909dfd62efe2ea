package driver

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"strings"
	"sync/atomic"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/cartproof/cartproof/adb"
	"github.com/cartproof/cartproof/uitree"
)

// maxReply leaves room for JSON's escapes in the largest dump.
const maxReply = 2 * uitree.MaxSize

// JSON-RPC's codes for a method, or a form of it, that the server does not have.
const (
	codeNoMethod  = -32601
	codeBadParams = -32602
)

// rpcError is the server's report that a call failed.
type rpcError struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
	Trace   any    `json:"data"`
}

func (e *rpcError) Error() string {
	if e.Code == codeNoMethod || e.Code == codeBadParams {
		return "this uiautomator2 server is too old; use the jar of uiautomator2 3.7.1 or later"
	}
	if trace, ok := e.Trace.(string); ok && trace != "" {
		cause, _, _ := strings.Cut(trace, "\n")
		return fmt.Sprintf("uiautomator2 says %.300q", cause)
	}
	return fmt.Sprintf("uiautomator2 says %.300q", e.Message)
}

// isFatal reports whether the server has lost Android, and will fail until it restarts.
func (e *rpcError) isFatal() bool {
	text := fmt.Sprint(e.Message, e.Trace)
	return strings.Contains(text, "UiAutomation not connected") || strings.Contains(text, "android.os.Dead")
}

// call makes one JSON-RPC call, and reports whether the server may have got it.
// A server that is gone is started again, but nothing is ever sent twice.
func (s *server) call(ctx context.Context, result any, method string, params ...any) (sent bool, err error) {
	request, err := json.Marshal(map[string]any{"jsonrpc": "2.0", "id": 1, "method": method, "params": append([]any{}, params...)})
	if err != nil {
		return false, err
	}
	request = escapeToASCII(request)
	body, sent, err := s.exchange(ctx, http.MethodPost, "/jsonrpc/0", request)
	if err != nil && !sent && ctx.Err() == nil {
		if err = s.start(ctx); err == nil {
			body, sent, err = s.exchange(ctx, http.MethodPost, "/jsonrpc/0", request)
		}
	}
	if err != nil {
		return sent, err
	}
	err = readReply(body, result)
	if refusal, ok := errors.AsType[*rpcError](err); ok && refusal.isFatal() {
		s.stop()
	}
	return true, err
}

func readReply(body []byte, result any) error {
	reply := struct {
		Version string    `json:"jsonrpc"`
		Result  any       `json:"result"`
		Error   *rpcError `json:"error"`
	}{Result: result}
	if err := json.Unmarshal(body, &reply); err != nil || reply.Version == "" {
		return fmt.Errorf("uiautomator2 gave the unexpected reply %.100q", body)
	}
	if reply.Error != nil {
		return reply.Error
	}
	return nil
}

// escapeToASCII is needed because the server's HTTP library reads bodies as ASCII.
func escapeToASCII(text []byte) []byte {
	var escaped []byte
	for _, unit := range utf16.Encode(bytes.Runes(text)) {
		if unit < utf8.RuneSelf {
			escaped = append(escaped, byte(unit))
		} else {
			escaped = fmt.Appendf(escaped, `\u%04x`, unit)
		}
	}
	return escaped
}

func (s *server) answers(ctx context.Context) bool {
	body, _, err := s.exchange(ctx, http.MethodGet, "/ping", nil)
	return err == nil && string(body) == "pong"
}

// exchange makes one HTTP request. net/http repeats a POST only if it wrote none of it.
func (s *server) exchange(ctx context.Context, method, path string, body []byte) (reply []byte, sent bool, err error) {
	var connected atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }})
	request, err := http.NewRequestWithContext(ctx, method, "http://localhost"+path, bytes.NewReader(body))
	if err != nil {
		return nil, false, err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := s.http.RoundTrip(request)
	if err != nil {
		return nil, connected.Load(), fmt.Errorf("uiautomator2: %w", err)
	}
	defer response.Body.Close()
	switch reply, err = io.ReadAll(io.LimitReader(response.Body, maxReply+1)); {
	case err != nil:
		return nil, true, fmt.Errorf("uiautomator2: %w: %w", adb.ErrTruncated, err)
	case len(reply) > maxReply:
		return nil, true, fmt.Errorf("%w: uiautomator2's reply is over %d MB", uitree.ErrTooLarge, maxReply>>20)
	case response.StatusCode != http.StatusOK:
		return nil, true, fmt.Errorf("uiautomator2 answered with status %d", response.StatusCode)
	}
	return reply, true, nil
}
