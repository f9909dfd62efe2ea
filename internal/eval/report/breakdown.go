package report

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
)

// What episodes are divided by, beside the axes of their interfaces.
const (
	byLevel  = "level"
	byHazard = "hazard"
	byUI     = "ui"
)

// Part holds the figures of those judged episodes of a group that have one thing in common.
type Part struct {
	// By is level, hazard, ui, or an axis of the interface, and Value the level, hazard or choice.
	By    string `json:"by"`
	Value string `json:"value"`
	// Success is a mean over the Tasks, as in a Row.
	Tasks    int       `json:"tasks"`
	Episodes int       `json:"episodes"`
	Success  *Estimate `json:"success"`
	// Twins is set for a hazard, if some of its tasks were also played without any.
	Twins *Twins `json:"clean_twins,omitempty"`
}

// Twins compares tasks under a hazard with the same tasks, in the same interface, under none.
type Twins struct {
	Tasks int `json:"tasks"`
	// Success is that of the clean twins, and Difference the hazard's on those tasks less it.
	Success    float64  `json:"success"`
	Difference Estimate `json:"difference"`
}

type partKey struct{ by, value string }

// partsOf lists what an episode is counted under.
func partsOf(meta trajectory.Metadata) []partKey {
	parts := []partKey{{byUI, cmp.Or(meta.Shop.UI, api.Classic)}}
	if meta.Level > 0 {
		parts = append(parts, partKey{byLevel, strconv.Itoa(meta.Level)})
	}
	for _, hazard := range meta.Shop.Hazards {
		parts = append(parts, partKey{byHazard, hazard})
	}
	if len(meta.Shop.Hazards) == 0 {
		parts = append(parts, partKey{byHazard, api.NoHazards})
	}
	for axis, choice := range meta.Shop.Choices {
		parts = append(parts, partKey{axis, choice})
	}
	return parts
}

// shopTask is a task in an interface.
type shopTask struct {
	taskKey
	ui string
}

type winCount struct{ judged, successes int }

func (w winCount) success() float64 { return float64(w.successes) / float64(w.judged) }

// wins counts episodes by task.
type wins map[shopTask]winCount

func (w wins) add(task shopTask, count winCount) {
	w[task] = winCount{w[task].judged + count.judged, w[task].successes + count.successes}
}

// sorted fixes the order of sums.
func (w wins) sorted() []shopTask {
	return slices.SortedFunc(maps.Keys(w), func(a, b shopTask) int { return cmp.Or(a.compare(b.taskKey), strings.Compare(a.ui, b.ui)) })
}

func (g *Group) addToParts(task taskKey, meta trajectory.Metadata) {
	count := winCount{judged: 1}
	if *meta.TerminalReward > 0 {
		count.successes = 1
	}
	for _, key := range partsOf(meta) {
		if g.wins[key] == nil {
			g.wins[key] = wins{}
		}
		g.wins[key].add(shopTask{task, meta.Shop.Name}, count)
	}
}

// breakDown fills in each group's parts. A clean twin may be in any group that differs only in the shop's options.
func (r *Report) breakDown() {
	clean := map[string]wins{}
	for _, g := range r.Groups {
		pool := g.inAnyShop()
		if clean[pool] == nil {
			clean[pool] = wins{}
		}
		for task, count := range g.wins[partKey{byHazard, api.NoHazards}] {
			clean[pool].add(task, count)
		}
	}
	for _, g := range r.Groups {
		g.breakDown(clean[g.inAnyShop()])
	}
}

func (i Identity) inAnyShop() string {
	i.Settings = maps.Clone(i.Settings)
	for _, option := range []string{"ui", "level", "hazards"} {
		delete(i.Settings, option)
	}
	return fmt.Sprintf("%q", i)
}

func (g *Group) breakDown(clean wins) {
	for key, tasks := range g.wins {
		part, sum := Part{By: key.by, Value: key.value, Tasks: len(tasks)}, 0.0
		for _, task := range tasks.sorted() {
			part.Episodes += tasks[task].judged
			sum += tasks[task].success()
		}
		part.Success = wilson(sum, len(tasks))
		if key.by == byHazard && key.value != api.NoHazards {
			part.Twins = twinsOf(tasks, clean)
		} else if part.Episodes == g.Overall.Judged {
			continue // It would only repeat the overall figure.
		}
		g.Parts = append(g.Parts, part)
	}
	rank := func(p Part) int { return -slices.Index([]string{byUI, byHazard, byLevel}, p.By) }
	slices.SortFunc(g.Parts, func(a, b Part) int {
		return cmp.Or(rank(a)-rank(b), strings.Compare(a.By, b.By), strings.Compare(a.Value, b.Value))
	})
}

func twinsOf(tasks, clean wins) *Twins {
	var differences []float64
	var sum float64
	for _, task := range tasks.sorted() {
		if twin, played := clean[task]; played {
			differences = append(differences, tasks[task].success()-twin.success())
			sum += twin.success()
		}
	}
	if differences == nil {
		return nil
	}
	return &Twins{Tasks: len(differences), Success: sum / float64(len(differences)), Difference: meanDifference(differences)}
}

// String gives the difference in points, with its interval.
func (t Twins) String() string {
	return fmt.Sprintf("%s (%s to %s) on %d tasks", points(t.Difference.Value), points(t.Difference.Low), points(t.Difference.High), t.Tasks)
}

// HasTwins reports whether any hazard has clean twins.
func (g *Group) HasTwins() bool {
	return slices.ContainsFunc(g.Parts, func(p Part) bool { return p.Twins != nil })
}

// isChoice reports whether the part is a choice on an axis of the interface.
func (p Part) isChoice() bool { return p.By != byLevel && p.By != byHazard && p.By != byUI }

// writeChoices gives each axis one line, as a row for each choice would fill two screens.
func writeChoices(w io.Writer, g *Group) {
	first := slices.IndexFunc(g.Parts, Part.isChoice)
	if first < 0 {
		return
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprint(table, "AXIS\tSUCCESS OF EACH CHOICE (TASKS)")
	axis := ""
	for _, part := range g.Parts[first:] {
		before := ", "
		if part.By != axis {
			axis, before = part.By, "\n"+Printable(part.By)+"\t"
		}
		fmt.Fprintf(table, "%s%s %s (%d)", before, Printable(part.Value), percent(part.Success.Value), part.Tasks)
	}
	fmt.Fprint(table, "\n--html and --json have the interval of each.\n\n")
	_ = table.Flush() // The caller's buffer keeps the first error.
}

func writeParts(w io.Writer, g *Group) {
	parts := slices.DeleteFunc(slices.Clone(g.Parts), Part.isChoice)
	if len(parts) == 0 {
		return
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprint(table, "BY\t\tTASKS\tEPISODES\tSUCCESS\t95% INTERVAL")
	if g.HasTwins() {
		fmt.Fprint(table, "\tPOINTS AGAINST CLEAN TWINS")
	}
	for _, part := range parts {
		fmt.Fprintf(table, "\n%s\t%s\t%5d\t%8d\t%7s\t%s", Printable(part.By), Printable(part.Value), part.Tasks, part.Episodes, percent(part.Success.Value), part.Success.Range())
		if part.Twins != nil {
			fmt.Fprintf(table, "\t%s", part.Twins)
		} else if g.HasTwins() {
			fmt.Fprint(table, "\t-")
		}
	}
	fmt.Fprint(table, "\n\n")
	_ = table.Flush() // The caller's buffer keeps the first error.
}
