package logcat

import (
	"cmp"
	"regexp"
	"strings"
)

// source is who tells of a crash. Each tells of it at most once.
type source int

const (
	fromProcess   source = iota // "FATAL EXCEPTION", "Fatal signal"
	fromTombstone               // ">>> name <<<"
	fromEvents                  // am_crash, am_anr
	fromManager                 // "ANR in"
)

// reportID tells one message from all others, in any reading of the log.
type reportID struct {
	source source
	time   string
	// writer is the process that logged it.
	writer int
	text   string
}

// report is what one message says.
type report struct {
	Crash
	id reportID
	// section is the part of a bug report that it is in.
	section int
	// doubtful is true until a further line shows that it is no sentence about a crash.
	doubtful bool
	// within is the report whose free text, such as an exception's message, it may be a part of.
	within *report
	// textTime is when its free text was logged, and lastLine where its latest line is.
	textTime string
	lastLine int
}

// The tags that crashes are logged under.
const (
	tagJava       = "AndroidRuntime"
	tagLibc       = "libc"
	tagTombstone  = "DEBUG"
	tagManager    = "ActivityManager"
	tagCrashEvent = "am_crash"
	tagANREvent   = "am_anr"
)

var (
	processLine   = regexp.MustCompile(`^(?:Process: (\S+), )?PID: (\d+)$`)
	signalLine    = regexp.MustCompile(`^Fatal signal (\d+ \(\w+\))(?:.*, pid (\d+) \((.*)\)|.*(?:tid|thread) (\d+) \((.*)\))?`)
	tombstoneLine = regexp.MustCompile(`^pid: (\d+),.* >>> (.*) <<<`)
	tombstoneWhy  = regexp.MustCompile(`^signal (\d+ \(.*?\))`)
	exceptionLine = regexp.MustCompile(`^[a-z]\w*(\.[\w$]+)+(: |$)`)
	anrLine       = regexp.MustCompile(`^ANR in (\S+)`)
)

// startReport returns nil for a line that starts none.
func startReport(e entry) *report {
	switch e.tag {
	case tagJava:
		if strings.HasPrefix(e.text, "FATAL EXCEPTION") {
			return newReport(fromProcess, Crash{Kind: Java, PID: e.pid})
		}
		if strings.HasPrefix(e.text, "*** FATAL EXCEPTION IN SYSTEM PROCESS") {
			return newReport(fromProcess, Crash{Kind: Java, PID: e.pid, Process: "system_server"})
		}
	case tagLibc:
		return signalReport(e)
	case tagTombstone:
		if m := tombstoneLine.FindStringSubmatch(e.text); m != nil {
			return newReport(fromTombstone, Crash{Kind: Native, PID: number(m[1]), Process: m[2]})
		}
	case tagManager:
		if m := anrLine.FindStringSubmatch(e.text); m != nil {
			return newReport(fromManager, Crash{Kind: ANR, Process: m[1]})
		}
	case tagCrashEvent, tagANREvent:
		return eventReport(e)
	}
	return nil
}

func newReport(from source, c Crash) *report { return &report{Crash: c, id: reportID{source: from}} }

func signalReport(e entry) *report {
	m := signalLine.FindStringSubmatch(e.text)
	if m == nil {
		return nil
	}
	c := Crash{Kind: Native, PID: cmp.Or(number(m[2]), e.pid), Process: m[3], Reason: "signal " + m[1]}
	// Before Android 8.1 only the thread is named, and the main one is the process.
	if m[4] != "" && number(m[4]) == e.pid {
		c.Process = m[5]
	}
	c.nameIsCut = len(c.Process) == kernelNameLength
	return newReport(fromProcess, c)
}

// eventReport reads am_anr's [user,pid,process,flags,reason] and am_crash's
// [pid,user,process,flags,exception,message,file,line]. Texts may hold commas,
// and go on in further lines.
func eventReport(e entry) *report {
	list, isList := strings.CutPrefix(e.text, "[")
	fields := strings.SplitN(strings.TrimSuffix(list, "]"), ",", 5)
	if !isList || len(fields) < 5 {
		return nil
	}
	// Android declares am_crash as user, pid and writes the reverse. No user's
	// number comes near an app's pid.
	c := Crash{Kind: ANR, PID: max(number(fields[0]), number(fields[1])), Process: fields[2], Reason: fields[4]}
	if c.PID == 0 {
		return nil
	}
	if e.tag == tagCrashEvent {
		exception, rest, _ := strings.Cut(c.Reason, ",")
		c.Kind, c.Reason = Java, exception+": "+eventTail.ReplaceAllString(rest, "")
		if exception == "Native crash" {
			// The pid here is system_server's.
			c.Kind, c.PID = Native, 0
		}
	}
	return newReport(fromEvents, c)
}

// eventTail is the file and line that end am_crash, and a flag since Android 14.
var eventTail = regexp.MustCompile(`,[^,]*?[^,\d][^,]*,-?\d+(,[01])?$`)

// extend takes a further line by the same author, and reports whether it belonged.
func (r *report) extend(text string) bool {
	switch m := processLine.FindStringSubmatch(text); {
	case r.id.source == fromTombstone:
		why := tombstoneWhy.FindStringSubmatch(text)
		if why != nil {
			r.Reason = "signal " + why[1]
		}
		return why != nil
	case m != nil && r.Kind == Java && r.Process != "" && r.Process != m[1] && m[1] != "":
		return false
	case m != nil:
		r.PID = number(m[2])
		r.Process = cmp.Or(m[1], r.Process)
		return true
	case r.Kind == ANR:
		reason, found := strings.CutPrefix(text, "Reason: ")
		if found {
			r.Reason = reason
		}
		return found
	case strings.HasPrefix(text, "FATAL EXCEPTION"), strings.HasPrefix(strings.TrimSpace(text), "at "), text == "":
		return false
	case r.doubtful && !exceptionLine.MatchString(text):
		return false
	default:
		r.Reason = text
		return true
	}
}
