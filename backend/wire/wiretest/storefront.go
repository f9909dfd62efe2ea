// Package wiretest holds a screen with every part of the wire format, and scripts that
// check a front end against the contract on it. Each front end's tests play them.
package wiretest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/cartproof/cartproof/backend/typeface"
	"github.com/cartproof/cartproof/backend/wire"
)

// The screen's colours.
const (
	Accent = 0xFF1A5FC8
	ink    = 0xFF161C26
	white  = 0xFFFFFFFF
	grey   = 0xFFE3E8EF
)

// Storefront answers a front end with the screen that its requests so far have led to.
type Storefront struct {
	mu       sync.Mutex
	requests []wire.Request
}

// Sent returns each request's operation and text.
func (s *Storefront) Sent() (sent []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, request := range s.requests {
		sent = append(sent, strings.TrimSuffix(request.Op+" "+request.Text, " "))
	}
	return sent
}

// Apply takes a request, once, and returns the reply. One with no ID changes nothing.
func (s *Storefront) Apply(request wire.Request) wire.Reply {
	s.mu.Lock()
	defer s.mu.Unlock()
	if request.ID != "" && !slices.Contains(s.requests, request) {
		s.requests = append(s.requests, request)
	}
	var ops []string
	for _, earlier := range s.requests {
		ops = append(ops, earlier.Op)
	}
	return wire.Reply{Revision: int64(len(ops)), Screen: screenAfter(ops)}
}

func (s *Storefront) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if strings.HasPrefix(r.URL.Path, wire.FontPath) {
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(typeface.File(path.Base(r.URL.Path))))
		return
	}
	var request wire.Request
	_ = json.NewDecoder(r.Body).Decode(&request) // A bootstrap has no body.
	_ = json.NewEncoder(w).Encode(s.Apply(request))
}

func count(ops []string, op string) (n int) {
	for _, other := range ops {
		if other == op {
			n++
		}
	}
	return n
}

// screenAfter has a form, buttons, choices, from 150 to 650 a list that starts with two strips, and keys.
func screenAfter(ops []string) wire.Screen {
	last := ""
	if len(ops) > 0 {
		last = ops[len(ops)-1]
	}
	low, high := field("low", 0), field("high", 90)
	low.Submit, low.Replace = "low", last == "reset"
	high.Submit, high.Sends = "both", []string{"low", "high"}
	if slices.Contains(ops, "fill") {
		high.Text = "99"
	}
	high.Focused = last == "fill"
	plain := field("plain", 180)
	plain.Name, plain.Tap = "", "touched"
	apply := button("apply", wire.Box{270, 0, 90, 50})
	apply.Sends = high.Sends

	nodes := []wire.Node{low, high, plain, apply}
	for i, op := range []string{"sheet", "menu", "reset", "fill", "leave", "face"} {
		nodes = append(nodes, button(op, wire.Box{60 * i, 50, 60, 50}))
	}
	for i, kind := range []wire.Kind{wire.Check, wire.Radio, wire.Switch, wire.Select} {
		n := button(string(kind), wire.Box{90 * i, 100, 90, 50})
		n.Kind, n.Checked, n.Align, n.PadStart, n.ArtBox = kind, true, wire.Start, 32, &wire.Box{6, 10, 20, 30}
		n.Art = []wire.Shape{{wire.RoundRect, Accent, 0, 0, 100, 100, int64(16 * i)}}
		nodes = append(nodes, n)
	}
	list := rows("list", wire.Box{0, 150, 360, 500}, 2, 6+3*count(ops, "more"))
	list.Children = append([]wire.Node{strip("a", 0), strip("b", 100)}, list.Children...)
	if count(ops, "more") < 2 {
		list.More = "more"
	}
	if last == "select" {
		list.LeastOffset = 60
	}
	nodes = append(nodes, list)
	for i, types := range []string{"q", " ", wire.TypesDelete, wire.TypesEnter} {
		key := button([]string{"q", "space", "delete", "enter"}[i], wire.Box{90 * i, 650, 90, 60})
		key.Tap, key.Types = "", types
		nodes = append(nodes, key)
	}
	tab := button("tab", wire.Box{0, 710, 180, 50})
	tab.Selected, tab.Text = true, "Rated 4.5 ★ ✓"
	unnamed := button("unnamed", wire.Box{180, 710, 180, 50})
	unnamed.ID = ""

	screen := wire.Screen{
		Key: fmt.Sprint("page", count(ops, "leave")), Face: typeface.Names()[count(ops, "face")%len(typeface.Names())],
		Rigid: true, Root: wire.Node{Kind: wire.Group, Box: wire.Box{0, 0, wire.Width, wire.Height}, Fill: white, Children: append(nodes, tab, unnamed)},
	}
	addOverlay(&screen, last)
	return screen
}

func addOverlay(screen *wire.Screen, last string) {
	switch {
	case last == "sheet" || strings.HasPrefix(last, "options"):
		send := button("options", wire.Box{90, 0, 90, 50})
		send.Sends = []string{"low"}
		note := field("note", 0)
		note.Name = "low" // as a field beneath is
		screen.Outside, screen.Overlay = "outside", &wire.Node{Kind: wire.Group, Box: wire.Box{0, 410, 360, 350}, Fill: white, Children: []wire.Node{
			note, send, rows("options", wire.Box{0, 50, 360, 300}, 0, 6),
		}}
		screen.Overlay.Children[2].ID = "choices"
	case last == "menu":
		screen.Undimmed, screen.Overlay = true, new(button("close", wire.Box{60, 100, 200, 100}))
	}
}

func button(op string, box wire.Box) wire.Node {
	return wire.Node{Kind: wire.Button, ID: op, Text: op, Tap: op, Box: box, Fill: white, Border: grey, Ink: ink, Size: 14, Align: wire.Center}
}

func field(name string, x int) wire.Node {
	return wire.Node{Kind: wire.Field, ID: name, Name: name, Box: wire.Box{x, 0, 90, 50}, Fill: grey, Radius: 8, Ink: ink, Size: 14, Pad: 8}
}

// rows are 100 high. The node has no Name, so only its layer tells it from the other.
func rows(id string, box wire.Box, first, end int) wire.Node {
	list := wire.Node{Kind: wire.Scroll, ID: id, Box: box}
	for i := first; i < end; i++ {
		list.Children = append(list.Children, button(fmt.Sprint(id, i), wire.Box{0, 100 * i, box[2], 100}))
	}
	return list
}

func strip(name string, y int) wire.Node {
	n := wire.Node{Kind: wire.Strip, ID: name, Name: name, Box: wire.Box{0, y, 360, 100}}
	for i := range 6 {
		n.Children = append(n.Children, button(fmt.Sprint(name, i), wire.Box{100 * i, 0, 100, 100}))
	}
	return n
}
