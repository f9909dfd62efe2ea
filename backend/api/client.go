package api

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	fastjson "github.com/segmentio/encoding/json"
)

const (
	callTimeout  = 30 * time.Second
	maxReplySize = 16 << 20
	// idleConnections lets every phone of a large fleet keep its connection.
	idleConnections = 1024
)

// Client calls a backend's private API. It is safe for concurrent use.
type Client struct {
	base string
	auth string
	http *http.Client
	// local, if set, is called in place of the network.
	local http.Handler
}

// NewClient makes a client for the backend at baseURL.
func NewClient(baseURL, key string) *Client {
	return &Client{
		base: strings.TrimRight(baseURL, "/"),
		auth: "Bearer " + key,
		http: &http.Client{
			Transport: &http.Transport{MaxIdleConnsPerHost: idleConnections, IdleConnTimeout: time.Minute, DisableCompression: true},
			// A redirect would take the key somewhere that the profile never named.
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
	}
}

// Close drops the idle connections.
func (c *Client) Close() { c.http.CloseIdleConnections() }

// StatusError is a reply other than 200.
type StatusError struct {
	Status int
	ErrorDetail
}

func (e *StatusError) Error() string {
	if e.Refused() && e.Message != "" {
		return e.Message
	}
	return strings.TrimSuffix(fmt.Sprintf("the backend answered %d %s: %s", e.Status, http.StatusText(e.Status), e.Message), ": ")
}

// Refused reports whether the request named something that does not exist or
// cannot be, as opposed to the backend failing.
func (e *StatusError) Refused() bool {
	return e.Status == http.StatusBadRequest || e.Status == http.StatusNotFound || e.Status == http.StatusUnprocessableEntity
}

// Tasks returns one page of a selection.
func (c *Client) Tasks(ctx context.Context, s Selection) (TaskList, error) {
	query := url.Values{"seed": {strconv.FormatInt(s.Seed, 10)}, "offset": {strconv.Itoa(s.Offset)}, "n": {strconv.Itoa(s.N)}}
	for name, value := range map[string]string{"family": strings.Join(s.Families, ","), "tier": strings.Join(s.Tiers, ","), "split": s.Split} {
		if value != "" {
			query.Set(name, value)
		}
	}
	if s.Level != 0 {
		query.Set("level", strconv.Itoa(s.Level))
	}
	list, err := call[TaskList](ctx, c, http.MethodGet, "/api/tasks?"+query.Encode(), nil)
	if s.Level != 0 && slices.ContainsFunc(list.Tasks, func(task TaskSummary) bool { return task.Level != s.Level }) {
		return TaskList{}, Unsupported("level")
	}
	return list, err
}

// TaskLister lists a backend's tasks, a page at a time.
type TaskLister interface {
	Tasks(ctx context.Context, s Selection) (TaskList, error)
}

// EachTask yields the N tasks of a selection, however many pages they fill.
func EachTask(ctx context.Context, c TaskLister, s Selection) iter.Seq2[TaskSummary, error] {
	// Small pages let the first episode start before the last task is made.
	const pageSize = 50
	return func(yield func(TaskSummary, error) bool) {
		for page, left := s, s.N; left > 0; {
			page.N = min(left, pageSize)
			list, err := c.Tasks(ctx, page)
			if err == nil && len(list.Tasks) == 0 {
				err = errors.New("the backend has no tasks for this selection")
			}
			if err != nil {
				yield(TaskSummary{}, err)
				return
			}
			for _, task := range list.Tasks[:min(left, len(list.Tasks))] {
				if !yield(task, nil) {
					return
				}
			}
			page.Offset += len(list.Tasks)
			left -= len(list.Tasks)
		}
	}
}

// Ready fails with status 507 while the disk under our store's ledger is full. Other
// backends need not have this call.
func (c *Client) Ready(ctx context.Context) error {
	_, err := c.exchange(ctx, http.MethodGet, "/ready", nil)
	return err
}

// Open starts a session.
func (c *Client) Open(ctx context.Context, request OpenRequest) (Session, error) {
	session, err := call[Session](ctx, c, http.MethodPost, "/api/sessions", request)
	session.SID = cmp.Or(session.SID, request.SID)
	return session, err
}

// NoteTurn tells the backend of a turn.
func (c *Client) NoteTurn(ctx context.Context, sid string, turn Turn) (TurnReply, error) {
	return call[TurnReply](ctx, c, http.MethodPost, "/api/sessions/"+url.PathEscape(sid)+"/turns", turn)
}

// Verify returns the backend's state.
func (c *Client) Verify(ctx context.Context, sid string) (BackendState, error) {
	return c.StateReader(sid)(ctx)
}

// StateReader returns a Verify for one session. It asks the backend every time, but decodes
// only a reply that differs from the last, so the states must not be modified. It is
// not for concurrent use.
func (c *Client) StateReader(sid string) func(context.Context) (BackendState, error) {
	path := "/api/verify/" + url.PathEscape(sid)
	var lastReply []byte
	var last BackendState
	return func(ctx context.Context) (BackendState, error) {
		reply, err := c.exchange(ctx, http.MethodGet, path, nil)
		if err != nil {
			return BackendState{}, err
		}
		if lastReply == nil || !bytes.Equal(reply, lastReply) {
			state, err := decode[BackendState](c, http.MethodGet, path, reply)
			if err != nil {
				return state, err
			}
			lastReply, last = reply, state
		}
		return last, nil
	}
}

// CloseSession ends a session and returns its evidence.
func (c *Client) CloseSession(ctx context.Context, sid string) (Closed, error) {
	return call[Closed](ctx, c, http.MethodDelete, "/api/sessions/"+url.PathEscape(sid), nil)
}

func call[Reply any](ctx context.Context, c *Client, method, path string, body any) (Reply, error) {
	data, err := c.exchange(ctx, method, path, body)
	if err != nil {
		return *new(Reply), err
	}
	return decode[Reply](c, method, path, data)
}

func decode[Reply any](c *Client, method, path string, data []byte) (reply Reply, err error) {
	unmarshal := json.Unmarshal
	if c.local != nil {
		unmarshal = fastjson.Unmarshal // Our own store's replies need no helpful errors.
	}
	if err := unmarshal(data, &reply); err != nil {
		return reply, fmt.Errorf("the backend's reply to %s %s: %w", method, path, err)
	}
	return reply, nil
}

func (c *Client) exchange(ctx context.Context, method, path string, body any) ([]byte, error) {
	var payload []byte
	if body != nil {
		var err error
		if payload, err = json.Marshal(body); err != nil {
			return nil, err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, c.base+path, bytes.NewReader(payload))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", c.auth)
	request.Header.Set("Content-Type", "application/json")
	send := c.send
	if c.local != nil {
		send = c.sendLocally
	}
	status, data, err := send(request)
	if err != nil {
		return nil, err
	}
	if status != http.StatusOK {
		var failure ErrorBody
		_ = json.Unmarshal(data, &failure) // The status says enough when a proxy wrote the body.
		return nil, &StatusError{Status: status, ErrorDetail: failure.Error}
	}
	return data, nil
}

func (c *Client) send(request *http.Request) (status int, body []byte, err error) {
	ctx, cancel := context.WithTimeout(request.Context(), callTimeout)
	defer cancel()
	// Every call may be repeated. This unsent header lets net/http do so when a
	// kept connection turns out to be closed.
	request.Header["Idempotency-Key"] = nil
	response, err := c.http.Do(request.WithContext(ctx))
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	if body, err = io.ReadAll(http.MaxBytesReader(nil, response.Body, maxReplySize)); err != nil {
		return 0, nil, fmt.Errorf("reading the backend's reply to %s %s: %w", request.Method, request.URL.Path, err)
	}
	return response.StatusCode, body, nil
}
