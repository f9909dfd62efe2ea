// Package grammar expands templates into text that varies as people's writing does.
//
// A template is a list of alternatives, divided by "|" or by line breaks. Within one,
// {a|b} is a or b, [a] is a or nothing, and %1 to %9 are the arguments. Groups nest.
// Only a template's own words are misspelt or put in lower case, never an argument.
package grammar

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/cartproof/cartproof/backend/catalog"
)

// Register is a manner of writing.
type Register int

// The registers. Indirect hints and asks, where Plain commands.
const (
	Plain Register = iota
	Terse
	Chatty
	Indirect
	// Registers is how many there are.
	Registers = 4
)

// Forms are the templates of one phrase, which must all mean the same. Plain stands in
// for a register that has none. HeldOut is for the voices that may use it, in any register.
type Forms struct{ Plain, Terse, Chatty, Indirect, HeldOut string }

// Voice is one person writing one text. The zero Voice is plain and careful, and always takes the first alternative.
type Voice struct {
	Register Register
	// HeldOut takes a phrase's held-out forms half of the time.
	HeldOut bool
	// Lower writes no capitals, and Misspells makes a few slips. Neither changes which forms are chosen.
	Lower, Misspells bool
	// Seed decides every choice.
	Seed uint64

	draws uint64
}

// Below returns the voice's next number, from 0 to n-1.
func (v *Voice) Below(n int) int {
	if v.Seed == 0 {
		return 0
	}
	v.draws++
	return int(catalog.Hash(v.Seed+v.draws, "") % uint64(n))
}

// Chance is true so many times in a hundred, and never for the zero Voice.
func (v *Voice) Chance(percent int) bool { return v.Below(100) >= 100-percent }

// Shuffle puts the phrases in any order. The zero Voice leaves them as they are.
func (v *Voice) Shuffle(phrases []string) {
	for i := range phrases {
		j := i + v.Below(len(phrases)-i)
		phrases[i], phrases[j] = phrases[j], phrases[i]
	}
}

// Say expands the template of the voice's register.
func (v *Voice) Say(f Forms, args ...any) string {
	if v.HeldOut && f.HeldOut != "" && v.Chance(50) {
		return v.Expand(f.HeldOut, args...)
	}
	return v.Expand(f.of(v.Register), args...)
}

// Nth expands the nth alternative of the template of the voice's register.
func (v *Voice) Nth(f Forms, n int) string { return v.Expand(alternatives(f.of(v.Register))[n]) }

func (f Forms) of(r Register) string {
	return cmp.Or([Registers]string{f.Plain, f.Terse, f.Chatty, f.Indirect}[r], f.Plain)
}

// Expand chooses one text of a template. It panics if any choice would leave out
// an argument, since that text would not mean what the others do.
func (v *Voice) Expand(template string, args ...any) string {
	if always(template) != 1<<len(args)-1 {
		panic(fmt.Sprintf("grammar: every text of %q must use its %d arguments", template, len(args)))
	}
	var text strings.Builder
	v.expand(&text, template, args)
	return text.String()
}

func (v *Voice) expand(text *strings.Builder, template string, args []any) {
	choices := alternatives(template)
	for rest := choices[v.Below(len(choices))]; rest != ""; {
		var part string
		switch part, rest = cut(rest); {
		case part[0] == '{':
			v.expand(text, inside(part), args)
		case part[0] == '[':
			if v.Chance(50) {
				v.expand(text, inside(part), args)
			}
		case isArgument(part):
			fmt.Fprint(text, args[part[1]-'1'])
		default:
			text.WriteString(v.spell(part))
		}
	}
}

// always returns, as bits, the arguments that every text of the template uses.
func always(template string) uint {
	all := ^uint(0)
	for _, rest := range alternatives(template) {
		var used uint
		for rest != "" {
			var part string
			if part, rest = cut(rest); part[0] == '{' {
				used |= always(inside(part))
			} else if isArgument(part) {
				used |= 1 << (part[1] - '1')
			}
		}
		all &= used
	}
	return all
}

// alternatives splits a template outside its groups. Indentation and empty lines do not count.
func alternatives(template string) (found []string) {
	template = strings.Trim(template, "\n\t")
	depth, start := 0, 0
	for i := range len(template) {
		if depth += nesting(template[i]); depth == 0 && (template[i] == '|' || template[i] == '\n') {
			found, start = append(found, strings.TrimLeft(template[start:i], "\t")), i+1
		}
	}
	return append(found, strings.TrimLeft(template[start:], "\t"))
}

// cut takes a group, an argument or a run of plain text off the front of an alternative.
func cut(text string) (part, rest string) {
	if isArgument(text) {
		return text[:2], text[2:]
	}
	depth := 0
	for i := range len(text) {
		if depth == 0 && i > 0 && (nesting(text[i-1]) < 0 || nesting(text[i]) > 0 || isArgument(text[i:])) {
			return text[:i], text[i:]
		}
		depth += nesting(text[i])
	}
	if depth != 0 {
		panic(fmt.Sprintf("grammar: the brackets of %q do not match", text))
	}
	return text, ""
}

func nesting(c byte) int {
	switch c {
	case '{', '[':
		return 1
	case '}', ']':
		return -1
	default:
		return 0
	}
}

func inside(group string) string { return group[1 : len(group)-1] }

func isArgument(text string) bool {
	return len(text) > 1 && text[0] == '%' && text[1] >= '1' && text[1] <= '9'
}
