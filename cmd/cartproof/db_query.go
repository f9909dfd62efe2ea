package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"
	"unicode/utf8"

	"github.com/spf13/cobra"
	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/cartproof/cartproof/devicedb"
)

// dbMaxLine is the longest line of SQL on stdin.
const dbMaxLine = 1 << 20

func newDBQueryCommand(flags *dbFlags) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "query [SQL]",
		Short: "Run read-only SQL on a snapshot of the database",
		Long: "Runs SQL on a consistent snapshot. Without SQL it reads a statement a line from stdin and takes a\n" +
			"fresh snapshot for each, fetching only what has changed. It stops at the first error.\n" +
			"With --json each statement prints one array of row objects on one line, with blobs in base64.",
		Example: "  cartproof db query --package com.example.app --db app.db 'SELECT name FROM sqlite_master'\n" +
			"  echo 'SELECT count(*) AS n FROM orders' | cartproof db query --file app.db --json",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 1 {
				return fmt.Errorf("got %d arguments; put the SQL in quotes, as one", len(args))
			}
			if len(args) == 1 && len(devicedb.Statements(args[0])) == 0 {
				return errors.New("the SQL is empty; leave it out to read statements from stdin")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			show := dbPrintTable
			if asJSON {
				show = dbPrintJSON
			}
			return flags.with(cmd.Context(), func(take dbSnapshotter) error {
				run := func(sql string) error {
					return flags.onSnapshot(cmd.Context(), take, func(ctx context.Context, snap *devicedb.Snapshot) error {
						return dbRun(ctx, snap, sql, func(rows devicedb.Rows) error { return show(cmd.OutOrStdout(), rows) })
					})
				}
				if len(args) == 1 {
					return run(args[0])
				}
				return dbEachLine(cmd.Context(), cmd.InOrStdin(), run)
			})
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one array of row objects per statement, on one line")
	return cmd
}

func dbRun(ctx context.Context, snap *devicedb.Snapshot, sql string, show func(devicedb.Rows) error) error {
	for _, statement := range devicedb.Statements(sql) {
		rows, err := snap.Query(ctx, statement)
		if err != nil {
			return err
		}
		if err := show(rows); err != nil {
			return err
		}
	}
	return nil
}

// dbEachLine runs each line that holds SQL. Reading is left to a goroutine so that Ctrl-C ends a wait for input.
func dbEachLine(ctx context.Context, in io.Reader, run func(string) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	scanner := bufio.NewScanner(transform.NewReader(in, textunicode.BOMOverride(transform.Nop)))
	scanner.Buffer(nil, dbMaxLine)
	lines := make(chan string)
	go func() {
		defer close(lines)
		for scanner.Scan() {
			select {
			case lines <- scanner.Text():
			case <-ctx.Done():
				return
			}
		}
	}()
	for number := 1; ; number++ {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case line, more := <-lines:
			switch {
			case !more && errors.Is(scanner.Err(), bufio.ErrTooLong):
				return fmt.Errorf("line %d is longer than 1 MB; give one statement a line", number)
			case !more:
				return errors.Join(ctx.Err(), scanner.Err())
			case len(devicedb.Statements(line)) == 0:
				continue
			}
			if err := run(line); err != nil {
				return fmt.Errorf("line %d: %w", number, err)
			}
		}
	}
}

// dbPrintJSON keeps the order of the columns, which a map would lose.
func dbPrintJSON(w io.Writer, rows devicedb.Rows) error {
	keys := dbDistinct(rows.Columns)
	objects, fields := make([]string, len(rows.Values)), make([]string, len(keys))
	for i, row := range rows.Values {
		for j, value := range row {
			fields[j] = fmt.Sprintf("%s:%s", dbJSONValue(keys[j]), dbJSONValue(value))
		}
		objects[i] = "{" + strings.Join(fields, ",") + "}"
	}
	_, err := fmt.Fprintf(w, "[%s]\n", strings.Join(objects, ","))
	return err
}

func dbJSONValue(value any) []byte {
	if number, ok := value.(float64); ok && math.IsInf(number, 0) {
		return fmt.Appendf(nil, "%ge999", math.Copysign(9, number)) // As SQLite's own JSON has it.
	}
	text, _ := json.Marshal(value) // SQLite stores no NaN, and all its other values have a JSON form.
	return text
}

// dbDistinct renames repeated columns (id, id:1), since a JSON reader would keep only one of them.
func dbDistinct(columns []string) []string {
	taken := map[string]bool{}
	keys := make([]string, len(columns))
	for i, name := range columns {
		keys[i] = name
		for n := 1; taken[keys[i]]; n++ {
			keys[i] = name + ":" + strconv.Itoa(n)
		}
		taken[keys[i]] = true
	}
	return keys
}

func dbPrintTable(w io.Writer, rows devicedb.Rows) error {
	out := bufio.NewWriter(w)
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	cells := make([]string, len(rows.Columns))
	for i, name := range rows.Columns {
		cells[i] = dbTerminalText(name)
	}
	fmt.Fprintln(table, strings.Join(cells, "\t"))
	for _, row := range rows.Values {
		for i, value := range row {
			cells[i] = dbCell(value)
		}
		fmt.Fprintln(table, strings.Join(cells, "\t"))
	}
	return errors.Join(table.Flush(), out.Flush())
}

func dbCell(value any) string {
	switch v := value.(type) {
	case nil:
		return "NULL"
	case string:
		return dbTerminalText(v)
	case []byte:
		if len(v) > 32 {
			return fmt.Sprintf("x'%x…' (%d bytes)", v[:16], len(v))
		}
		return fmt.Sprintf("x'%x'", v)
	}
	return string(dbJSONValue(value))
}

// dbTerminalText quotes an app's text if a terminal would act on it.
func dbTerminalText(text string) string {
	acts := func(r rune) bool { return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) }
	if !utf8.ValidString(text) || strings.ContainsFunc(text, acts) {
		return strconv.Quote(text)
	}
	return text
}
