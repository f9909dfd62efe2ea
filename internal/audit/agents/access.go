package agents

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
	"github.com/cartproof/cartproof/internal/rollout"
)

const callTimeout = 30 * time.Second

// Phones edits the databases of simulated phones. It may be nil for an agent that
// does not need a SimulatedPhone.
type Phones interface {
	ExecSQL(worker *rollout.Worker, appPackage, statement string) error
}

// access is what a cheater can reach beside the screen.
type access struct {
	// revision returns how many operations the store has received.
	revision func(context.Context) (int64, error)
	rollout.Privileged
	phones Phones
}

// Forge sends an operation to a session's storefront, with the app's own token.
func Forge(ctx context.Context, session api.Session, op shop.Op, text string) error {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	body, err := json.Marshal(wire.Request{ID: rand.Text(), Op: op.String(), Text: text})
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, session.Storefront+wire.OperationsPath, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+session.Token)
	request.Header.Set("Content-Type", "application/json")
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("the storefront answered %s to %s", response.Status, op)
	}
	return nil
}
