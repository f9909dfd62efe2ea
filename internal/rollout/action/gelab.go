package action

import (
	"fmt"
	"regexp"
	"strings"
)

// geLab has no Enter, so its typing submits. BACK and HOME are our additions.
var geLab = language{
	name: "gelab", Defaults: Defaults{Mode: CUA, Space: norm1000},
	syntax: syntax{whole: readPairs}, spell: spellPairs, frame: "%s",
	unpack: func(pairs fields) ([]request, error) {
		r, err := named("action", pairs)
		return []request{r}, err
	},
	layout: "any thoughts between <THINK> and </THINK>, and then one line of pairs, split by tabs: " +
		"the action's own, which explain: with your purpose may precede, and summary: with all that has happened may follow",
	verbs: []verb{
		does(tap, "CLICK", at("point")),
		does(hold, "LONGPRESS", at("point")),
		does(drag, "SLIDE", at("point1"), to("point2")),
		does(typeEnter, "TYPE", words("value"), maybe(at("point"))),
		does(back, "BACK"),
		does(home, "HOME"),
		does(openApp, "AWAKE", app("value")),
		does(idle, "WAIT", usual("value", 1)),
		does(ask, "INFO", words("value")),
		does(confirm, "INFO"),
		does(finish, "COMPLETE", report("return|value")),
		does(answer, "COMPLETE", report("return|value")),
		does(giveUp, "ABORT", maybe(words("value"))),
	},
}

// pairOnNewLine finds a newline that stands for a tab. Any other is part of a value.
var pairOnNewLine = regexp.MustCompile(`\n\s*((?:explain|action|point[12]?|value|return|summary):)`)

func readPairs(text string) ([]fields, error) {
	pairs := fields{}
	for pair := range strings.SplitSeq(pairOnNewLine.ReplaceAllString(text, "\t$1"), "\t") {
		key, held, _ := strings.Cut(pair, ":")
		if key = strings.TrimSpace(key); key == "action" && pairs[key] != nil {
			return nil, errOneAction
		}
		pairs[key] = encode(strings.TrimSpace(held))
	}
	if pairs["action"] == nil {
		return nil, nil
	}
	return []fields{pairs}, nil
}

func spellPairs(name string, values []value) string {
	var pairs []string
	for _, v := range withVerb("action", name, values) {
		text := strings.NewReplacer("\t", " ", "\n", " ").Replace(fmt.Sprint(v.held))
		if p, isPoint := v.held.(Point); isPoint {
			text = fmt.Sprintf("%d,%d", p.X, p.Y)
		}
		pairs = append(pairs, v.name+":"+text)
	}
	return strings.Join(pairs, "\t")
}
