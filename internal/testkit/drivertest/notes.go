package drivertest

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	_ "github.com/mattn/go-sqlite3" // the driver named sqlite3

	"github.com/cartproof/cartproof/internal/sim/app"
	"github.com/cartproof/cartproof/internal/sim/paint"
)

// The ids of the app's views, whose texts say what has happened.
const (
	FieldID = "field"
	// EventsID counts lifted fingers, and released keys other than modifiers.
	EventsID = "events"
	// LastID is "tap X,Y", "hold X,Y", "drag X,Y X,Y" or "key CODE".
	LastID = "last"
	// ExtraID has the launch extra of that name.
	ExtraID = "extra"
)

// Hint is the field's text while it is empty.
const Hint = "Write a note"

const holdTime = 500 * time.Millisecond

type notes struct {
	pkg        string
	debuggable bool
}

func (n notes) Manifest() app.Manifest {
	return app.Manifest{Package: n.pkg, Activity: Activity, Label: filepath.Ext(n.pkg)[1:], Debuggable: n.debuggable}
}

func (n notes) Start(ctx context.Context, sys app.System) (app.Process, error) {
	folder := filepath.Join(sys.DataDir, "databases")
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, err
	}
	db, err := sql.Open("sqlite3", filepath.Join(folder, Database))
	if err != nil {
		return nil, err
	}
	_, err = db.ExecContext(ctx, "CREATE TABLE IF NOT EXISTS notes (text TEXT)")
	return &process{pkg: n.pkg, window: sys.Window}, errors.Join(err, db.Close())
}

type process struct {
	pkg         string
	window      image.Rectangle
	text        []rune
	cursor      int
	down        app.TouchEvent
	events      int
	last, extra string
}

func (p *process) Resume(extras map[string]string) error {
	if extra, given := extras[ExtraID]; given {
		p.extra = extra
	}
	return nil
}

func (*process) Pause() error           { return nil }
func (*process) Draw(paint.Frame) error { return nil }
func (*process) Kill()                  {}

func (p *process) Touch(e app.TouchEvent) error {
	if e.Action == app.Down {
		p.down = e
	}
	if e.Action != app.Up {
		return nil
	}
	p.events++
	switch {
	case e.X != p.down.X || e.Y != p.down.Y:
		p.last = fmt.Sprintf("drag %.0f,%.0f %.0f,%.0f", p.down.X, p.down.Y, e.X, e.Y)
	case e.Elapsed >= holdTime:
		p.last = fmt.Sprintf("hold %.0f,%.0f", e.X, e.Y)
	default:
		p.last = fmt.Sprintf("tap %.0f,%.0f", e.X, e.Y)
		// As in a real field, a tap can leave the cursor in the middle.
		p.cursor = len(p.text) / 2
	}
	return nil
}

func (p *process) Key(e app.KeyEvent) error {
	switch {
	case e.Code.Modifier() != 0:
	case e.Up:
		p.events++
		p.last = fmt.Sprint("key ", e.Code)
	case e.Code == app.KeyDel && p.cursor > 0:
		p.cursor--
		p.text = slices.Delete(p.text, p.cursor, p.cursor+1)
	case e.Code == app.KeyForwardDel && p.cursor < len(p.text):
		p.text = slices.Delete(p.text, p.cursor, p.cursor+1)
	case e.Rune >= ' ':
		return p.Paste(string(e.Rune))
	}
	return nil
}

func (p *process) Paste(text string) error {
	p.text = slices.Insert(p.text, p.cursor, []rune(text)...)
	p.cursor += len([]rune(text))
	return nil
}

func (p *process) SetText(_ *app.View, text string) error {
	p.text, p.cursor = nil, 0
	return p.Paste(text)
}

func (p *process) Tree() (*app.View, error) {
	view := func(class, id, text string) *app.View {
		return &app.View{Class: "android.widget." + class, ResourceID: p.pkg + ":id/" + id, Text: text, Bounds: p.window}
	}
	field := view("EditText", FieldID, string(p.text))
	if field.Focused, field.Hint = true, Hint; field.Text == "" {
		field.Text = Hint
	}
	root := view("FrameLayout", "root", "")
	root.Children = []*app.View{
		field, view("TextView", EventsID, strconv.Itoa(p.events)), view("TextView", LastID, p.last), view("TextView", ExtraID, p.extra),
	}
	return root, nil
}
