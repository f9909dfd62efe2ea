package catalog

// Hash mixes a seed and a text into a number that is the same on every platform
// and in every release of Go.
func Hash(seed uint64, text string) uint64 {
	h := mix(seed + golden)
	for i := range len(text) {
		h = (h ^ uint64(text[i])) * 0x100000001b3
	}
	return mix(h)
}

// golden and mix are the step and the output function of SplitMix64.
const golden = 0x9e3779b97f4a7c15

func mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// dice is a stream of numbers that no change to math/rand can move.
type dice struct{ state uint64 }

func (d *dice) below(n int) int {
	d.state += golden
	return int(mix(d.state) % uint64(n))
}

// between includes both ends.
func (d *dice) between(low, high int) int { return low + d.below(high-low+1) }

func (d *dice) percent(chance int) bool { return d.below(100) < chance }

func pick(d *dice, values []int) int { return values[d.below(len(values))] }
