package shell

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"strconv"
	"strings"
	"time"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// These bound a variable and an array, so that a script cannot double one for ever.
const (
	maxValue = 16 << 20
	maxItems = 1 << 16
)

// variables is shared by a shell and its children until one of them writes.
type variables map[string]expand.Variable

func text(value string, exported bool) expand.Variable {
	return expand.Variable{Set: true, Kind: expand.String, Str: value, Exported: exported}
}

func number(n int) expand.Variable { return text(strconv.Itoa(n), false) }

// Get implements [expand.Environ].
func (r *runner) Get(name string) expand.Variable {
	switch name {
	case "#":
		return number(len(r.params))
	case "@", "*":
		return expand.Variable{Set: true, Kind: expand.Indexed, List: append([]string{}, r.params...)}
	case "?":
		return number(r.status)
	case "$":
		return number(r.pid)
	case "!":
		if len(r.jobs) > 0 {
			return number(r.jobs[len(r.jobs)-1].pid)
		}
	case "0":
		return text(r.name, false)
	case "PWD":
		return text(r.Dir, false)
	case "USER_ID":
		return number(r.User.ID)
	case "RANDOM":
		return number(rand.IntN(1 << 15))
	case "EPOCHREALTIME":
		now := time.Now()
		return text(fmt.Sprintf("%d.%06d", now.Unix(), now.Nanosecond()/1000), false)
	}
	if user, found := strings.CutPrefix(name, "HOME "); found {
		// Left unset, "~user" would be looked up among the host's users.
		return text("~"+user, false)
	}
	if name != "" && '1' <= name[0] && name[0] <= '9' {
		if n, err := strconv.Atoi(name); err == nil && n <= len(r.params) {
			return text(r.params[n-1], false)
		}
	}
	return r.vars[name]
}

// Each implements [expand.Environ].
func (r *runner) Each(yield func(string, expand.Variable) bool) { maps.All(r.vars)(yield) }

// Set implements [expand.WriteEnviron].
func (r *runner) Set(name string, v expand.Variable) error {
	old := r.vars[name]
	switch {
	case old.ReadOnly:
		return fmt.Errorf("read-only: %s", name)
	case len(v.Str) > maxValue || len(v.List) > maxItems:
		return errors.New("out of memory")
	}
	v.Exported = v.Set && old.Exported || v.Exported
	r.store(name, v)
	return nil
}

func (r *runner) store(name string, v expand.Variable) {
	if !r.ownsVars {
		r.vars, r.ownsVars = maps.Clone(r.vars), true
	}
	if v.Declared() {
		r.vars[name] = v
	} else {
		delete(r.vars, name)
	}
}

func (r *runner) assign(a *syntax.Assign, exported bool) error {
	if a.Index != nil {
		return errors.New("assignment to an array's element is not supported")
	}
	old := r.vars[a.Name.Value]
	if a.Array != nil {
		var list []string
		if a.Append {
			list = append(list, old.List...)
		}
		for _, element := range a.Array.Elems {
			fields, err := expand.Fields(r.config(), element.Value)
			if err != nil {
				return err
			}
			list = append(list, fields...)
		}
		return r.Set(a.Name.Value, expand.Variable{Set: true, Kind: expand.Indexed, List: list})
	}
	value, err := expand.AssignValue(r.config(), a.Value)
	if err != nil {
		return err
	}
	if a.Append {
		value = old.String() + value
	}
	return r.Set(a.Name.Value, text(value, exported))
}

// declare runs export, readonly, local and typeset.
func (r *runner) declare(decl *syntax.DeclClause) int {
	kind := decl.Variant.Value
	for _, a := range decl.Args {
		if a.Name == nil {
			word, err := expand.Literal(r.config(), a.Value)
			if err != nil {
				return r.fatal(err)
			}
			name, value, assigns := strings.Cut(word, "=")
			if !syntax.ValidName(name) {
				return r.fatal(fmt.Errorf("%s: %s: is not an identifier", kind, name))
			}
			a = &syntax.Assign{Name: &syntax.Lit{Value: name}, Naked: !assigns,
				Value: &syntax.Word{Parts: []syntax.WordPart{&syntax.SglQuoted{Value: value}}}}
		}
		name := a.Name.Value
		if _, saved := r.shadowed[name]; r.shadowed != nil && !saved && (kind == "local" || kind == "typeset") {
			r.shadowed[name] = r.vars[name]
			if a.Naked {
				r.store(name, expand.Variable{})
			}
		}
		if !a.Naked {
			if err := r.assign(a, false); err != nil {
				return r.fatal(err)
			}
		}
		v := r.vars[name]
		v.Exported = v.Exported || kind == "export"
		v.ReadOnly = v.ReadOnly || kind == "readonly"
		r.store(name, v)
	}
	return 0
}

func (r *runner) restore(saved variables) {
	for name, v := range saved {
		r.store(name, v)
	}
}
