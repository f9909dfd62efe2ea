package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// significance is the p-value below which a difference is called one.
const significance = 0.05

// Comparison sets run B against run A, on the tasks that both have a verdict for.
type Comparison struct {
	FormatVersion int       `json:"format_version"`
	A             Side      `json:"a"`
	B             Side      `json:"b"`
	Overall       PairedRow `json:"overall"`
	// Kinds have their p-values adjusted by Holm's method.
	Kinds []PairedRow `json:"kinds"`
	// Changed lists the tasks on which the two differ.
	Changed []Change `json:"changed_tasks"`
}

// Side is one of the runs, with the figures of all its tasks.
type Side struct {
	Dir string `json:"dir"`
	*Group
	// Unpaired counts its tasks that the other run has no verdict for.
	Unpaired int `json:"unpaired_tasks"`
	Running  int `json:"running,omitempty"`
	ByHand   int `json:"by_hand,omitempty"`
	Assisted int `json:"assisted,omitempty"`
}

// PairedRow compares the runs on one family or tier, or on all.
type PairedRow struct {
	Kind  string    `json:"kind"`
	Tasks int       `json:"tasks"`
	A     *Estimate `json:"a_success"`
	B     *Estimate `json:"b_success"`
	// Difference is B's success less A's.
	Difference Estimate `json:"difference"`
	BetterA    int      `json:"a_better"`
	BetterB    int      `json:"b_better"`
	P          float64  `json:"p_value"`
}

// Significant reports whether chance alone would seldom give the difference.
func (r PairedRow) Significant() bool { return r.P < significance }

// Change is one task, with its success rate in each run.
type Change struct {
	TaskID string  `json:"task_id"`
	A      float64 `json:"a_success"`
	B      float64 `json:"b_success"`
}

// Compare refuses reports that have several groups, or whose fingerprints differ. It drops their assisted groups.
func Compare(first, second *Report) (*Comparison, error) {
	for _, r := range []*Report{first, second} {
		r.Groups = slices.DeleteFunc(r.Groups, func(g *Group) bool { return g.Assistance != "" })
		if len(r.Groups) == 0 {
			return nil, fmt.Errorf("the episodes in %s had a prefix or a hint, so they have no success rate to compare", r.Dir)
		}
		if len(r.Groups) > 1 {
			return nil, fmt.Errorf("%s mixes %d groups: %s; choose one for each run with --group A,B", r.Dir, len(r.Groups), r.groupNames())
		}
		if len(r.Groups[0].tasks) == 0 {
			return nil, fmt.Errorf("every episode in %s is void; play them again with 'cartproof run --resume'", r.Dir)
		}
	}
	a, b := first.Groups[0], second.Groups[0]
	if a.Fingerprint != b.Fingerprint {
		parts := cmp.Or(strings.Join(a.Versions.Differences(b.Versions), ", "), "no recorded part")
		return nil, fmt.Errorf("the fingerprints of %s and %s differ (%s and %s), in %s; play both in one environment to compare them",
			first.Dir, second.Dir, a.Fingerprint, b.Fingerprint, parts)
	}
	c := &Comparison{FormatVersion: FormatVersion, Changed: []Change{}}
	var all []Change
	byKind := map[string][]Change{}
	for _, key := range a.sortedTasks() {
		inA, inB := a.tasks[key], b.tasks[key]
		if inB == nil {
			continue
		}
		pair := Change{TaskID: key.id, A: inA.success(), B: inB.success()}
		all, byKind[inA.kind] = append(all, pair), append(byKind[inA.kind], pair)
		if pair.A != pair.B {
			c.Changed = append(c.Changed, pair)
		}
	}
	if len(all) == 0 {
		return nil, fmt.Errorf("%s and %s have no judged task in common; play both with the same --split, --family, --tier, --seed and -n", first.Dir, second.Dir)
	}
	c.A, c.B = Side{first.Dir, a, len(a.tasks) - len(all), first.Running, first.ByHand, first.Assisted}, Side{second.Dir, b, len(b.tasks) - len(all), second.Running, second.ByHand, second.Assisted}
	c.Overall = pairedRow("all", all)
	for _, kind := range slices.Sorted(maps.Keys(byKind)) {
		c.Kinds = append(c.Kinds, pairedRow(kind, byKind[kind]))
	}
	holm(c.Kinds)
	return c, nil
}

func pairedRow(kind string, pairs []Change) PairedRow {
	row := PairedRow{Kind: kind, Tasks: len(pairs)}
	var sumA, sumB float64
	differences := make([]float64, len(pairs))
	for i, pair := range pairs {
		sumA, sumB, differences[i] = sumA+pair.A, sumB+pair.B, pair.B-pair.A
		if pair.A > pair.B {
			row.BetterA++
		} else if pair.B > pair.A {
			row.BetterB++
		}
	}
	row.A, row.B = wilson(sumA, row.Tasks), wilson(sumB, row.Tasks)
	row.Difference, row.P = meanDifference(differences), signFlip(differences)
	return row
}

// Conclusion says in a sentence what the test found.
func (c *Comparison) Conclusion() string {
	all, found := c.Overall, "No clear difference"
	if all.Significant() && all.Difference.Value > 0 {
		found = "B does better"
	} else if all.Significant() {
		found = "A does better"
	}
	return fmt.Sprintf("%s: B - A is %s points over %d paired tasks (95%% interval %s to %s; p %s).",
		found, points(all.Difference.Value), all.Tasks, points(all.Difference.Low), points(all.Difference.High), pRelation(all.P))
}

// Differs says what sets run B apart from run A.
func (c *Comparison) Differs() string {
	return strings.Join(c.A.parts().Differences(c.B.parts()), ", ")
}
