package report

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"slices"

	"github.com/cartproof/cartproof/hybrid"
)

var (
	//go:embed page.html
	pageTemplate string
	//go:embed page.css
	pageStyle string
)

// maxOnPage is how many changed tasks a page names.
const maxOnPage = 500

// WriteHTML writes one page that needs no other file, script or network.
func (r *Report) WriteHTML(w io.Writer) error { return writePage(w, "report", r) }

// WriteHTML writes one page that needs no other file, script or network.
func (c *Comparison) WriteHTML(w io.Writer) error { return writePage(w, "comparison", c) }

func writePage(w io.Writer, name string, data any) error {
	page, err := template.New("page").Funcs(template.FuncMap{
		"style":   func() template.CSS { return template.CSS(pageStyle) },
		"percent": percent, "points": points, "pValue": pValue, "ranked": ranked, "outcomes": outcomes,
		"share": func(part, whole int) float64 { return float64(part) / float64(max(1, whole)) },
		// signed places a difference, from -1 to 1, on a plot's axis.
		"signed":     func(d float64) float64 { return (d + 1) / 2 },
		"score":      func(score *float64) string { return fmt.Sprintf("%.2f", *score) },
		"rows":       func(g *Group) []Row { return slices.Concat(g.Kinds, []Row{g.Overall}) },
		"pairedRows": func(c *Comparison) []PairedRow { return slices.Concat(c.Kinds, []PairedRow{c.Overall}) },
		"first":      func(changes []Change) []Change { return changes[:min(maxOnPage, len(changes))] },
	}).Parse(pageTemplate)
	if err != nil {
		return err
	}
	return page.ExecuteTemplate(w, name, data)
}

// outcomes splits a row's episodes in a fixed order, so that bars can be compared.
func outcomes(row Row) []Count {
	var counts []Count
	for _, outcome := range hybrid.Outcomes() {
		counts = append(counts, Count{string(outcome), row.Outcomes[string(outcome)]})
	}
	return slices.DeleteFunc(append(counts, Count{"void", row.Void}), func(c Count) bool { return c.Count == 0 })
}
