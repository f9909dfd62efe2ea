package ledger

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/shop/shoptest"
	"github.com/cartproof/cartproof/backend/wire"
	"github.com/cartproof/cartproof/hybrid"
)

// device is a database with the app's own schema, which decides what a row's key is.
type device struct{ *sql.DB }

func newDevice(t *testing.T) device {
	db, err := sql.Open("sqlite3", ":memory:")
	require.NoError(t, err)
	t.Cleanup(func() { db.Close() })
	db.SetMaxOpenConns(1)
	var room struct {
		Database struct {
			Entities []struct{ TableName, CreateSQL string }
		}
	}
	require.NoError(t, json.Unmarshal([]byte(wire.RoomSchema), &room))
	for _, entity := range room.Database.Entities {
		_, err := db.Exec(strings.ReplaceAll(entity.CreateSQL, "${TABLE_NAME}", entity.TableName))
		require.NoError(t, err)
	}
	return device{db}
}

func (d device) apply(t *testing.T, reply wire.Reply) {
	for _, change := range reply.Changes {
		var columns []string
		var values []any
		for column, value := range change.Row {
			columns, values = append(columns, column), append(values, value)
		}
		form := "INSERT OR REPLACE INTO %s (%s) VALUES (?%s)"
		if change.Delete {
			form = "DELETE FROM %s WHERE (%s) = (?%s)"
		}
		_, err := d.Exec(fmt.Sprintf(form, change.Table, strings.Join(columns, ","), strings.Repeat(",?", len(values)-1)), values...)
		require.NoError(t, err)
	}
}

func (d device) rows(t *testing.T, table string) (all []hybrid.Row) {
	rows, err := d.Query("SELECT * FROM " + table)
	require.NoError(t, err)
	defer rows.Close()
	columns, err := rows.Columns()
	require.NoError(t, err)
	for rows.Next() {
		cells := make([]any, len(columns))
		for i := range cells {
			cells[i] = new(any)
		}
		require.NoError(t, rows.Scan(cells...))
		row := hybrid.Row{}
		for i, column := range columns {
			row[column] = *cells[i].(*any)
		}
		all = append(all, row)
	}
	require.NoError(t, rows.Err())
	return all
}

func TestRowChangesReproduceTheMirror(t *testing.T) {
	l := openAt(t, newPath(t), Options{})
	changed := map[string]bool{}
	for seed := range 16 {
		shopper := shoptest.NewShopper(t, seed)
		if seed%2 == 1 {
			shopper = shoptest.NewReturningShopper(t, seed)
		}
		walk := shopper.Walk(70)
		sid, phone := strconv.Itoa(seed), newDevice(t)
		token, err := l.Begin(sid, taskOf(t, walk[0].Setup))
		require.NoError(t, err)
		reply, err := l.Bootstrap(token)
		require.NoError(t, err)
		phone.apply(t, reply)
		for i, event := range walk[70].Events {
			reply = operate(t, l, token, strconv.Itoa(i), event.Op.String(), event.Text)
			phone.apply(t, reply)
			state := stateOf(t, l, sid)
			require.Equal(t, reply.Revision, state.Revision)
			for _, table := range wire.MirroredTables() {
				require.ElementsMatch(t, state.Mirror[table], phone.rows(t, table), table)
			}
			for _, change := range reply.Changes {
				changed[change.Table] = true
			}
		}
	}
	require.Len(t, changed, len(wire.MirroredTables()))
}

// Otherwise a later reply would heal a row that was tampered with.
func TestChangesNameOnlyRowsThatChanged(t *testing.T) {
	line := func(sku string, quantity int64) hybrid.Row {
		return hybrid.Row{"sku": sku, "variant": "", "quantity": quantity}
	}
	before := hybrid.Tables{wire.TableCart: {line("a", 1), line("b", 1), line("c", 1)}}
	after := hybrid.Tables{wire.TableCart: {line("b", 1), line("c", 2)}}
	require.Equal(t, []wire.Change{
		{Table: wire.TableCart, Row: hybrid.Row{"sku": "a", "variant": ""}, Delete: true},
		{Table: wire.TableCart, Row: line("c", 2)},
	}, changes(before, after))
}

func TestReplayGivesTheLiveStates(t *testing.T) {
	l := openAt(t, newPath(t), Options{})
	walk := shoptest.NewShopper(t, 5).Walk(40)
	task := taskOf(t, walk[0].Setup)
	token, err := l.Begin("s", task)
	require.NoError(t, err)
	live := []api.BackendState{stateOf(t, l, "s")}
	for i, event := range walk[40].Events {
		if i%2 == 0 {
			_, err := l.NoteTurn("s", api.Turn{Number: len(live), Kind: api.TurnDevice})
			require.NoError(t, err)
		}
		operate(t, l, token, strconv.Itoa(i), event.Op.String(), event.Text)
		if i%2 == 1 {
			live = append(live, stateOf(t, l, "s"))
		}
	}
	stored, err := l.End("s")
	require.NoError(t, err)
	replayed, err := Replay(task, stored, readSetup)
	require.NoError(t, err)
	require.Equal(t, live, replayed)

	for want, edit := range map[string][2]string{
		"format 9":             {`"format":1`, `"format":9`},
		"the build that made":  {`"rules":"`, `"rules":"old `},
		`of task "other"`:      {`"task_id":"task"`, `"task_id":"other"`},
		`unknown kind "dance"`: {`"device"`, `"dance"`},
		"reading the evidence": {`]}`, ``},
	} {
		_, err := Replay(task, json.RawMessage(strings.Replace(string(stored), edit[0], edit[1], 1)), readSetup)
		require.ErrorContains(t, err, want)
	}
}
