package action

import (
	"regexp"
	"slices"
	"strings"
)

const reasoningName = `(?:[a-z]+:)?(think|thought|reason|analysis|scratchpad|reflection)(?:ing|s|_[a-z0-9_]{1,60})?`

// The tags around a model's reasoning, in any case. A first group is the tag's family,
// so that </think> closes <thinking>.
var (
	reasoningStart = regexp.MustCompile(`(?i)^(?:` + strings.Join([]string{
		`<\|?` + reasoningName + `\|?(?: [a-z_]+="[^"<>]*")* ?>`,
		`\[(?:think|thinking)\]`,
		`◁think▷`,
		`<\|(?:start_thinking|begin_of_thought)\|>`,
		`<\|channel\|?>(?:analysis|thought)`,
	}, "|") + `)`)
	reasoningEnd = regexp.MustCompile(`(?i)^(?:` + strings.Join([]string{
		`<\|?/` + reasoningName + `\|? ?>`,
		`\[/(?:think|thinking)\]`,
		`◁/think▷`,
		`<\|(?:end_thinking|end_of_thought)\|>`,
		`<channel\|>`,
		`\[begin final response\]`,
		// Harmony's other channels, and what is left of them without special tokens.
		`<\|channel\|>(?:final|commentary)(?:<\|message\|>)?`,
		`assistant(?:final|commentary)`,
	}, "|") + `)`)
)

// harmonyEnd ends any message, so it ends reasoning only if that is open.
const harmonyEnd = "<|end|>"

// reasoning follows the tags of one text.
type reasoning struct {
	// open has the families of the tags that are open, outermost first.
	open []string
}

func (r *reasoning) isOpen() bool { return len(r.open) > 0 }

// readTag returns the length of the tag that text starts with, or 0. A stray tag closes
// what was never opened: the server's chat template had the opening one.
func (r *reasoning) readTag(text string) (length int, isStray bool) {
	if r.isOpen() && strings.HasPrefix(text, harmonyEnd) {
		r.open = nil
		return len(harmonyEnd), false
	}
	if tag := reasoningStart.FindStringSubmatch(text); tag != nil {
		if family := strings.ToLower(tag[1]); !slices.Contains(r.open, family) {
			r.open = append(r.open, family)
		}
		return len(tag[0]), false
	}
	tag := reasoningEnd.FindStringSubmatch(text)
	if tag == nil {
		return 0, false
	}
	isStray = !r.isOpen()
	r.open = r.open[:max(0, slices.Index(r.open, strings.ToLower(tag[1])))]
	return len(tag[0]), isStray
}
