package report

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestWilsonGivesTheTextbookIntervals(t *testing.T) {
	for _, c := range []struct{ sum, n, low, high float64 }{{81, 263, 0.2553, 0.3662}, {15, 148, 0.0624, 0.1605}, {0, 20, 0, 0.1611}, {10, 10, 0.7225, 1}} {
		got := wilson(c.sum, int(c.n))
		assert.InDeltaSlice(t, []float64{c.low, c.high}, []float64{got.Low, got.High}, 1e-4)
	}
	assert.Nil(t, wilson(0, 0))
}

func TestSignFlip(t *testing.T) {
	pairs := func(better, worse int, size float64) []float64 {
		return slices.Concat(slices.Repeat([]float64{size}, better), slices.Repeat([]float64{-size}, worse), []float64{0, 0})
	}
	assert.InDelta(t, 1, signFlip(pairs(0, 0, 1)), 1e-12)
	assert.InDelta(t, 1, signFlip(pairs(3, 3, 1)), 1e-12)
	assert.InDelta(t, 2.0/64, signFlip(pairs(6, 0, 1)), 1e-12)
	assert.InDelta(t, 2*(1+10+45)/1024.0, signFlip(pairs(2, 8, 1)), 1e-12)
	assert.InDelta(t, signFlip(pairs(2, 8, 1)), signFlip(pairs(2, 8, 1.0/3)), 1e-12, "enumeration agrees with the binomial")
	assert.InDelta(t, signFlip(pairs(5100, 4900, 1)), signFlip(pairs(5100, 4900, 0.5)), 0.002, "and so does the approximation")
}

func TestHolm(t *testing.T) {
	rows := []PairedRow{{P: 0.04}, {P: 0.01}, {P: 0.03}, {P: 0.6}}
	holm(rows)
	assert.InDeltaSlice(t, []float64{0.09, 0.04, 0.09, 0.6}, []float64{rows[0].P, rows[1].P, rows[2].P, rows[3].P}, 1e-12)
}

// Tasks are mostly easy or mostly hard, so repeats of one are far from independent.
func TestIntervalsAndTheTestKeepTheirPromisesUnderRepeats(t *testing.T) {
	const trials, tasks = 1000, 40
	random := rand.New(rand.NewPCG(1, 2))
	rate := func(p float64, repeats int) (share float64) {
		for range repeats {
			if random.Float64() < p {
				share += 1 / float64(repeats)
			}
		}
		return share
	}
	var missed, missedZero, falseAlarms int
	for range trials {
		sum, differences := 0.0, make([]float64, tasks)
		for i := range differences {
			p := []float64{0.1, 0.9}[random.IntN(2)]
			repeated := rate(p, 8)
			sum, differences[i] = sum+repeated, repeated-rate(p, 1)
		}
		if e := wilson(sum, tasks); e.Low > 0.5 || e.High < 0.5 {
			missed++
		}
		if e := meanDifference(differences); e.Low > 0 || e.High < 0 {
			missedZero++
		}
		if signFlip(differences) < significance {
			falseAlarms++
		}
	}
	t.Log(missed, missedZero, falseAlarms)
	// 5%, and three standard errors of the simulation.
	assert.LessOrEqual(t, max(missed, missedZero, falseAlarms), 70)
}
