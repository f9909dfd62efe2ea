package cdp

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/gorilla/websocket"
)

// maxMessage is far above any screenshot.
const maxMessage = 64 << 20

// OverPipe talks to a browser that was started with --remote-debugging-pipe.
func OverPipe(fromBrowser io.ReadCloser, toBrowser io.WriteCloser) *Conn {
	return newConn(pipe{bufio.NewReaderSize(fromBrowser, 64<<10), fromBrowser, toBrowser})
}

// pipe ends each message with a zero byte.
type pipe struct {
	messages *bufio.Reader
	from     io.Closer
	to       io.WriteCloser
}

func (p pipe) read() ([]byte, error) {
	message, err := p.messages.ReadBytes(0)
	return bytes.TrimSuffix(message, []byte{0}), err
}

func (p pipe) write(message []byte) error {
	_, err := p.to.Write(append(message, 0))
	return err
}

func (p pipe) Close() error { return errors.Join(p.from.Close(), p.to.Close()) }

// Dial connects to a browser's websocket, or to the one that its HTTP port names.
// Errors give only the endpoint's host, as the rest may hold a key.
func Dial(ctx context.Context, endpoint string) (*Conn, error) {
	address, err := url.Parse(endpoint)
	if err != nil {
		return nil, errors.New("the browser's endpoint is not a URL")
	}
	conn, err := dial(ctx, address)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		err = failure.Err
	}
	if err != nil {
		return nil, fmt.Errorf("cannot reach a browser at %s: %w", address.Host, err)
	}
	return conn, nil
}

// hostRefused begins Chromium's reason. No other reply is quoted, as a proxy's may repeat the key in the URL.
const hostRefused = "Host header is specified and is not an IP address"

var errHostName = errors.New("it refuses a host name, as Chromium's Host header must be an IP address or localhost; name it by its IP address")

func dial(ctx context.Context, address *url.URL) (_ *Conn, err error) {
	if strings.HasPrefix(address.Scheme, "http") {
		if address, err = discover(ctx, address); err != nil {
			return nil, err
		}
	}
	header := http.Header{}
	if user := address.User; user != nil {
		password, _ := user.Password()
		(&http.Request{Header: header}).SetBasicAuth(user.Username(), password)
		address.User = nil
	}
	conn, response, err := websocket.DefaultDialer.DialContext(ctx, address.String(), header)
	if response != nil {
		defer response.Body.Close()
	}
	if errors.Is(err, websocket.ErrBadHandshake) {
		body, _ := io.ReadAll(response.Body) // The dialer has kept its start.
		if bytes.Contains(body, []byte(hostRefused)) {
			return nil, errHostName
		}
		return nil, fmt.Errorf("it answered %d, and not as a websocket", response.StatusCode)
	}
	if err != nil {
		return nil, err
	}
	conn.SetReadLimit(maxMessage)
	return newConn(socket{conn}), nil
}

// discover takes only the socket's path from the browser, which behind a proxy or
// in a container does not know its own host.
func discover(ctx context.Context, address *url.URL) (*url.URL, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.JoinPath("json/version").String(), nil)
	if err != nil {
		return nil, err
	}
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	var version struct {
		Socket string `json:"webSocketDebuggerUrl"`
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, 1<<20))
	if err != nil {
		return nil, err
	}
	if bytes.Contains(body, []byte(hostRefused)) {
		return nil, errHostName
	}
	_ = json.Unmarshal(body, &version) // Anything else names no socket.
	named, err := url.Parse(version.Socket)
	if err != nil || version.Socket == "" {
		return nil, fmt.Errorf("its /json/version (status %d) names no websocket", response.StatusCode)
	}
	return &url.URL{
		Scheme: strings.Replace(address.Scheme, "http", "ws", 1), User: address.User, Host: address.Host,
		Path: named.Path, RawQuery: cmp.Or(named.RawQuery, address.RawQuery),
	}, nil
}

type socket struct{ *websocket.Conn }

func (s socket) read() ([]byte, error) {
	_, message, err := s.ReadMessage()
	return message, err
}

func (s socket) write(message []byte) error { return s.WriteMessage(websocket.TextMessage, message) }
