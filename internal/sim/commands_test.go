package sim_test

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"html"
	"image/color"
	"image/png"
	"io"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/adb"
	"github.com/cartproof/cartproof/android"
	"github.com/cartproof/cartproof/backend/wire"
	"github.com/cartproof/cartproof/internal/sim/apk"
)

const launcher = "com.android.launcher3/"

func TestFactsAboutThePhone(t *testing.T) {
	f := boot(t)
	for script, want := range map[string]string{
		"getprop ro.build.version.sdk; getprop sys.boot_completed; getprop no.such other": "35\n1\nother\n",
		"getprop | grep ro.debuggable":                                        "[ro.debuggable]: [0]\n",
		"input keyevent 224 && wm dismiss-keyguard && cmd statusbar collapse": "",
		"wm size; cmd window density":                                         "Physical size: 720x1600\nPhysical density: 320\n",
		"pm list packages -3":                                                 "package:" + wire.Package + "\npackage:" + notesPackage + "\n",
		"pm list packages -s -f sett":                                         "package:/system/priv-app/Settings/Settings.apk=com.android.settings\n",
		"dumpsys package " + notesPackage + " | grep -o 'versionName.*'":      "versionName=0.7\n",
		"cmd package resolve-activity --brief -a android.intent.action.MAIN -c android.intent.category.HOME | tail -n 1":      launcher + ".Launcher\n",
		"settings put secure k 'a b'; settings list secure; settings delete secure k; settings --help; settings get secure k": "k=a b\nDeleted 1 rows\nUnknown command: --help\nnull\n",
	} {
		assert.Equal(t, want, f.run(script), script)
	}
}

func TestUnknownCommandsAndOptionsAreRejected(t *testing.T) {
	f := boot(t)
	for _, script := range []string{
		"sqlite3 x", "cmd wifi status", "am stop x", "am start --sideways x", "am start -n", "am start --es k", "am start -n nonsense",
		"am force-stop", "pm clear", "pm clear x", "pm path x", "pm clear -f x", "pm list features", "pm install", "pm install -Z f",
		"pm uninstall com.android.settings", "input press 1 1", "input tap 1", "input tap a b", "input tap NaN 1", "input swipe 1 2 3 4 slow",
		"input keyevent", "input keyevent --hard 3", "input text", "uiautomator", "uiautomator dump --all", "screencap -j", "screencap -d 9",
		"logcat -d -b none", "logcat -d -v shiny", "logcat -Z", "logcat -d -T soon", "logcat -d tag:Q", "settings get local k", "settings put global k",
		"wm size 1x1", "wm rotate", "cmd statusbar expand-settings", "monkey 500", "monkey -p x 1", "getprop -x", "sh -Z", "kill -WHAT 1", "app_process", "date 0101",
	} {
		r := f.try(script)
		assert.NotZero(t, r.code, script)
		assert.Less(t, r.code, 256, script)
	}
	assert.Equal(t, result{err: "Can't find service: nothing\n"}, f.try("dumpsys nothing"))
}

func TestAnAppsLifeFromLaunchToForceStop(t *testing.T) {
	f := boot(t)
	assert.Regexp(t, `^Starting: Intent \{ cmp=com.example.notes/.Main \(has extras\) \}
Status: ok
LaunchState: COLD
Activity: com.example.notes/.Main
TotalTime: \d+
WaitTime: \d+
Complete
$`, f.run(startNotes+" --es k 'v w'"))
	pid := f.run("pidof " + notesPackage)
	assert.Contains(t, f.run(startNotes), "Warning: Activity not started, intent has been delivered")

	f.run("am kill " + notesPackage + "; input keyevent KEYCODE_HOME")
	f.tap("Notes")
	f.awaitFocus(notesPackage)
	assert.Equal(t, pid, f.run("pidof "+notesPackage))
	f.notes.system().Finish()
	assert.Contains(t, f.run(startNotes), "LaunchState: HOT")

	f.run("am force-stop " + notesPackage)
	assert.Equal(t, "resume map[k:v w]; resume map[]; pause; resume map[]; pause; resume map[]; kill", f.notes.seen())
	assert.Equal(t, result{code: 1}, f.try("pidof "+notesPackage))
	assert.Contains(t, f.run(dump), `package="com.android.launcher3"`)
	assert.Contains(t, f.run(crashLog), "am_kill : [0,"+strings.TrimSpace(pid)+","+notesPackage)
	assert.NotContains(t, f.run(crashLog), "am_crash")
}

