package tasks

import (
	"fmt"
	"slices"
)

// MaxLevel is the hardest level. The easiest is 1, and 0 stands for none.
const MaxLevel = 5

// subtleFrom is the first level whose drafts are subtle.
const subtleFrom = 4

// HasLevels reports whether the kind's tasks come at levels 1 to MaxLevel.
func (k Kind) HasLevels() bool { return k.def().levelTurns[0] > 0 }

// TurnsAt returns the kind's limit of actions at a level. With no level, it is the kind's highest.
func (k Kind) TurnsAt(level int) int {
	if level == 0 || !k.HasLevels() {
		return k.MaxTurns()
	}
	return k.def().levelTurns[level-1]
}

// level follows from the index alone, so tasks can be selected by it before they are made.
func (s slot) level() int {
	if !s.kind.HasLevels() {
		return 0
	}
	return s.index%MaxLevel + 1
}

// isImpossible holds for exactly one slot of each block of ten of a kind and level.
func (s slot) isImpossible() bool {
	rank, block := s.index, []any{s.split.seed, s.kind, "block"}
	if s.kind.HasLevels() {
		rank, block = s.index/MaxLevel, append(block, s.level())
	}
	return newDice(append(block, rank/impossibleEvery)...).below(impossibleEvery) == rank%impossibleEvery
}

// atLevel narrows a selection's kinds to those that have the level, if one is asked for.
func atLevel(kinds []Kind, level int) ([]Kind, error) {
	if level < 0 || level > MaxLevel {
		return nil, fmt.Errorf("%w: level %d is not from 1 to %d", ErrBadSelection, level, MaxLevel)
	}
	if level == 0 {
		return kinds, nil
	}
	if kinds = withLevels(kinds); len(kinds) == 0 {
		return nil, fmt.Errorf("%w: only these families have levels: %v; choose one of them, or leave the level out", ErrBadSelection, withLevels(Kinds()))
	}
	return kinds, nil
}

func withLevels(kinds []Kind) []Kind {
	return slices.DeleteFunc(slices.Clone(kinds), func(k Kind) bool { return !k.HasLevels() })
}
