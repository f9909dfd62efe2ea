package httpapi

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"log/slog"
	"net/http"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/ledger"
	"github.com/cartproof/cartproof/backend/web"
	"github.com/cartproof/cartproof/backend/wire"
)

// maxPlayBody holds the longest answer, even if JSON escapes each character as two \uXXXX.
const maxPlayBody = 32 << 10

// PlayAPI is the part of the ledger that the page for people and outside agents may use.
type PlayAPI interface {
	PlayState(token string) (ledger.Play, error)
	PlayOperation(token string, request wire.Request) (ledger.Play, error)
	PlayTurn(token string, turn api.Turn) (ledger.Play, error)
}

// MountPlay adds the calls of the page at web.PlayPath to a storefront. Each takes
// a ticket, which is a session's token sealed with the store's key. So a token's
// holder cannot note turns, and a ticket's cannot shop without using them.
func MountPlay(mux *http.ServeMux, store PlayAPI, key string, log *slog.Logger) {
	public, seal := responder{maxBody: maxPlayBody, log: log}, newSeal(key)
	handle := func(path string, play call) {
		mux.Handle("POST "+web.PlayPath+path, public.serve(func(r *http.Request) (any, error) {
			reply, err := play(r)
			if errors.Is(err, ledger.ErrUnknownSession) || errors.Is(err, ledger.ErrEnded) {
				return nil, fmt.Errorf("%w: send what follows # in an open session's url as Authorization: Bearer TICKET", errUnauthorized)
			}
			return reply, err
		}))
	}
	token := func(r *http.Request) string { return seal.open(api.Bearer(r)) }
	handle("/bootstrap", func(r *http.Request) (any, error) { return store.PlayState(token(r)) })
	handle("/operations", withBody(func(r *http.Request, op wire.Request) (any, error) { return store.PlayOperation(token(r), op) }))
	handle("/turns", withBody(func(r *http.Request, turn api.Turn) (any, error) { return store.PlayTurn(token(r), turn) }))
}

// seal turns tokens into tickets and back.
type seal struct {
	key  string
	aead cipher.AEAD
}

func newSeal(key string) seal {
	// Neither fails with a key of 32 bytes.
	block, _ := aes.NewCipher(derive(key, "ticket key"))
	aead, _ := cipher.NewGCM(block)
	return seal{key, aead}
}

func derive(key, purpose string) []byte {
	mac := hmac.New(sha256.New, []byte(key))
	mac.Write([]byte(purpose))
	return mac.Sum(nil)
}

// ticket takes its nonce from the token, so that a session has one address.
func (s seal) ticket(token string) string {
	nonce := derive(s.key, "ticket nonce "+token)[:s.aead.NonceSize()]
	return base64.RawURLEncoding.EncodeToString(append(nonce, s.aead.Seal(nil, nonce, []byte(token), nil)...))
}

// open returns "", which is no session's token, for anything but a ticket.
func (s seal) open(ticket string) string {
	sealed, err := base64.RawURLEncoding.DecodeString(ticket)
	size := s.aead.NonceSize()
	if err != nil || len(sealed) < size {
		return ""
	}
	token, _ := s.aead.Open(nil, sealed[:size], sealed[size:], nil)
	return string(token)
}
