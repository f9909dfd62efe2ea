package logcat

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const shop = "com.example.bookshop"

// message writes each line as "logcat -v epoch" does.
func message(second, pid int, tag string, lines ...string) string {
	var text strings.Builder
	for _, line := range lines {
		fmt.Fprintf(&text, "%15d.120 %5d %5d E %-8s: %s\n", 1_700_000_000+second, pid, pid, tag, line)
	}
	return text.String()
}

func javaCrash(second, pid int, process string) string {
	return message(second, pid, "AndroidRuntime", "FATAL EXCEPTION: main", fmt.Sprintf("Process: %s, PID: %d", process, pid),
		"java.lang.IllegalStateException: a, b", "\tat a.B.c(B.java:1)")
}

func javaEvent(second, pid int, process string) string {
	return message(second, 500, "am_crash", fmt.Sprintf("[%d,0,%s,952745542,java.lang.IllegalStateException,a, b,B.java,1]", pid, process))
}

func signal(second, pid int, process string) string {
	return message(second, pid, "libc", fmt.Sprintf("Fatal signal 11 (SIGSEGV), code 1 (SEGV_MAPERR), fault addr 0x0 in tid 9 (RenderThread), pid %d (%s)",
		pid, process[max(0, len(process)-kernelNameLength):]))
}

func tombstone(second, pid int, process string) string {
	return message(second, 9000, "DEBUG", "*** *** ***", fmt.Sprintf("pid: %d, tid: 9, name: RenderThread  >>> %s <<<", pid, process),
		"uid: 10100", "signal 11 (SIGSEGV), code 1 (SEGV_MAPERR), fault addr 0x0")
}

func nativeEvent(second int, process string) string {
	return message(second, 500, "am_crash", "[500,0,"+process+",952745542,Native crash,Segmentation fault,unknown,0,0]")
}

func anrEvent(second, pid int, process string) string {
	return message(second, 500, "am_anr", fmt.Sprintf("[0,%d,%s,952745542,Input dispatching timed out (a, b)]", pid, process))
}

func summarise(crashes []Crash) []string {
	var lines []string
	for _, c := range crashes {
		lines = append(lines, fmt.Sprintf("%s %s %d %s", c.Kind, c.Process, c.PID, c.Reason))
	}
	return lines
}

func mustParse(t *testing.T, log string) []Crash {
	t.Helper()
	crashes, err := Parse(iotest.OneByteReader(strings.NewReader(log)))
	require.NoError(t, err)
	return crashes
}

func TestEachCrashIsListedOnce(t *testing.T) {
	const (
		java   = "java " + shop + " 700 java.lang.IllegalStateException: a, b"
		native = "native " + shop + " 700 signal 11 (SIGSEGV)"
		anr    = "anr " + shop + " 700 Input dispatching timed out (a, b)"
	)
	anrReport := message(9, 500, "ActivityManager", "ANR in "+shop+" ("+shop+"/.Main)", "PID: 700", "Reason: Input dispatching timed out (a, b)")
	for name, c := range map[string]struct {
		log  string
		want []string
	}{
		"java":                  {javaCrash(1, 700, shop), []string{java}},
		"java event":            {javaEvent(1, 700, shop), []string{java}},
		"event as declared":     {strings.Replace(javaEvent(1, 700, shop), "700,0", "0,700", 1), []string{java}},
		"event of Android 14":   {strings.Replace(javaEvent(1, 700, shop), ",1]", ",12,0]", 1), []string{java}},
		"java in both buffers":  {javaCrash(1, 700, shop) + javaEvent(1, 700, shop), []string{java}},
		"pid used again":        {javaCrash(1, 700, shop) + javaEvent(500, 700, shop), []string{java, java}},
		"crash loop":            {javaCrash(1, 700, shop) + javaCrash(1, 700, shop), []string{java, java}},
		"tombstone":             {tombstone(1, 700, shop), []string{native}},
		"all of a native crash": {signal(1, 700, shop) + tombstone(2, 700, shop) + nativeEvent(2, shop), []string{native}},
		"no tombstone":          {signal(1, 700, shop) + nativeEvent(2, shop), []string{native}},
		"native event":          {nativeEvent(1, shop), []string{"native " + shop + " 0 Native crash: Segmentation fault"}},
		"anr event":             {anrEvent(1, 700, shop), []string{anr}},
		"anr in both buffers":   {anrEvent(1, 700, shop) + anrReport, []string{anr}},
		"anr, then crash":       {anrEvent(1, 700, shop) + javaCrash(2, 700, shop), []string{anr, java}},
		"system server": {
			message(1, 500, "AndroidRuntime", "*** FATAL EXCEPTION IN SYSTEM PROCESS: main", "java.lang.Error"),
			[]string{"java system_server 500 java.lang.Error"},
		},
		"signal of Android 8.0": {
			message(1, 700, "libc", "Fatal signal 6 (SIGABRT), code -6 in tid 700 (a.shop)"), []string{"native a.shop 700 signal 6 (SIGABRT)"},
		},
		"routine": {
			message(1, 500, "am_proc_died", "[0,700,"+shop+",900,17]") + message(1, 500, "am_kill", "[0,700,"+shop+",0,stop "+shop+"]") +
				message(1, 90, "lowmemorykiller", "Kill '"+shop+"' (700); reason: device is not responding") +
				message(1, 700, "Shop", "FATAL EXCEPTION: main", "ANR in "+shop) + message(1, 700, "AndroidRuntime", "Shutting down VM"),
			nil,
		},
	} {
		assert.Equal(t, c.want, summarise(mustParse(t, c.log)), name)
	}
}

