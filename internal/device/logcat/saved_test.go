package logcat

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	savedJava   = "java org.example.shop 4100 java.lang.IllegalStateException: no basket"
	savedNative = "native org.example.shop 4100 signal 11 (SIGSEGV)"
)

func sample(t *testing.T, name string) string {
	text, err := os.ReadFile("testdata/" + name)
	require.NoError(t, err)
	return string(text)
}

func eachLine(text string, change func(number int, line string) string) (changed string) {
	for i, line := range strings.Split(strings.TrimSuffix(text, "\n"), "\n") {
		changed += change(i, line) + "\n"
	}
	return changed
}

func TestACrashIsFoundBehindAnyPrefix(t *testing.T) {
	pasted := sample(t, "pasted.txt")
	under := func(header string) string {
		return eachLine(pasted, func(_ int, line string) string { return header + line })
	}
	anr := "anr a.shop 700 Input dispatching timed out (a, b)"
	logs := map[string]string{
		strings.ReplaceAll(pasted, " ", "\u00a0"): savedJava,
		pasted: savedJava, sample(t, "studio-compact.txt"): savedJava, sample(t, "tombstone.txt"): savedNative,
		under("01-05 10:00:00.100  4100  4100 E AndroidRuntime: "):                savedJava,
		under("E/AndroidRuntime( 4100): "):                                        savedJava,
		under("E/AndroidRuntime: "):                                               savedJava,
		under("E( 4100: 4100) "):                                                  savedJava,
		under("2025-01-05 10:00:00.200  4100-4100  org.example.shop  E  "):        savedJava,
		"[ 01-05 10:00:00.100  4100: 4100 E/AndroidRuntime ]\n" + pasted + "\n\n": savedJava,
		signal(1, 4100, "org.example.shop") + tombstone(1, 4100, "org.example.shop") + nativeEvent(1, "org.example.shop"): savedNative,
		anrEvent(1, 700, "a.shop"): anr,
		"ANR in a.shop (a.shop/.Main)\nPID: 700\nReason: Input dispatching timed out (a, b)\n": anr,
	}
	for _, form := range []string{
		"%.0s%s", "%.0s> %s", "%.0s    %s", "%.0s\t%s", "%s:%s", "logs/run.txt:%s:%s", "2025-01-05T10:00:00.%s4567Z %s", "%.0s[debug] [Logcat] %s",
		"%.0semulator-1  | %s", "%.0s\x1b[31m%s\x1b[0m", "%.0s12:00:01 INFO com.example.Reader: %s", `%.0s{"at":"x","log":%q,"stream":"stdout"}`,
	} {
		for log, want := range logs {
			log = eachLine(log, func(i int, line string) string { return fmt.Sprintf(form, fmt.Sprint(i+9), line) })
			log = strings.ReplaceAll(log, `\u00a0`, "\u00a0") // JSON leaves it as it is.
			assert.Equal(t, []string{want}, summarise(mustParse(t, log)), log)
		}
	}
}

func TestAndroidStudiosExport(t *testing.T) {
	export := sample(t, "studio.logcat")
	assert.Equal(t, []string{savedJava}, summarise(mustParse(t, export)))
	assert.Empty(t, mustParse(t, strings.Replace(export, tagJava, "Shop", 1)))
	_, err := Parse(strings.NewReader(export[:200]))
	assert.ErrorIs(t, err, ErrUnreadable)
}

func TestFilteredLogs(t *testing.T) {
	log := javaCrash(1, 700, shop) + javaCrash(5, 701, shop)
	for word, want := range map[string][]string{
		shop:    {"java " + shop + " 700 ", "java " + shop + " 701 "},
		"FATAL": {"java  700 ", "java  701 "},
	} {
		lines := slices.DeleteFunc(strings.SplitAfter(log, "\n"), func(line string) bool { return !strings.Contains(line, word) })
		assert.Equal(t, want, summarise(mustParse(t, strings.Join(lines, ""))))
	}
}

func TestTalkOfACrashIsNone(t *testing.T) {
	quoted := message(1, 700, "Shop", strings.Split(sample(t, "pasted.txt")+javaCrash(1, 700, shop), "\n")...)
	assert.Empty(t, mustParse(t, quoted))
	assert.Empty(t, mustParse(t, eachLine(quoted, func(_ int, line string) string { return "job | " + line })))
	assert.Empty(t, mustParse(t, quoted+"We looked for FATAL EXCEPTION: main and found none,\nnor an ANR in a.shop\n"))
}

func TestABugReportListsEachCrashOnce(t *testing.T) {
	var log, events string
	for i := range 40 {
		log, events = log+javaCrash(i, 700+i, shop), events+javaEvent(i, 700+i, shop)
	}
	dying := signal(50, 4100, "org.example.shop")
	file := sample(t, "tombstone.txt") + dying
	report := "== dumpstate: 2025-01-05 10:01:00\n------ SYSTEM LOG (logcat) ------\n" + log + dying + tombstone(50, 4100, "org.example.shop") +
		"------ EVENT LOG (logcat -b events) ------\n" + events + nativeEvent(50, "org.example.shop") + "------ TOMBSTONE (tombstone_00) ------\n" + file
	assert.Len(t, mustParse(t, report), 41)

	crashes, err := ParseBugReport(fstest.MapFS{
		"bugreport-phone.txt": {Data: []byte(report)}, "FS/data/tombstones/tombstone_00": {Data: []byte(file)},
		"FS/data/tombstones/tombstone_00.pb": {Data: []byte{8, 1}},
		"FS/data/tombstones/tombstone_01":    {Data: []byte(strings.ReplaceAll(sample(t, "tombstone.txt"), "4100", "3000"))},
	})
	require.NoError(t, err)
	assert.Equal(t, []string{savedNative, strings.Replace(savedNative, "4100", "3000", 1)}, summarise(crashes)[40:])
}
