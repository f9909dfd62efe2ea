//go:build interop

package driver

import (
	"cmp"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/cartproof/cartproof/internal/testkit/adbtest"
	"github.com/cartproof/cartproof/internal/testkit/drivertest"
	"github.com/cartproof/cartproof/uitree"
)

func TestInteropTypingSurvivesMksh(t *testing.T) {
	device := adbtest.StartHostDevice(t)
	device.AddCommand(t, "input", `echo "$#"; print -r -- "$2"`)
	sh := device.Through(t, adbtest.StartServer(t)).Shell()

	// The shell is this machine's own, so no piece could do harm if it did escape.
	piece := rapid.SampledFrom([]string{"%", "s", "%s", " ", "'", `"`, `\`, "$x", "$(echo a)", "`echo a`", "*", "?", "~", "#", ";", "&", "|", "{a,b}", "(", "!", "-", "=", "x"})
	texts := []string{"#general", "~/shared/notes", "it's", "a;b", "100%s", "a$a"}
	for seed := range 300 {
		texts = append(texts, strings.Join(rapid.SliceOfN(piece, 1, 80).Example(seed), ""))
	}
	for _, text := range texts {
		var k keystrokes
		k.text(text)
		out, err := sh.Run(t.Context(), strings.Join(k.commands, " && "))
		require.NoError(t, err, text)
		var typed string
		lines := strings.Split(string(out.Stdout), "\n")
		for i := 0; i+1 < len(lines); i += 2 {
			require.Equal(t, "2", lines[i], "input text takes one word: %q", text)
			require.NotContains(t, lines[i+1], " ", "older wrappers split the word again")
			typed += strings.ReplaceAll(lines[i+1], "%s", " ")
		}
		require.Equal(t, text, typed)
		require.Equal(t, len(text), k.events)
	}
}

func TestInteropDumpScriptUnderMksh(t *testing.T) {
	device := adbtest.StartHostDevice(t)
	require.NoError(t, os.MkdirAll(device.Path("/data/local/tmp"), 0o755))
	stock := NewStock(device.Through(t, adbtest.StartServer(t)).Shell())
	writes := func(text string) string {
		return `echo '<hierarchy><node text="` + text + `"/></hierarchy>' >"$2"; echo "UI hierchary dumped to: $2"`
	}
	for _, c := range []struct{ tool, want string }{
		{writes("first"), "first"},
		{`echo 'ERROR: null root node returned by UiTestAutomationBridge.' >&2`, ""},
		{writes("unread") + "; kill -9 $$", ""},
		{`echo "UI hierchary dumped to: $2"`, ""},
		{"echo java.io.FileNotFoundException; " + writes("second"), "second"},
	} {
		device.AddCommand(t, "uiautomator", c.tool)
		tree, err := stock.Tree(t.Context())
		if c.want == "" {
			require.ErrorIs(t, err, uitree.ErrNoTree, c.tool)
			continue
		}
		require.NoError(t, err)
		assert.Equal(t, c.want, tree.Roots[0].Text)
	}
	left, err := os.ReadDir(device.Path("/data/local/tmp"))
	require.NoError(t, err)
	assert.Empty(t, left)
}

// realClient makes our calls with the Python package, against a port instead of
// a device, and prints its jar and the command with which it starts that.
const realClient = `
import importlib.resources, socket, sys, types
import uiautomator2
from uiautomator2 import core

class Adb:
    def create_connection(self, network, port):
        assert port == int(sys.argv[2])
        return socket.create_connection(("127.0.0.1", int(sys.argv[1])))
    def shell(self, command, stream):
        print(command)
        return types.SimpleNamespace(conn=types.SimpleNamespace(recv=lambda size: b""))

print(importlib.resources.files("uiautomator2") / "assets" / "u2.jar")
core.launch_uiautomator(Adb(), core.DEFAULT_SERVER_PORT)
d = uiautomator2.Device.__new__(uiautomator2.Device)
d._dev, d._device_server_port, d._debug = Adb(), core.DEFAULT_SERVER_PORT, False
d.dump_hierarchy(compressed=False, max_depth=1001, root_in_active=True)
d.long_click(10, 20, duration=0)
d.long_click(30, 40, duration=1.6)
d.swipe(1, 2, 3, 4, steps=25)
d.press(4)
d.set_clipboard("\u05e9\U0001f600", label="cartproof")
assert d.clipboard == "\u05e9\U0001f600"
`

func TestInteropCallsAreThoseOfThePythonClient(t *testing.T) {
	const text = "ש😀"
	answer := func(method string, w http.ResponseWriter) {
		value := map[string]string{"dumpWindowHierarchy": `"<hierarchy><node/></hierarchy>"`, "setClipboard": "null", "getClipboard": `"` + text + `"`}[method]
		says(result(cmp.Or(value, "true")))(method, w)
	}
	theirs, ours := startFake(t, answer), startFake(t, answer)

	port := fmt.Sprint(theirs.Listener.Addr().(*net.TCPAddr).Port)
	python := exec.CommandContext(t.Context(), cmp.Or(os.Getenv("CARTPROOF_PYTHON"), "python3"), "-c", realClient, port, fmt.Sprint(serverPort))
	python.Stderr = t.Output()
	out, err := python.Output()
	require.NoError(t, err, "CARTPROOF_PYTHON must have the package uiautomator2")
	jar, command, _ := strings.Cut(strings.TrimSpace(string(out)), "\n")
	assert.Equal(t, strings.Replace(command, "/data/local/tmp/u2.jar", deviceJar, 1)+" 2>&1", serverCommand)

	u, ctx := ours.driver(t, &drivertest.Reply{}), t.Context()
	works := func(_ any, err error) { require.NoError(t, err) }
	works(u.Tree(ctx))
	works(u.Tap(ctx, 10, 20))
	works(u.LongPress(ctx, 30, 40))
	works(u.Swipe(ctx, 1, 2, 3, 4))
	works(u.Key(ctx, Back))
	works(u.Type(ctx, Typing{Text: text}))
	// For a call without arguments, that client sends an empty object.
	want := strings.ReplaceAll(strings.Join(theirs.calls(), ","), `"params": {}`, `"params": []`)
	assert.JSONEq(t, "["+want+"]", "["+strings.Join(ours.calls(), ",")+"]")

	b := newBench(t, jar)
	b.replaceText(text)
	assert.Equal(t, text, b.read(drivertest.FieldID), "the package's own jar starts")
}
