package report

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
	"unicode"
)

// maxListed is how many changed tasks a table names. The JSON has all.
const maxListed = 20

// Count is one bar of a chart.
type Count struct {
	Name  string
	Count int
}

// ranked returns counts with the largest first.
func ranked(counts map[string]int) []Count {
	var list []Count
	for name, count := range counts {
		list = append(list, Count{name, count})
	}
	slices.SortFunc(list, func(a, b Count) int { return cmp.Or(b.Count-a.Count, strings.Compare(a.Name, b.Name)) })
	return list
}

func percent(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }

func points(share float64) string { return fmt.Sprintf("%+.1f", 100*share) }

func pValue(p float64) string {
	if p < 0.001 {
		return "< 0.001"
	}
	return fmt.Sprintf("%.3f", p)
}

func pRelation(p float64) string { return strings.Replace("= "+pValue(p), "= <", "<", 1) }

// Range formats an estimate's interval in percent.
func (e Estimate) Range() string { return fmt.Sprintf("%.1f to %.1f", 100*e.Low, 100*e.High) }

// Printable keeps outside text from steering a terminal or breaking a table.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// WriteText prints a table for each group.
func (r *Report) WriteText(w io.Writer) error {
	text := bufio.NewWriter(w)
	if len(r.Groups) > 1 {
		fmt.Fprintf(text, "%s mixes %d groups of episodes, which are reported apart.\n\n", Printable(r.Dir), len(r.Groups))
	}
	for i, g := range r.Groups {
		fmt.Fprintf(text, "%s (group %s)\n%s\n", Printable(g.Agent), g.ID, Printable(strings.Join(g.Details(), ", ")))
		writeCautions(text, g)
		if i > 0 {
			fmt.Fprintf(text, "Differs from the first group in %s\n", Printable(r.Differs(g)))
		}
		table := tabwriter.NewWriter(text, 0, 0, 2, ' ', 0)
		fmt.Fprint(table, "\nKIND\tTASKS\tEPISODES\tSUCCESS\t95% INTERVAL\tSCORE\tVOID\tFALSE CLAIMS\n")
		for _, row := range slices.Concat(g.Kinds, []Row{g.Overall}) {
			figures := "     -\t-\t-"
			if row.Success != nil {
				figures = fmt.Sprintf("%7s\t%s\t%.2f", percent(row.Success.Value), row.Success.Range(), *row.Score)
			}
			fmt.Fprintf(table, "%s\t%5d\t%8d\t%s\t%s (%d)\t%d of %d\n", Printable(row.Kind), row.Tasks, row.Episodes, figures, percent(row.VoidRate), row.Void, row.FalseClaims, row.Claims)
		}
		_ = table.Flush() // The buffer keeps the first error for its own Flush.
		fmt.Fprintln(text)
		writeParts(text, g)
		writeChoices(text, g)
		writePasses(text, g)
		writeCounts(text, "Outcomes", g.Overall.Outcomes)
		writeCounts(text, "Failure codes", g.Overall.FailureCodes)
		writeCounts(text, "Faults", g.Overall.Faults)
		fmt.Fprintln(text)
	}
	if r.Running > 0 {
		fmt.Fprintf(text, "Episodes that are still running, and are in no figure: %d.\n", r.Running)
	}
	if r.ByHand > 0 {
		fmt.Fprintf(text, "Episodes that were played by hand, and are in no figure without --by-hand: %d.\n", r.ByHand)
	}
	fmt.Fprintln(text, "Success leaves out void episodes and those with a prefix or a hint, and weighs each task once however often it was played.")
	return text.Flush()
}

func writePasses(w io.Writer, g *Group) {
	if len(g.Overall.Pass) == 0 {
		return
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprint(table, "K\tTASKS\tPASS@K\tPASS^K\n")
	for _, pass := range g.Overall.ListedPasses() {
		fmt.Fprintf(table, "%d\t%5d\t%6s\t%6s\n", pass.K, pass.Tasks, percent(pass.Any), percent(pass.All))
	}
	_ = table.Flush() // The caller's buffer keeps the first error.
	fmt.Fprint(w, "pass@k: any of k episodes earns +1. pass^k: all do. Each is over the tasks with k judged episodes.\n\n")
}

func writeCautions(w io.Writer, g *Group) {
	for _, caution := range g.Cautions {
		fmt.Fprintln(w, "Caution:", caution)
	}
}

func writeCounts(w io.Writer, title string, counts map[string]int) {
	var parts []string
	for _, count := range ranked(counts) {
		parts = append(parts, fmt.Sprintf("%s %d", Printable(count.Name), count.Count))
	}
	if len(parts) > 0 {
		fmt.Fprintf(w, "%-14s %s\n", title+":", strings.Join(parts, ", "))
	}
}

// WriteText prints the paired table, the first changed tasks and the conclusion.
func (c *Comparison) WriteText(w io.Writer) error {
	text := bufio.NewWriter(w)
	for i, side := range []Side{c.A, c.B} {
		all := side.Overall
		fmt.Fprintf(text, "%c: %s in %s; %d episodes, %s void; false claims %d of %d; unpaired tasks %d\n",
			'A'+i, Printable(side.Agent), Printable(side.Dir), all.Episodes, percent(all.VoidRate), all.FalseClaims, all.Claims, side.Unpaired)
		if side.Running > 0 {
			fmt.Fprintf(text, "   still running, and in no figure: %d\n", side.Running)
		}
		if side.ByHand > 0 {
			fmt.Fprintf(text, "   played by hand, and in no figure: %d\n", side.ByHand)
		}
		if side.Assisted > 0 {
			fmt.Fprintf(text, "   with a prefix or a hint, and in no figure: %d\n", side.Assisted)
		}
		writeCautions(text, side.Group)
	}
	fmt.Fprintf(text, "They differ in %s\n", Printable(cmp.Or(c.Differs(), "no setting")))
	table := tabwriter.NewWriter(text, 0, 0, 2, ' ', 0)
	fmt.Fprint(table, "\nKIND\tTASKS\t     A\t     B\t B - A\t95% INTERVAL\tA BETTER\tB BETTER\tP\n")
	for _, row := range slices.Concat(c.Kinds, []PairedRow{c.Overall}) {
		d := row.Difference
		fmt.Fprintf(table, "%s\t%5d\t%6s\t%6s\t%6s\t%s to %s\t%8d\t%8d\t%s\n", Printable(row.Kind), row.Tasks,
			percent(row.A.Value), percent(row.B.Value), points(d.Value), points(d.Low), points(d.High), row.BetterA, row.BetterB, pValue(row.P))
	}
	if len(c.Changed) > 0 {
		fmt.Fprint(table, "\nCHANGED TASK\t     A\t     B\n")
	}
	for _, change := range c.Changed[:min(maxListed, len(c.Changed))] {
		fmt.Fprintf(table, "%s\t%6s\t%6s\n", Printable(change.TaskID), percent(change.A), percent(change.B))
	}
	_ = table.Flush() // The buffer keeps the first error for its own Flush.
	if more := len(c.Changed) - maxListed; more > 0 {
		fmt.Fprintf(text, "and %d more, which --json lists\n", more)
	}
	fmt.Fprintf(text, "\nThe p-values of families and tiers are adjusted for their number; the intervals are not.\n%s\n", c.Conclusion())
	return text.Flush()
}