func TestInterleavedCrashesKeepTheirNames(t *testing.T) {
	first, second := strings.SplitAfter(javaCrash(1, 700, "a.one"), "\n"), strings.SplitAfter(javaCrash(1, 701, "a.two"), "\n")
	var log string
	for i := range first {
		log += first[i] + second[i]
	}
	crashes := mustParse(t, log)
	require.Len(t, crashes, 2)
	assert.Equal(t, []any{"a.one", 1, "a.two", 2}, []any{crashes[0].Process, crashes[0].Line, crashes[1].Process, crashes[1].Line})
}

func TestEveryFormatGivesTheSameCrash(t *testing.T) {
	lines := []string{"FATAL EXCEPTION: main", "Process: a.shop, PID: 700", "java.lang.Error: x (1): y"}
	logs := []string{
		"[ 03-25 23:53:27.339   700:  700 E/AndroidRuntime ]\n" + strings.Join(lines, "\n") + "\n\n",
		"2024-03-25 23:53:27.339   700-700   AndroidRuntime   a.shop    E  " + strings.Join(lines, "\n"+strings.Repeat(" ", 60)),
		"2024-03-25 23:53:27.339 700-700/a.shop E/AndroidRuntime: " + strings.Join(lines, "\n    "),
	}
	for _, header := range []string{
		"03-25 23:53:27.339   700   700 E AndroidRuntime: ",
		"03-25 23:53:27.339 10100   700   700 E AndroidRuntime: ",
		"03-25 23:53:27.339 u0_a100   700   700 E AndroidRuntime: ",
		"2024-03-25 23:53:27.339123 +0100   700   700 E AndroidRuntime: ",
		"    52.339   700   700 E AndroidRuntime: ",
		"03-25 23:53:27.339 E/AndroidRuntime(  700): ",
		"03-25 23:53:27.339: E/AndroidRuntime(700): ",
		"E/AndroidRuntime(10100:  700): ",
		"E/AndroidRuntime(  700): ",
	} {
		logs = append(logs, header+strings.Join(lines, "\n"+header)+"\n")
	}
	for _, log := range logs {
		for _, end := range []string{"\n", "\r\n", "\r\r\n", "\r", " \t\n"} {
			got := mustParse(t, strings.ReplaceAll("--------- beginning of crash\n"+log, "\n", end))
			assert.Equal(t, []string{"java a.shop 700 java.lang.Error: x (1): y"}, summarise(got), log)
		}
	}
}