func TestAFailedLaunchExitsZero(t *testing.T) {
	f := boot(t)
	const starting, missing = "Starting: Intent { cmp=x/.Y }\n", "Error type 3\nError: Activity class {x/x.Y} does not exist.\n"
	assert.Equal(t, result{out: starting, err: missing}, f.try("am start -n x/.Y"))
	assert.Equal(t, result{out: starting + missing}, f.try("am start -W -n x/.Y"))
	assert.Contains(t, f.run("am start -W -n "+notesPackage+"/.Other"), "Error type 3")
	assert.Contains(t, f.run("am start -W -a android.intent.action.VIEW -d x:y"), "unable to resolve Intent")
}

func TestTouchesAndKeys(t *testing.T) {
	f := boot(t)
	f.run(startNotes)
	f.run(`input tap 10 20; input tap 10 1590; input tap -5 500; input tap 10.5 100; input touchscreen swipe 1 900 2 30 50
		input motionevent DOWN 5 500; input motionevent CANCEL 5 500; input keyevent 4 VOLUME_UP KEYCODE_ENTER --; input keyevent --longpress DEL`)
	f.awaitEvents("key 67")
	assert.Equal(t, "resume map[]; down 10.5,100 0s; up 10.5,100 0s; down 1,900 0s; up 2,30 50ms; down 5,500 0s; cancel 5,500 0s; "+
		"key 4; key 66; key 0; key 67", f.notes.seen(), "the bars and the volume keys are the system's")
	f.run("input swipe 360 1590 360 1200")
	f.awaitFocus(launcher)
}

func TestTyping(t *testing.T) {
	var printable []byte
	for char := byte(' '); char <= '~'; char++ {
		printable = append(printable, char)
	}
	f := boot(t)
	for script, want := range map[string]string{
		adb.Quote("input", "text", string(printable)): string(printable),
		"input text a%sb100%s":                        "a b100 ",
		"input text a$a":                              "a",
		"input text ~/notes; input text two words":    "//notestwo",
		"input text a;b; input text #general":         "a",
		"input keycombination SHIFT_LEFT A":           "A",
	} {
		f.run(startNotes + " -S")
		f.try(script)
		f.run("input text END")
		f.await(dump, `END" resource-id`)
		typed := regexp.MustCompile(`text="([^"]*)END"`).FindStringSubmatch(f.run(dump))[1]
		assert.Equal(t, want, html.UnescapeString(typed), script)
	}
	r := f.try("input text aשלום")
	assert.Equal(t, 255, r.code)
	assert.Contains(t, r.err, "Attempt to get length of null array")
	assert.Contains(t, f.run(dump), `END" resource-id`, "nothing was typed")
}

func TestDumpToATerminal(t *testing.T) {
	f := boot(t)
	conn, err := f.device.Open(t.Context(), "exec:uiautomator dump --compressed /dev/tty")
	require.NoError(t, err)
	defer conn.Close()
	out, err := io.ReadAll(conn)
	require.NoError(t, err)
	assert.Regexp(t, `^<\?xml .*</hierarchy>UI hierchary dumped to: /dev/tty\n$`, string(out))
	assert.Equal(t, "UI hierchary dumped to: /dev/tty\n", f.run("uiautomator dump /dev/tty"), "with no terminal, it writes nothing")
}

func TestScreencap(t *testing.T) {
	f := boot(t)
	f.run(startNotes)
	shot := f.run("screencap -p")
	picture, err := png.Decode(strings.NewReader(shot))
	require.NoError(t, err)
	assert.Equal(t, "(0,0)-(720,1600)", picture.Bounds().String())
	assert.Equal(t, color.RGBA{1, 2, 3, 255}, picture.At(20, 100))
	assert.Equal(t, color.RGBA{0, 0, 0, 255}, picture.At(0, 0))
	assert.True(t, shot == f.run("screencap /sdcard/s.png; cat /sdcard/s.png"), "the same screen gives the same file")
	assert.Equal(t, fmt.Sprintln(16+720*1600*4), f.run("screencap | wc -c"))
}

func TestInstallClearAndUninstall(t *testing.T) {
	f := boot(t)
	f.run(startStore)
	require.NoError(t, f.device.Install(t.Context(), android.APK()))
	assert.Equal(t, fmt.Sprintf("%x\n", sha256.Sum256(android.APK())), f.run("p=$(pm path "+wire.Package+"); sha256sum -b ${p#package:}"))
	assert.Equal(t, "store.db\nstore.db-shm\nstore.db-wal\n", f.run(inStore+"ls databases"), "the data outlives an update")
	assert.Equal(t, "Success\n", f.run(startStore+" >/dev/null; pm clear "+wire.Package+"; "+inStore+"ls"))

	f.run(startStore)
	require.NoError(t, f.device.Uninstall(t.Context(), wire.Package))
	assert.Contains(t, f.run(startStore), "Error type 3")
	assert.NotContains(t, f.run(dump), wire.Label)
	require.NoError(t, f.device.Push(t.Context(), bytes.NewReader(android.APK()), "/sdcard/a.apk", 0o644))
	assert.Contains(t, f.try("head -c 9 /sdcard/a.apk | pm install -S 10").out, "INSTALL_FAILED_INVALID_APK")
	assert.Equal(t, "Success\n", f.run(fmt.Sprintf("cmd package install -S %d </sdcard/a.apk; %sls", len(android.APK()), inStore)))

	assert.ErrorContains(t, f.device.Install(t.Context(), []byte("text")), "INSTALL_PARSE_FAILED_NOT_APK")
	assert.ErrorContains(t, f.device.Install(t.Context(), apk.Stub("com.example.other")), "runs only the apps that it came with")
}

