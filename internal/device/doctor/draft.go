package doctor

import (
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"go.yaml.in/yaml/v3"

	"github.com/cartproof/cartproof/internal/rollout/profile"
)

//go:embed draft.yaml.tmpl
var layout string

// Draft is what is known of an app. Activity may be empty.
type Draft struct {
	Package, Activity string
	Schema
}

type mirror struct{ Name, Query string }

// Write returns a profile that loads, with a mirror for each table.
func (d Draft) Write() ([]byte, error) {
	if len(d.Tables) == 0 {
		return nil, errors.New("the database has no table of the app's own; open the app once, or choose another with --db")
	}
	page := struct {
		Draft
		Mirrors []mirror
	}{Draft: d}
	for _, table := range d.Tables {
		page.Mirrors = append(page.Mirrors, mirror{d.mirrorName(table), table.query()})
	}
	var text bytes.Buffer
	if err := template.Must(template.New("").Funcs(template.FuncMap{"yaml": scalar}).Parse(layout)).Execute(&text, page); err != nil {
		return nil, err
	}
	if _, err := profile.Parse(text.Bytes()); err != nil {
		return nil, fmt.Errorf("the draft would not load: %w", err)
	}
	return text.Bytes(), nil
}

func (d Draft) mirrorName(table Table) string {
	name := table.Name
	for profile.IsReserved(name) || (name != table.Name && slices.ContainsFunc(d.Tables, func(t Table) bool { return t.Name == name })) {
		name += "_rows"
	}
	return name
}

func (t Table) query() string {
	columns := make([]string, len(t.Columns))
	for i, column := range t.Columns {
		switch name := quote(column.Name); column.Kind {
		case "real":
			columns[i] = fmt.Sprintf("CAST(round(%s * 100) AS INTEGER) AS %s", name, quote(column.Name+"_x100"))
		case "blob":
			columns[i] = fmt.Sprintf("hex(%[1]s) AS %[1]s", name)
		default:
			columns[i] = name
		}
	}
	return "SELECT " + strings.Join(columns, ", ") + " FROM " + quote(t.Name)
}

// scalar writes an app's text as one YAML value, on one line and safe for a terminal.
func scalar(text string) string {
	plain, err := yaml.Marshal(text)
	if err != nil || text == "<<" || strings.ContainsFunc(text, func(r rune) bool { return !strconv.IsPrint(r) }) {
		return strconv.Quote(text)
	}
	return strings.TrimSuffix(string(plain), "\n")
}
