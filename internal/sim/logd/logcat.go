package logd

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cartproof/cartproof/internal/sim/shell"
)

// priorities are in rising order; S silences.
const priorities = "VDIWEFS"

const stampLayout = "01-02 15:04:05.000"

// query is what logcat was asked for.
type query struct {
	buffers     []Buffer
	dump, clear bool
	format      string
	epoch       bool
	since       time.Time
	last, pid   int
	// least is the lowest priority shown, by tag and for "*".
	least map[string]int
}

// Logcat is the logcat command.
func (l *Log) Logcat(p *shell.Process) int {
	q, err := parseQuery(p.Args[1:])
	if err != nil {
		return p.Failf("%v", err)
	}
	if q.clear {
		l.clear(q.buffers)
		return 0
	}
	var begun [bufferCount]bool
	for after := uint64(0); ; q.last = 0 {
		entries, latest, grown := l.read(q.buffers, after, q.wants)
		if q.last > 0 {
			entries = entries[max(0, len(entries)-q.last):]
		}
		var out []byte
		for _, entry := range entries {
			if !begun[entry.Buffer] && len(q.buffers) > 1 {
				out = fmt.Appendf(out, "--------- beginning of %s\n", entry.Buffer)
			}
			begun[entry.Buffer] = true
			out = q.render(out, entry)
		}
		if len(out) > 0 {
			if _, err := p.Stdout.Write(out); err != nil {
				return p.Check("write", err)
			}
		}
		if after = latest; q.dump {
			return 0
		}
		select {
		case <-grown:
		case <-p.Ctx.Done():
			return shell.ExitHangUp
		}
	}
}

func parseQuery(args []string) (*query, error) {
	q := &query{format: "threadtime", least: map[string]int{}}
	for ; len(args) > 0; args = args[1:] {
		arg := args[0]
		var err error
		switch option, value, joined := strings.Cut(arg, "="); option {
		case "-d":
			q.dump = true
		case "-c", "--clear":
			q.clear = true
		case "-s":
			q.least["*"] = strings.IndexByte(priorities, 'S')
		case "-b", "--buffer", "-v", "--format", "-t", "-T", "--pid":
			if !joined {
				if args = args[1:]; len(args) == 0 {
					return nil, fmt.Errorf("option '%s' needs an argument", arg)
				}
				value = args[0]
			}
			err = q.set(option, value)
		default:
			err = q.filter(arg)
		}
		if err != nil {
			return nil, err
		}
	}
	if q.buffers == nil {
		q.buffers = []Buffer{Main, System, Crash}
	}
	slices.Sort(q.buffers)
	q.buffers = slices.Compact(q.buffers)
	return q, nil
}

func (q *query) set(option, value string) error {
	var err error
	switch option {
	case "-t", "-T":
		q.dump = q.dump || option == "-t"
		return q.start(value)
	case "--pid":
		if q.pid, err = strconv.Atoi(value); err != nil {
			return fmt.Errorf("pid '%s' out of range", value)
		}
		return nil
	}
	for word := range strings.SplitSeq(value, ",") {
		switch {
		case option == "-b" || option == "--buffer":
			before := len(q.buffers)
			for buffer := range bufferCount {
				if word == buffer.String() || word == "all" {
					q.buffers = append(q.buffers, buffer)
				}
			}
			if len(q.buffers) == before {
				return fmt.Errorf("unknown buffer '%s'", word)
			}
		case word == "epoch":
			q.epoch = true
		case slices.Contains([]string{"threadtime", "time", "brief", "tag", "raw"}, word):
			q.format = word
		default:
			return fmt.Errorf("invalid parameter to -v: %s", word)
		}
	}
	return nil
}

// start reads a count of entries, seconds since 1970 with a fraction, or a stamp.
func (q *query) start(value string) error {
	if count, err := strconv.Atoi(value); err == nil {
		q.last = max(count, 1)
	} else if since, err := time.ParseDuration(value + "s"); err == nil {
		q.since = time.Unix(0, 0).Add(since)
	} else if since, err := time.Parse(stampLayout, value); err == nil {
		q.since = since.AddDate(time.Now().UTC().Year(), 0, 0)
	} else {
		return fmt.Errorf("-T '%s' not in time format", value)
	}
	return nil
}

func (q *query) filter(specs string) error {
	if strings.HasPrefix(specs, "-") {
		return fmt.Errorf("unknown option '%s'", specs)
	}
	for spec := range strings.FieldsFuncSeq(specs, func(r rune) bool { return r == ' ' || r == ',' }) {
		tag, letter, _ := strings.Cut(spec, ":")
		if q.least[tag] = strings.Index(priorities, strings.ToUpper(letter)); q.least[tag] < 0 || len(letter) > 1 {
			return fmt.Errorf("invalid filter expression '%s'", spec)
		}
	}
	return nil
}

func (q *query) wants(entry *Entry) bool {
	least, named := q.least[entry.Tag]
	if !named {
		least = q.least["*"]
	}
	return strings.IndexByte(priorities, entry.Priority) >= least &&
		!entry.time.Before(q.since) && (q.pid == 0 || q.pid == entry.PID)
}

func (q *query) render(out []byte, entry Entry) []byte {
	stamp := entry.time.UTC().Format(stampLayout)
	if q.epoch {
		stamp = fmt.Sprintf("%19d.%03d", entry.time.Unix(), entry.time.Nanosecond()/1e6)
	}
	var prefix string
	switch q.format {
	case "threadtime":
		prefix = fmt.Sprintf("%s %5d %5[2]d %c %-8s: ", stamp, entry.PID, entry.Priority, entry.Tag)
	case "time":
		prefix = fmt.Sprintf("%s %c/%-8s(%5d): ", stamp, entry.Priority, entry.Tag, entry.PID)
	case "brief":
		prefix = fmt.Sprintf("%c/%-8s(%5d): ", entry.Priority, entry.Tag, entry.PID)
	case "tag":
		prefix = fmt.Sprintf("%c/%-8s: ", entry.Priority, entry.Tag)
	}
	for line := range strings.SplitSeq(entry.Message, "\n") {
		out = append(append(append(out, prefix...), line...), '\n')
	}
	return out
}