func TestSettingsCanDoWhatAnAgentMustNot(t *testing.T) {
	f := boot(t)
	f.run(startStore + "; am start -a android.settings.SETTINGS")
	f.tap("Airplane mode")
	f.await("settings get global airplane_mode_on", "1")
	f.tap(wire.Label)
	f.tap("Clear storage")
	f.await(inStore+"ls databases 2>&1", "No such file")
	f.run("input keyevent BACK BACK")
	f.awaitFocus(launcher)
}

func TestLogcat(t *testing.T) {
	f := boot(t)
	f.run(startNotes)
	log := f.notes.system().Log
	log('D', "Notes", "one\ntwo")
	log('W', "Other", "three")
	pid := strings.TrimSpace(f.run("pidof " + notesPackage))
	assert.Regexp(t, `^--------- beginning of main\n\d\d-\d\d [\d:]{8}\.\d{3} +`+pid+` +\d+ D Notes   : one\n`, f.run("logcat -d"))
	assert.Regexp(t, `^ {9}\d{10}\.\d{3} .* W Other   : three\n$`, f.run("logcat -b main -v epoch -t 1"))
	for options, want := range map[string]string{
		"-v raw -s Notes": "one\ntwo\n", "-v tag '*:W'": "W/Other   : three\n", "-v brief Notes:S --pid=" + pid: "W/Other   ( " + pid + "): three\n",
		"--pid 1": "", "-v raw -T 1.5": "one\ntwo\nthree\n", "-T 9000000000.0": "",
	} {
		assert.Equal(t, want, f.run("logcat -d -b main "+options), options)
	}
	assert.Empty(t, f.run("logcat -c; logcat -d"))

	conn, err := f.device.Open(t.Context(), "exec:logcat -b main -v raw")
	require.NoError(t, err)
	defer conn.Close()
	for i := range 200 {
		log('I', "Notes", fmt.Sprint(i%10))
		line := make([]byte, 2)
		_, err = io.ReadFull(conn, line)
		require.NoError(t, err)
		require.Equal(t, fmt.Sprintln(i%10), string(line))
	}
	assert.Equal(t, "128\n", f.run("logcat -d -b main | wc -l"), "a buffer is a ring")
}

// A panic in one command would take down every phone of the process.
func TestNoCommandPanicsOnMuddledArguments(t *testing.T) {
	words := strings.Split(`|-|--|-c|-n|-d|-f|-e|-s|-w|-t|-T|-b|-v|-p|-S|-a|-l|-r|-5|+0|0|1|-1|3-|9999999999999999999|1k|%|[|(|!|=|.|..|/|f|f/|`+
		`bs=1|skip=9|count=0|of=f|if=f|seek=2|u+x|--user|start|install|list|packages|tap|swipe|text|keyevent|keycombination|`+
		`motionevent|dump|put|get|global|package|activity|resolve-activity|--es|é|`+notesPackage, "|")
	f := boot(t, userdebug)
	random := rand.New(rand.NewPCG(1, 2))
	for _, program := range strings.Fields(f.run("ls /system/bin")) {
		if program == "screencap" { // slow, and its arguments are tested by name
			continue
		}
		script := "cd /sdcard; echo 'a b' > f\n"
		for range 40 {
			args := []string{"timeout", "0.001", program}
			for range random.IntN(5) {
				args = append(args, words[random.IntN(len(words))])
			}
			script += adb.Quote(args...) + " >/dev/null 2>&1\n"
		}
		assert.Equal(t, "alive\n", f.run(script+"echo alive"), program)
	}
}

func TestAFolderIsNotCopiedIntoItself(t *testing.T) {
	f := boot(t, userdebug)
	f.run("mkdir -p /sdcard/a/b")
	assert.NotZero(t, f.try("cp -r /sdcard/a /sdcard/a/b").code)
	assert.Empty(t, f.run("ls /sdcard/a/b"))
}
