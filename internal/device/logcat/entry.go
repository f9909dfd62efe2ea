package logcat

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// entry is one line of a message.
type entry struct {
	// time is as the log prints it. It, pid and tag are empty in formats that have none.
	time      string
	pid       int
	tag, text string
	// doubtful is true if it may be a sentence about a crash, and no line of a log.
	doubtful bool
}

// The parts of logcat's formats, with the modifiers year, zone, usec, nsec,
// epoch, monotonic and uid.
const (
	timePart = `(?P<time>(?:\d{4}-)?\d\d-\d\d \d\d:\d\d:\d\d\.\d+(?: [+-]\d{4})?|\d+\.\d+)`
	uidPart  = `(?:\w+: *)?`
	pidPart  = `(?P<pid>\d+)`
	level    = `[VDIWEFA]`
)

// layout says where the further lines of a message are.
type layout int

const (
	repeated layout = iota // each has the header
	indented               // Android Studio indents them
	below                  // they follow the header, up to a blank line
)

// format is one kind of header. anywhere is nil if it is too plain to be told from a prefix.
type format struct {
	atStart, anywhere *regexp.Regexp
	layout            layout
}

func newFormat(header string, further layout) format {
	return format{regexp.MustCompile(`^ *` + header), regexp.MustCompile(header), further}
}

var (
	threadtime = newFormat(timePart+` +(?:\w+:? +|\w+:)??`+pidPart+` +\d+ `+level+` (?P<tag>.*?) *:(?: |$)`, repeated)
	// formats are threadtime; tag; time and brief; long; and Android Studio's old, standard and compact views.
	formats = []format{
		threadtime,
		{regexp.MustCompile(`^ *` + level + `/(?P<tag>[^:(]*?) *:(?: |$)`), nil, indented},
		newFormat(`(?:`+timePart+`:? )?\b`+level+`/(?P<tag>[^/]*?) *\( *`+uidPart+pidPart+`\):(?: |$)`, repeated),
		newFormat(`\[ +`+timePart+` +`+uidPart+pidPart+`: *\w+ `+level+`/(?P<tag>.*?) *\]$`, below),
		newFormat(timePart+` +`+pidPart+`-\d+/\S+ `+level+`/(?P<tag>.*?):(?: |$)`, indented),
		newFormat(timePart+` +`+pidPart+`-\d+ +(?P<tag>\S+) +\S+ +`+level+`  `, indented),
		// A single column with a dot in it may be the package, with the tag hidden.
		newFormat(timePart+` +(?:`+pidPart+`-\d+ +)?(?:(?P<tag>[A-Za-z][^\s.]*) +)?(?:\S+\.\S+ +)?`+level+`  `, indented),
	}
	colour = regexp.MustCompile(`\x1b\[[\d;]*[mK]`)
)

// header is a format's match in a line.
type header struct {
	entry
	layout layout
	// start is the length of what a tool put before it.
	start int
}

// findHeader returns the first header in a line, since a message may quote another.
func findHeader(line string, prefixed bool) (first header, found bool) {
	for _, f := range formats {
		if h, ok := match(f.atStart, f.layout, line); ok {
			return h, true
		}
	}
	for _, f := range formats {
		if !prefixed || f.anywhere == nil {
			continue
		}
		if h, ok := match(f.anywhere, f.layout, line); ok && (!found || h.start < first.start) {
			first, found = h, true
		}
	}
	return first, found
}

func match(pattern *regexp.Regexp, further layout, line string) (header, bool) {
	// Matching costs by the byte, and no prefix and header are longer.
	const maxHeader = 512
	at := pattern.FindStringSubmatchIndex(line[:min(len(line), maxHeader)])
	if at == nil {
		return header{}, false
	}
	group := func(name string) string {
		if i := 2 * pattern.SubexpIndex(name); i > 0 && at[i] >= 0 {
			return line[at[i]:at[i+1]]
		}
		return ""
	}
	e := entry{time: group("time"), pid: number(group("pid")), tag: group("tag"), text: line[at[1]:]}
	return header{e, further, at[0] + indent(line[at[0]:])}, true
}

func indent(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }

// lineReader turns the lines of a saved log into entries.
type lineReader struct {
	// open is the message that a line without a header of its own may continue.
	open *header
	// headed is true once a header has been seen.
	headed bool
	// guessed is the tag of the last message that was known by its text, and column is where that began.
	guessed string
	column  int
}

