package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/cartproof/cartproof/uitree"
)

const (
	uiTestDump = `<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>
<hierarchy rotation="0"><node class="a.Frame" package="a.b" bounds="[0,0][9,9]">
<node text="Café &amp; tea" class="a.Button" package="a.b" clickable="true" bounds="[1,2][3,4]"/></node></hierarchy>
`
	uiTestLog = `03-25 23:53:27.339   700   700 E AndroidRuntime: FATAL EXCEPTION: main
03-25 23:53:27.339   700   700 E AndroidRuntime: Process: a.b:sync, PID: 700
03-25 23:53:27.339   700   700 E AndroidRuntime: java.lang.Error: café
03-25 23:54:00.000   500   520 I am_anr  : [0,701,c.d,1,Input dispatching timed out]
`
)

func uiTestFile(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "saved file.txt")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

// uiTestSavings returns text as it is, and as Notepad and PowerShell save it.
func uiTestSavings(t *testing.T, text string) []string {
	windows := strings.ReplaceAll(text, "\n", "\r\n")
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
	require.NoError(t, err)
	return []string{uiTestFile(t, text), uiTestFile(t, "\uFEFF"+windows), uiTestFile(t, wide)}
}

func TestUIReadsADumpHoweverItWasSaved(t *testing.T) {
	for _, path := range uiTestSavings(t, uiTestDump) {
		assert.Equal(t, "[0] button \"Café & tea\"\n", mustSucceed(t, "ui", "--file", path))
	}
	piped := cartproofCommand(t, "ui", "--file", "-", "--json")
	piped.Stdin = strings.NewReader(uiTestDump)
	var screen struct{ Elements, Nodes []map[string]any }
	require.NoError(t, json.Unmarshal([]byte(runToEnd(t, piped).stdout), &screen))
	require.Len(t, screen.Elements, 1)
	require.Len(t, screen.Nodes, 2)
	assert.Subset(t, screen.Nodes[1], map[string]any{
		"text": "Café & tea", "class": "a.Button", "package": "a.b", "clickable": true, "bounds": []any{1.0, 2.0, 3.0, 4.0},
	})
}

func TestUINumbersTheStoreAsAnAgentSeesIt(t *testing.T) {
	dump := `<hierarchy><node package="com.cartproof.store" resource-id="com.cartproof.store:id/root" content-desc="idle rev=1" bounds="[0,0][9,9]">
		<node text="Cart" bounds="[0,0][9,9]"/></node></hierarchy>`
	assert.Equal(t, "[0] \"Cart\"\n", mustSucceed(t, "ui", "--file", uiTestFile(t, dump)))
}

func TestUIRefusesWhatIsNoScreen(t *testing.T) {
	for text, want := range map[string]string{
		"ERROR: could not get idle state.\n":  "could not get idle state",
		"":                                    "is empty",
		uiTestDump[:150]:                      "cut short",
		strings.Repeat(" ", uitree.MaxSize+1): "over 16 MB",
	} {
		mustRefuse(t, cartproofCommand(t, "ui", "--file", uiTestFile(t, text)), "saved file.txt", want)
	}
	mustRefuse(t, cartproofCommand(t, "ui", "--file", "absent.xml"), "absent.xml", "no such file")
}

func TestCrashesReadsALogHoweverItWasSaved(t *testing.T) {
	for _, path := range uiTestSavings(t, uiTestLog) {
		assert.JSONEq(t, `{"kind": "java", "process": "a.b:sync", "pid": 700, "time": "03-25 23:53:27.339", "reason": "java.lang.Error: café", "line": 1}`,
			mustSucceed(t, "crashes", "--file", path, "--package", "a.b", "--json"))
	}
	path := uiTestFile(t, uiTestLog)
	assert.Equal(t, `03-25 23:53:27.339  Java crash in "a.b:sync": "java.lang.Error: café"
03-25 23:54:00.000  ANR in "c.d": "Input dispatching timed out"
`, mustSucceed(t, "crashes", "--file", path))
	assert.Empty(t, mustSucceed(t, "crashes", "--file", path, "--package", "a", "--json"))
	mustRefuse(t, cartproofCommand(t, "crashes", "--file", uiTestFile(t, uiTestDump)), "not logcat's output")
}
