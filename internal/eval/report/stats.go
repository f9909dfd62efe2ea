package report

import (
	"cmp"
	"math"
	"slices"
)

// z95 is the normal quantile of a two-sided 95% interval.
const z95 = 1.959963984540054

// maxEnumerated is the most differences whose every assignment of signs is tried.
const maxEnumerated = 20

// Estimate is a figure with its 95% confidence interval.
type Estimate struct {
	Value float64 `json:"value"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}

// wilson returns the score interval of a mean of n independent values from 0 to 1. Such
// values vary at most as much as coin flips do, so for fractions it errs on the wide side.
func wilson(sum float64, n int) *Estimate {
	if n == 0 {
		return nil
	}
	count, z2 := float64(n), z95*z95
	p := sum / count
	centre := (sum + z2/2) / (count + z2)
	half := z95 * math.Sqrt(max(0, sum*(1-p))+z2/4) / (count + z2)
	return &Estimate{Value: p, Low: max(0, min(p, centre-half)), High: min(1, max(p, centre+half))}
}

func sums(values []float64) (sum, squares float64) {
	for _, value := range values {
		sum += value
		squares += value * value
	}
	return sum, squares
}

// meanDifference returns the mean of paired differences with Agresti and Min's interval.
// It adds half a pair to each cell of the table, so a few pairs that agree prove little.
func meanDifference(differences []float64) Estimate {
	sum, squares := sums(differences)
	n := float64(len(differences)) + 2
	centre := sum / n
	half := z95 * math.Sqrt(((squares+1)/n-centre*centre)/n)
	mean := sum / (n - 2)
	return Estimate{Value: mean, Low: max(-1, min(mean, centre-half)), High: min(1, max(mean, centre+half))}
}

// signFlip returns the two-sided p-value of paired differences: the chance of a sum as
// far from 0 if each had its sign from a coin. With one episode a task it is McNemar's
// exact test. Many fractional differences get the normal approximation.
func signFlip(differences []float64) float64 {
	moved := slices.DeleteFunc(slices.Clone(differences), func(d float64) bool { return d == 0 })
	sum, squares := sums(moved)
	switch n := len(moved); {
	case squares == float64(n):
		return binomialTails((n-int(math.Abs(sum)))/2, n)
	case n <= maxEnumerated:
		return shareBeyond(moved, 0, math.Abs(sum)-1e-9)
	default:
		return math.Erfc(math.Abs(sum) / math.Sqrt(2*squares))
	}
}

// binomialTails returns the chance of at most k heads, or at most k tails, in n flips.
func binomialTails(k, n int) float64 {
	logFactorial := func(x int) float64 {
		value, _ := math.Lgamma(float64(x) + 1)
		return value
	}
	tail := 0.0
	for i := range k + 1 {
		tail += math.Exp(logFactorial(n) - logFactorial(i) - logFactorial(n-i) - float64(n)*math.Ln2)
	}
	return min(1, 2*tail)
}

func shareBeyond(rest []float64, sum, bound float64) float64 {
	if len(rest) > 0 {
		return (shareBeyond(rest[1:], sum+rest[0], bound) + shareBeyond(rest[1:], sum-rest[0], bound)) / 2
	}
	if math.Abs(sum) >= bound {
		return 1
	}
	return 0
}

// holm raises the p-values of the kinds, as among so many tests one is often small by chance.
func holm(rows []PairedRow) {
	order := make([]*PairedRow, len(rows))
	for i := range rows {
		order[i] = &rows[i]
	}
	slices.SortStableFunc(order, func(a, b *PairedRow) int { return cmp.Compare(a.P, b.P) })
	floor := 0.0
	for rank, row := range order {
		floor = max(floor, min(1, row.P*float64(len(rows)-rank)))
		row.P = floor
	}
}
