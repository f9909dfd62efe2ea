package report

import "slices"

// MaxK is the largest k that a report estimates.
const MaxK = 1024

// Pass says how k episodes of one task go. Its figures are means over the Tasks
// that have at least k judged episodes.
type Pass struct {
	K     int `json:"k"`
	Tasks int `json:"tasks"`
	// Any is the chance that at least one earns +1, and All that each does.
	Any float64 `json:"pass_at_k"`
	All float64 `json:"pass_hat_k"`
}

// addPasses adds a task's unbiased estimates: the shares, among all ways to choose k
// of its judged episodes, of those with a success and of those with no failure.
func (r *Row) addPasses(judged, successes int) {
	none, all := 1.0, 1.0
	for drawn := range min(judged, MaxK) {
		if drawn == len(r.Pass) {
			r.Pass = append(r.Pass, Pass{K: drawn + 1})
		}
		left := float64(judged - drawn)
		none *= float64(max(0, judged-successes-drawn)) / left
		all *= float64(max(0, successes-drawn)) / left
		r.Pass[drawn].Tasks++
		r.Pass[drawn].Any += 1 - none
		r.Pass[drawn].All += all
	}
}

// finishPasses turns the sums into means.
func (r *Row) finishPasses() {
	if len(r.Pass) == 1 {
		r.Pass = nil
	}
	for i, pass := range r.Pass {
		r.Pass[i].Any, r.Pass[i].All = pass.Any/float64(pass.Tasks), pass.All/float64(pass.Tasks)
	}
}

// ListedPasses returns those for a table: k up to 5, 10, the powers of two, and the largest.
func (r Row) ListedPasses() []Pass {
	return slices.DeleteFunc(slices.Clone(r.Pass), func(p Pass) bool {
		return p.K > 5 && p.K != 10 && p.K&(p.K-1) != 0 && p.K != len(r.Pass)
	})
}
