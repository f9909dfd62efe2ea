package shell

import (
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// special is what may make unquoted text into something other than one field of itself.
const special = " \t\n\\*?[{~("

// fields expands a command's words. Nearly all are plain text and variables, for which
// package expand takes longer than most commands do.
func (r *runner) fields(words []*syntax.Word) ([]string, error) {
	fields := make([]string, len(words))
	for i, word := range words {
		var plain bool
		if fields[i], plain = r.plain(word.Parts, false); !plain {
			return expand.Fields(r.config(), words...)
		}
	}
	return fields, nil
}

// plain joins the parts of a word, if they surely make one field and have no effect.
func (r *runner) plain(parts []syntax.WordPart, quoted bool) (field string, ok bool) {
	for _, part := range parts {
		var text string
		switch part := part.(type) {
		case *syntax.Lit:
			text = part.Value
			ok = text == "[" && len(parts) == 1 || !strings.ContainsAny(text, special)
		case *syntax.SglQuoted:
			text, ok = part.Value, !part.Dollar
		case *syntax.DblQuoted:
			text, ok = r.plain(part.Parts, true)
		case *syntax.ParamExp:
			if ok = part.Short && part.Index == nil && part.Param != nil; ok {
				v := r.Get(part.Param.Value)
				text, ok = v.Str, v.Set && v.Kind == expand.String
				ok = ok && (quoted || text != "" && !strings.ContainsAny(text, special) && r.vars["IFS"].Str == defaultIFS)
			}
		default:
			ok = false
		}
		if !ok {
			return "", false
		}
		field += text
	}
	return field, ok
}