// read returns an entry without a tag for a line that says nothing of a crash.
func (r *lineReader) read(line string) entry {
	if strings.Contains(line, "\x1b") {
		line = strings.TrimRight(colour.ReplaceAllString(line, ""), " ")
	}
	if text, ok := r.continuation(line); ok {
		e := r.open.entry
		if e.text = text; e.tag == "" || r.open.start > 0 {
			return r.guess(e) // The prefix's length can change from line to line.
		}
		return e
	}
	// Most lines of a bug report are no log's, and searching them all would take minutes.
	h, ok := findHeader(line, !r.headed || mentionsCrash(line) || (r.open != nil && r.open.start > 0))
	if !ok {
		r.open = nil
		return r.guess(entry{text: line})
	}
	if r.open, r.headed = &h, true; h.tag == "" {
		return r.guess(h.entry)
	}
	r.guessed = ""
	return h.entry
}

// continuation returns the text of a line that goes on with the open message.
func (r *lineReader) continuation(line string) (string, bool) {
	if r.open == nil || r.open.layout == repeated {
		return "", false
	}
	if r.open.layout == below {
		_, isHeader := findHeader(line, r.open.start > 0)
		return line, len(line) > r.open.start && !isHeader
	}
	text := line[min(len(line), r.open.start+1):]
	return strings.TrimLeft(text, " "), indent(text) >= 3
}

func mentionsCrash(line string) bool {
	clues := []string{"FATAL EXC", "Fatal signal", ">>> ", "ANR in ", "PID: ", tagJava, tagTombstone, tagManager, tagCrashEvent, tagANREvent}
	return slices.ContainsFunc(clues, func(clue string) bool { return strings.Contains(line, clue) })
}

var (
	// openings find the first line of each kind of report after any prefix. The group is the message.
	openings = []struct {
		tag     string
		pattern *regexp.Regexp
	}{
		{tagJava, regexp.MustCompile(`((?:\*\*\* )?FATAL EXCEPTION(?: IN SYSTEM PROCESS)?: .*|Process: \S+, PID: \d+)`)},
		{tagLibc, regexp.MustCompile(`(Fatal signal \d+ \(SIG.*)`)},
		{tagTombstone, regexp.MustCompile(`(pid: \d+, .* >>> .* <<<)`)},
		{tagManager, regexp.MustCompile(`(ANR in [\w.:]+(?: \(\S+\))?)(?:$|")`)},
		{tagCrashEvent, regexp.MustCompile(`am_crash\b.*?(\[\d+,\d+,.*)`)},
		{tagANREvent, regexp.MustCompile(`am_anr\b.*?(\[\d+,\d+,.*)`)},
	}
	// furtherLine finds the other lines that a report is read from.
	furtherLine = regexp.MustCompile(`PID: \d+$|\bat \S+\(.*|Reason: .*|Abort message: .*|signal \d+ \(.*|\b[a-z]\w*(?:\.[\w$]+)+(?:Exception|Error)(?:: .*|$)`)
)

// guess finds the message in a line whose header is unknown or missing, and the tag that Android logs it under.
func (r *lineReader) guess(e entry) entry {
	if mentionsCrash(e.text) {
		for _, opening := range openings {
			if at := opening.pattern.FindStringSubmatchIndex(e.text); at != nil && (e.tag == "" || e.tag == opening.tag) {
				// Text before the message that does not name the tag may be a sentence about a crash.
				e.doubtful = e.tag == "" && strings.ContainsFunc(e.text[:at[2]], unicode.IsLetter) && !strings.Contains(e.text[:at[2]], opening.tag)
				r.guessed, r.column = opening.tag, at[2]
				e.tag, e.text = opening.tag, e.text[at[2]:at[3]]
				return e
			}
		}
	}
	if r.guessed == "" || (e.tag != "" && e.tag != r.guessed) {
		return e
	}
	e.tag = r.guessed
	if text := furtherLine.FindString(e.text); text != "" {
		e.text = text
	} else {
		e.text = strings.TrimSpace(e.text[min(len(e.text), r.column):])
	}
	return e
}

// number returns zero for what is not one.
func number(text string) int {
	n, err := strconv.Atoi(strings.TrimSpace(text))
	if err != nil {
		return 0
	}
	return n
}