func TestOf(t *testing.T) {
	for log, want := range map[string]bool{
		javaCrash(1, 7, shop):         true,
		javaCrash(1, 7, shop+":sync"): true,
		signal(1, 7, shop):            true,
		javaCrash(1, 7, shop+".beta"): false,
		javaCrash(1, 7, shop+"2"):     false,
		javaCrash(1, 7, "x."+shop):    false,
		signal(1, 7, "shop"):          false,
		signal(1, 7, "org.example.bookshop") + tombstone(1, 7, "org.example.bookshop"):         false,
		message(1, 7, "AndroidRuntime", "FATAL EXCEPTION: main", "PID: 7", "a.Error in "+shop): false,
	} {
		crashes := mustParse(t, log)
		require.Len(t, crashes, 1, log)
		assert.Equal(t, want, crashes[0].Of(shop), log)
	}
}

func TestWhatIsNoLogIsAnError(t *testing.T) {
	for _, log := range []io.Reader{
		strings.NewReader("error: device offline\n"),
		strings.NewReader("--------- beginning of crash\nlogcat: Unexpected EOF!\n"),
		strings.NewReader(javaCrash(1, 7, shop) + strings.Repeat("x", MaxLine+1)),
		io.MultiReader(strings.NewReader(javaCrash(1, 7, shop)), iotest.ErrReader(errors.New("gone"))),
	} {
		_, err := Parse(log)
		assert.ErrorIs(t, err, ErrUnreadable)
	}
	assert.Empty(t, mustParse(t, ""))
	assert.Empty(t, mustParse(t, "--------- beginning of crash\n\n"))
}

func TestACrashPrintsAsOneSafeLine(t *testing.T) {
	assert.Equal(t, `ANR in "a\x1b[2J": "b\nc"`, Crash{Kind: ANR, Process: "a\x1b[2J", Reason: "b\nc"}.String())
	assert.Regexp(t, `^2023-11-1\d \d\d:\d\d:20$`, Crash{Time: "1700000000.120"}.ReadableTime())
	for _, asItIs := range []string{"52.339", "03-25 23:53:27.339", "2024-03-25 23:53:27.339"} {
		assert.Equal(t, asItIs, Crash{Time: asItIs}.ReadableTime())
	}
}

func FuzzParse(f *testing.F) {
	f.Add(javaCrash(1, 7, shop) + javaEvent(1, 7, shop) + anrEvent(2, 8, shop))
	f.Add(signal(1, 7, shop) + tombstone(1, 7, shop) + nativeEvent(1, shop))
	f.Add("[ 03-25 23:53:27.339   700:  700 E/ActivityManager ]\nANR in a\nPID: 1\nReason: r\n")
	f.Add("> FATAL EXCEPTION: main\n> Process: a, PID: 1\n> a.Error\n")
	f.Add(`{"logcatMessages": [{"header": {"tag": "am_anr"}, "message": "[0,1,a,0,b]"}]}`)
	f.Fuzz(func(t *testing.T, log string) {
		crashes, err := Parse(strings.NewReader(log))
		if err != nil {
			require.ErrorIs(t, err, ErrUnreadable)
		}
		previous := 0
		for _, c := range crashes {
			require.GreaterOrEqual(t, c.Line, max(previous, 1), "one line of JSON can hold several")
			require.Contains(t, []Kind{Java, Native, ANR}, c.Kind)
			require.NotContains(t, c.ReadableTime()+c.String(), "\n")
			previous = c.Line
		}
	})
}

func BenchmarkParse(b *testing.B) {
	for _, count := range []int{10, 100, 1000} {
		var log strings.Builder
		for i := range count {
			log.WriteString(javaCrash(i, 700+i, shop) + javaEvent(i, 700+i, shop))
		}
		b.Run(fmt.Sprint(count, "crashes"), func(b *testing.B) {
			b.ReportAllocs()
			b.SetBytes(int64(log.Len()))
			for b.Loop() {
				if crashes, err := Parse(strings.NewReader(log.String())); err != nil || len(crashes) != count {
					b.Fatal(len(crashes), err)
				}
			}
		})
	}
}
