package uitree

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Rect is an area of the screen in pixels. Right and Bottom lie just outside it.
// In JSON it is [left, top, right, bottom].
type Rect struct{ Left, Top, Right, Bottom int }

// Width is zero for an inverted Rect, which dumps give for views out of sight.
func (r Rect) Width() int { return max(0, r.Right-r.Left) }

// Height is zero for an inverted Rect.
func (r Rect) Height() int { return max(0, r.Bottom-r.Top) }

// Empty reports whether r has no pixel.
func (r Rect) Empty() bool { return r.Right <= r.Left || r.Bottom <= r.Top }

// Center returns the point to tap.
func (r Rect) Center() (x, y int) { return r.Left + r.Width()/2, r.Top + r.Height()/2 }

// Contains reports whether the pixel is in r.
func (r Rect) Contains(x, y int) bool {
	return r.Left <= x && x < r.Right && r.Top <= y && y < r.Bottom
}

// Intersect returns the part of r that lies in other. It may be empty.
func (r Rect) Intersect(other Rect) Rect {
	return Rect{max(r.Left, other.Left), max(r.Top, other.Top), min(r.Right, other.Right), min(r.Bottom, other.Bottom)}
}

// Union returns the smallest Rect that holds both.
func (r Rect) Union(other Rect) Rect {
	return Rect{min(r.Left, other.Left), min(r.Top, other.Top), max(r.Right, other.Right), max(r.Bottom, other.Bottom)}
}

// Without returns the largest Rect within r that has no part of other. It may be empty.
func (r Rect) Without(other Rect) Rect {
	if r.Intersect(other).Empty() {
		return r
	}
	return slices.MaxFunc(r.around(other), bySize)
}

// around returns the parts of r above, below and to each side of a Rect that overlaps it.
func (r Rect) around(o Rect) []Rect {
	return []Rect{{r.Left, r.Top, r.Right, o.Top}, {r.Left, o.Bottom, r.Right, r.Bottom}, {r.Left, r.Top, o.Left, r.Bottom}, {o.Right, r.Top, r.Right, r.Bottom}}
}

func bySize(a, b Rect) int { return cmp.Compare(a.area(), b.area()) }

// within is Intersect with a limit, of which an empty one is none.
func (r Rect) within(limit Rect) Rect {
	if limit.Empty() {
		return r
	}
	return r.Intersect(limit)
}

func (r Rect) area() int { return r.Width() * r.Height() }

// String returns r as dumps write it: [left,top][right,bottom].
func (r Rect) String() string {
	return fmt.Sprintf("[%d,%d][%d,%d]", r.Left, r.Top, r.Right, r.Bottom)
}

// MarshalJSON writes [left, top, right, bottom].
func (r Rect) MarshalJSON() ([]byte, error) {
	text := append(make([]byte, 0, 24), '[')
	for _, side := range [...]int{r.Left, r.Top, r.Right, r.Bottom} {
		text = append(strconv.AppendInt(text, int64(side), 10), ',')
	}
	text[len(text)-1] = ']'
	return text, nil
}

// UnmarshalJSON reads [left, top, right, bottom].
func (r *Rect) UnmarshalJSON(data []byte) error {
	if read, ok := parseSides(data); ok {
		*r = read
		return nil
	}
	var sides []int
	if err := json.Unmarshal(data, &sides); err != nil || sides == nil {
		return err
	}
	if len(sides) != 4 {
		return fmt.Errorf("bounds need 4 numbers, not %d", len(sides))
	}
	*r = Rect{sides[0], sides[1], sides[2], sides[3]}
	return nil
}

// parseSides reads what MarshalJSON writes of a place on a screen, far more quickly than a parser of any JSON.
func parseSides(data []byte) (r Rect, ok bool) {
	var sides [4]int
	rest, ok := bytes.CutPrefix(data, []byte("["))
	for i, end := range []byte(",,,]") {
		digits := 0
		for ; digits < min(len(rest), 9) && rest[digits]-'0' <= 9; digits++ {
			sides[i] = 10*sides[i] + int(rest[digits]-'0')
		}
		if digits == 0 || digits == len(rest) || rest[digits] != end {
			return Rect{}, false
		}
		rest = rest[digits+1:]
	}
	return Rect{sides[0], sides[1], sides[2], sides[3]}, ok && len(rest) == 0
}

// parseRect reads [left,top][right,bottom].
func parseRect(text string) (Rect, bool) {
	rest, ok := strings.CutPrefix(text, "[")
	if !ok {
		return Rect{}, false
	}
	var sides [4]int
	for i, separator := range [...]string{",", "][", ",", "]"} {
		number, after, found := strings.Cut(rest, separator)
		side, err := strconv.ParseInt(number, 10, 32)
		if !found || err != nil {
			return Rect{}, false
		}
		sides[i], rest = int(side), after
	}
	return Rect{sides[0], sides[1], sides[2], sides[3]}, rest == ""
}
