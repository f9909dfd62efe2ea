package logcat

import (
	"regexp"
	"strconv"
	"strings"
)

// entry is one line of a message.
type entry struct {
	// time is as the log prints it, and empty in formats that have none.
	time      string
	pid       int
	tag, text string
}

// The parts of logcat's formats, with the modifiers year, zone, usec, nsec,
// epoch, monotonic and uid.
const (
	timePart = `(?P<time>(?:\d{4}-)?\d\d-\d\d \d\d:\d\d:\d\d\.\d+(?: [+-]\d{4})?|\d+\.\d+)`
	uidPart  = `(?:\w+: *)?`
	pidPart  = `(?P<pid>\d+)`
	level    = `[VDIWEFA]`
)

var (
	// formats are threadtime; time and brief; and Android Studio's two.
	formats = []*regexp.Regexp{
		regexp.MustCompile(`^ *` + timePart + ` +(?:\w+:? +|\w+:)??` + pidPart + ` +\d+ ` + level + ` (?P<tag>.*?) *:(?: |$)`),
		regexp.MustCompile(`^ *(?:` + timePart + `:? )?` + level + `/(?P<tag>.*?) *\( *` + uidPart + pidPart + `\):(?: |$)`),
		regexp.MustCompile(`^` + timePart + ` +` + pidPart + `-\d+/\S+ ` + level + `/(?P<tag>.*?):(?: |$)`),
		regexp.MustCompile(`^` + timePart + ` +` + pidPart + `-\d+ +(?P<tag>\S+) +\S+ +` + level + `  `),
	}
	// longHeader stands on a line of its own, above the message.
	longHeader = regexp.MustCompile(`^\[ +` + timePart + ` +` + uidPart + pidPart + `: *\w+ ` + level + `/(?P<tag>.*?) *\]$`)
)

// lineReader turns lines into entries.
type lineReader struct {
	// open is the message that a line without a header of its own continues.
	open *entry
	// inLong is true within a message of the long format, which a blank line ends.
	inLong bool
}

// read reports whether the line is a part of a message.
func (r *lineReader) read(line string) (entry, bool) {
	if header, ok := match(longHeader, line); ok {
		r.open, r.inLong = &header, true
		return header, true
	}
	if r.inLong && line != "" {
		return r.continued(line), true
	}
	r.inLong = false
	for _, format := range formats {
		if e, ok := match(format, line); ok {
			r.open = &e
			return e, true
		}
	}
	// Android Studio indents the further lines of a message.
	if r.open != nil && strings.HasPrefix(line, "    ") {
		return r.continued(strings.TrimLeft(line, " ")), true
	}
	return entry{}, false
}

func (r *lineReader) continued(text string) entry {
	e := *r.open
	e.text = text
	return e
}

func match(format *regexp.Regexp, line string) (entry, bool) {
	// Matching costs by the byte, and no header is longer.
	const maxHeader = 256
	groups := format.FindStringSubmatch(line[:min(len(line), maxHeader)])
	if groups == nil {
		return entry{}, false
	}
	return entry{
		time: groups[format.SubexpIndex("time")], pid: number(groups[format.SubexpIndex("pid")]),
		tag: groups[format.SubexpIndex("tag")], text: line[len(groups[0]):],
	}, true
}

// number returns zero for what is not one.
func number(text string) int {
	n, err := strconv.Atoi(strings.TrimSpace(text))
	if err != nil {
		return 0
	}
	return n
}
