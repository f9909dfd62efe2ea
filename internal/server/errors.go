package server

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"

	"github.com/danielgtaylor/huma/v2"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/fault"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
	"github.com/cartproof/cartproof/internal/server/dashboard"
	"github.com/cartproof/cartproof/internal/server/fleet"
	"github.com/cartproof/cartproof/internal/server/retention"
)

// The codes of errors that are not faults.
const (
	CodeInvalid      = "INVALID_REQUEST"
	CodeUnauthorized = "UNAUTHORIZED"
	CodeNotFound     = "NOT_FOUND"
	CodeConflict     = "CONFLICT"
	CodeEnded        = "EPISODE_ENDED"
	CodeBusy         = "NO_FREE_DEVICE"
	CodeDraining     = "DRAINING"
	CodeNotReady     = "NOT_READY"
	CodeDiskFull     = "DISK_FULL"
	CodeHintFailed   = "HINT_FAILED"
	CodeUnreadable   = "UNREADABLE"
)

// Problem is a failed call, as it is served.
type Problem struct {
	Detail api.ErrorDetail `json:"error"`
	status int
}

func refuse(status int, code, format string, args ...any) *Problem {
	return &Problem{status: status, Detail: api.ErrorDetail{Code: code, Message: fmt.Sprintf(format, args...)}}
}

func invalid(format string, args ...any) *Problem {
	return refuse(http.StatusUnprocessableEntity, CodeInvalid, format, args...)
}

func (p *Problem) Error() string { return p.Detail.Message }

// GetStatus returns the HTTP status.
func (p *Problem) GetStatus() int { return p.status }

func (p *Problem) write(w http.ResponseWriter) { writeJSON(w, p.status, p) }

func (p *Problem) withHeaders() error {
	if p.status != http.StatusServiceUnavailable {
		return p
	}
	return huma.ErrorWithHeaders(p, http.Header{"Retry-After": {"1"}})
}

// problemOf finds an error's status and code. One that it does not know is a
// fault, so that a trainer drops the rollout.
func problemOf(err error) *Problem {
	if p, ok := errors.AsType[*Problem](err); ok {
		return p
	}
	if bad, ok := errors.AsType[*rollout.OptionError](err); ok {
		return invalid("%v", bad)
	}
	if f, ok := errors.AsType[*fault.Fault](err); ok {
		p := &Problem{status: http.StatusBadGateway, Detail: api.ErrorDetail{Code: string(f.Code), Message: f.Message, Fault: true}}
		if f.Code == fault.LeaseExpired || f.Code == fault.Released || f.Code == fault.Interrupted {
			p.status = http.StatusGone
		}
		return p
	}
	for _, known := range []struct {
		cause  error
		status int
		code   string
	}{
		{fleet.ErrNotFound, http.StatusNotFound, CodeNotFound},
		{trajectory.ErrScreensNotKept, http.StatusNotFound, CodeNotFound},
		{fleet.ErrConflict, http.StatusConflict, CodeConflict},
		{rollout.ErrEnded, http.StatusConflict, CodeEnded},
		{rollout.ErrHintFailed, http.StatusBadGateway, CodeHintFailed},
		{fleet.ErrTooMany, http.StatusUnprocessableEntity, CodeInvalid},
		{fleet.ErrBusy, http.StatusServiceUnavailable, CodeBusy},
		{fleet.ErrDraining, http.StatusServiceUnavailable, CodeDraining},
		{retention.ErrDiskFull, http.StatusInsufficientStorage, CodeDiskFull},
		{dashboard.ErrBadQuery, http.StatusBadRequest, CodeInvalid},
		{dashboard.ErrNotFound, http.StatusNotFound, CodeNotFound},
		{dashboard.ErrUnreadable, http.StatusUnprocessableEntity, CodeUnreadable},
	} {
		if errors.Is(err, known.cause) {
			return refuse(known.status, known.code, "%v", err)
		}
	}
	if refusal, ok := errors.AsType[*api.StatusError](err); ok && refusal.Refused() {
		if refusal.Status == http.StatusNotFound {
			return refuse(http.StatusNotFound, CodeNotFound, "%v", refusal)
		}
		return invalid("%v", refusal)
	}
	return problemOf(fault.Of(err, fault.Internal))
}

// fromBackend turns a backend's error into a fault, unless the backend refused the request.
func fromBackend(err error) error {
	if refusal, ok := errors.AsType[*api.StatusError](err); ok && refusal.Refused() {
		return refusal
	}
	return fault.New(fault.BackendFailed, "%w", err)
}

// useOurErrors gives huma's own refusals our shape. huma offers only a global for that.
var useOurErrors = sync.OnceFunc(func() {
	huma.NewError = func(status int, message string, causes ...error) huma.StatusError {
		const shown = 5
		var fields []string
		for _, cause := range causes[:min(len(causes), shown)] {
			if detail, ok := errors.AsType[*huma.ErrorDetail](cause); ok {
				// The value is left out: it may be the whole body.
				fields = append(fields, fmt.Sprintf("%.80s: %.200s", strings.TrimPrefix(detail.Location, "body."), detail.Message))
			}
		}
		if len(fields) > 0 {
			message = strings.Join(fields, "; ")
		}
		return refuse(status, CodeInvalid, "%s", message)
	}
})
