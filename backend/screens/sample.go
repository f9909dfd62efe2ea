package screens

import (
	"slices"

	"github.com/cartproof/cartproof/backend/api"
)

// sampleCandidates is how many interfaces Sample chooses among.
const sampleCandidates = 200

// Sample returns values of the ui option, for trying a front end. The first few have every
// choice between them. Others follow, one in four unseen, until there are n.
func Sample(n int) (names []string) {
	has := map[string][]string{}
	var candidates []string
	for number := range uint64(max(n, sampleCandidates)) {
		pool := api.Varied
		if number%4 == 3 {
			pool = api.Unseen
		}
		ui := compose(pool, number, nil)
		candidates = append(candidates, ui.Name)
		for axis, choice := range ui.Choices {
			has[ui.Name] = append(has[ui.Name], axis+"="+choice)
		}
	}
	covered := map[string]bool{}
	for len(candidates) > 0 {
		best, most := 0, 0
		for i, name := range candidates {
			gain := 0
			for _, trait := range has[name] {
				if !covered[trait] {
					gain++
				}
			}
			if gain > most {
				best, most = i, gain
			}
		}
		if most == 0 && len(names) >= n {
			break
		}
		for _, trait := range has[candidates[best]] {
			covered[trait] = true
		}
		names, candidates = append(names, candidates[best]), slices.Delete(candidates, best, best+1)
	}
	return names
}
