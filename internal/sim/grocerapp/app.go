// Package grocerapp is Corner Grocer, the app of examples/own-app. It stands for
// a team's own, and shares nothing with the store: it has its own schema and
// protocol, no outbox and no marker, and a database that lags behind its screen.
package grocerapp

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/cartproof/cartproof/internal/sim/app"
	"github.com/cartproof/cartproof/internal/sim/paint"
	"github.com/cartproof/cartproof/internal/sim/panics"
	"github.com/cartproof/cartproof/internal/sim/roomdb"
)

// Package is the app's name on a phone.
const Package = "com.example.grocer"

const (
	requestTimeout = 30 * time.Second
	// backlog is how many requests, and how many saves, may be waiting.
	backlog = 64
)

//go:embed schema.json
var exportedSchema []byte

type grocer struct {
	fonts  *paint.Fonts
	opener *roomdb.Opener
	maxLag time.Duration
}

// New returns the app, which many phones may share.
func New() app.App { return NewWithLag(defaultLag) }

// NewWithLag bounds the wait before each of a reply's two transactions.
func NewWithLag(most time.Duration) app.App {
	return grocer{paint.NewFonts(), roomdb.NewOpener(exportedSchema), most}
}

func (grocer) Manifest() app.Manifest {
	return app.Manifest{Package: Package, Activity: ".ShopActivity", Label: "Corner Grocer", Debuggable: true, VersionCode: 1, VersionName: "1.0"}
}

func (g grocer) Start(ctx context.Context, sys app.System) (app.Process, error) {
	db, err := g.opener.Open(filepath.Join(sys.DataDir, "databases", "grocer.db"))
	if err != nil {
		return nil, err
	}
	p := &process{
		DB: db, sys: sys, fonts: g.fonts, maxLag: g.maxLag, requests: make(chan request, backlog), saves: make(chan Page, backlog),
		client: &http.Client{Timeout: requestTimeout, Transport: &http.Transport{DialContext: sys.Dial, DisableKeepAlives: true}},
	}
	ctx, p.stop = context.WithCancel(ctx)
	p.workers.Go(func() { each(ctx, sys, p.requests, p.send) })
	p.workers.Go(func() { each(ctx, sys, p.saves, p.save) })
	return p, nil
}

// Page is every reply of the grocer's storefront.
type Page struct {
	Shopper  string
	Products []Product
	Basket   map[string]int
	// Order is set in the reply that placed it.
	Order *struct{ Number, Cents int }
}

// Product is one thing that the grocer sells.
type Product struct {
	SKU, Name string
	Cents     int
}

type request struct{ url, login, sku string }

type process struct {
	*roomdb.DB
	sys      app.System
	fonts    *paint.Fonts
	client   *http.Client
	requests chan request
	saves    chan Page
	stop     context.CancelFunc
	workers  sync.WaitGroup
	// lag is the saving worker's, and is seeded by the shopper.
	lag    *rand.Rand
	maxLag time.Duration

	// The main thread's.
	server, login string
	shown         Page
	failure       string
	waiting       int
	down          app.TouchEvent
}

func each[Job any](ctx context.Context, sys app.System, jobs <-chan Job, do func(context.Context, Job)) {
	defer panics.Recover(sys.Crash)
	for {
		select {
		case job := <-jobs:
			do(ctx, job)
		case <-ctx.Done():
			return
		}
	}
}

func (p *process) Resume(extras map[string]string) error {
	// A new process is still signed in, as real apps are.
	file := filepath.Join(p.sys.DataDir, "login")
	server, login := extras["server"], extras["login"]
	if login != "" {
		if err := os.WriteFile(file, []byte(server+" "+login), 0o600); err != nil {
			return err
		}
	} else if kept, err := os.ReadFile(file); err == nil && p.login == "" {
		server, login, _ = strings.Cut(string(kept), " ")
	}
	if login != "" {
		p.server, p.login = server, login
		p.ask("open", "")
	}
	return nil
}

func (p *process) Pause() error { return nil }

func (p *process) Kill() {
	p.stop()
	p.workers.Wait()
	_ = p.DB.Kill() // The process is gone either way.
}

// ask drops a tap that finds the backlog full.
func (p *process) ask(verb, sku string) {
	select {
	case p.requests <- request{p.server + "/shop/" + verb, p.login, sku}:
		p.waiting++
	default:
	}
}

// send shows a reply at once, and leaves saving it for later.
func (p *process) send(ctx context.Context, r request) {
	reply, err := p.exchange(ctx, r)
	p.sys.Post(func() {
		p.waiting--
		if p.failure = ""; err != nil {
			p.failure = "The shop cannot be reached."
			return
		}
		p.shown = reply
	})
	if err != nil {
		p.sys.Log('W', "Grocer", err.Error())
		return
	}
	if p.lag == nil {
		p.lag = rand.New(rand.NewPCG(uint64(crc32.ChecksumIEEE([]byte(reply.Shopper))), 0))
	}
	select {
	case p.saves <- reply:
	case <-ctx.Done():
	}
}

func (p *process) exchange(ctx context.Context, r request) (reply Page, err error) {
	body, _ := json.Marshal(map[string]string{"sku": r.sku}) // Strings always encode.
	call, err := http.NewRequestWithContext(ctx, http.MethodPost, r.url, bytes.NewReader(body))
	if err != nil {
		return reply, err
	}
	call.Header.Set("Authorization", "Bearer "+r.login)
	response, err := p.client.Do(call)
	if err != nil {
		return reply, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return reply, fmt.Errorf("the shop answered %s", response.Status)
	}
	return reply, json.NewDecoder(response.Body).Decode(&reply)
}
