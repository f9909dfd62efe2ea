package driver

import (
	"context"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/adb"
	"github.com/cartproof/cartproof/internal/sim/adbd"
	"github.com/cartproof/cartproof/internal/sim/failures"
	"github.com/cartproof/cartproof/internal/testkit/drivertest"
	"github.com/cartproof/cartproof/uitree"
)

// awkwardTexts are those that a shell, or "input" itself, likes to change.
func awkwardTexts() []string {
	var everyKey strings.Builder
	for c := ' '; c <= '~'; c++ {
		everyKey.WriteRune(c)
	}
	return []string{
		"#general", "~/shared/notes", "it's", "a;b", "100%s", "%s%s", "%%s", "% s", "%", "a$a", "$(id)", "`id`", `a\`, `"a b"`,
		"  two  spaces ", "*", "-d", "--help", "a && id", "<a>", "{a,b}", "!!", everyKey.String(),
		strings.Repeat("x", maxPiece-1) + "%s" + strings.Repeat("y z", maxPiece),
	}
}

// spy notes the scripts that pass through it.
type spy struct {
	adb.Runner
	scripts []string
}

func (s *spy) Run(ctx context.Context, script string) (adb.Output, error) {
	s.scripts = append(s.scripts, script)
	return s.Runner.Run(ctx, script)
}

func TestADumpAndAnEditTakeOneRoundTripEach(t *testing.T) {
	b := newBench(t, "")
	b.read(drivertest.FieldID)
	before := b.Device.Stats()
	b.read(drivertest.FieldID)
	_, err := b.Type(t.Context(), Typing{Text: strings.Repeat("a%s ", 100), Existing: "old", Clear: true, Enter: true})
	require.NoError(t, err)
	before.RoundTrips += 2
	assert.Equal(t, before, b.Device.Stats())
}

func TestAnAbandonedDumpIsNeverReadLater(t *testing.T) {
	b := newBench(t, "")
	sh := &spy{Runner: b.Shell}
	stock := NewStock(sh)
	b.Transport().CutNext(adbd.Cut{Match: "uiautomator dump", Before: true})
	_, err := stock.Tree(t.Context())
	require.ErrorIs(t, err, adb.ErrTruncated)

	// The abandoned dump writes its file after all, as the next one is failing.
	abandoned := regexp.MustCompile(`\S+\.xml`).FindString(sh.scripts[0])
	b.Run(t, "uiautomator dump "+abandoned)
	b.Inject(failures.DumpNullRoot, 1)
	_, err = stock.Tree(t.Context())
	assert.ErrorIs(t, err, uitree.ErrNoTree)
	assert.NotContains(t, sh.scripts[1], "cat "+abandoned)
	assert.NotContains(t, b.Run(t, "ls /data/local/tmp"), ".xml")
}

func TestACutDumpIsAnError(t *testing.T) {
	b := newBench(t, "")
	b.Transport().CutNext(adbd.Cut{Match: "uiautomator dump", After: 700})
	_, err := b.Tree(t.Context())
	assert.ErrorIs(t, err, adb.ErrTruncated)
	assert.Equal(t, drivertest.Hint, b.read(drivertest.FieldID))
}

func TestAFailedDumpNamesItsCause(t *testing.T) {
	b := newBench(t, "")
	for kind, want := range map[failures.Kind]string{
		failures.DumpNotIdle: "never came to rest", failures.DumpNullRoot: "no window is active",
		failures.DumpTaken: "another tool", failures.DumpUnwritten: "wrote none",
	} {
		b.Inject(kind, 1)
		_, err := b.Tree(t.Context())
		assert.ErrorContains(t, err, want)
	}
}

func TestInputThatComplainsHasFailed(t *testing.T) {
	for _, reply := range []drivertest.Reply{
		{Stderr: "java.lang.SecurityException: Injecting to another application requires INJECT_EVENTS permission\n"},
		{Stdout: "\nException occurred while executing 'text':\njava.lang.NullPointerException: Attempt to get length of null array\n"},
		{Stderr: "Error: Invalid arguments for command: tap\n"},
		{Stderr: "cmd: Can't find service: input\n", ExitCode: 20},
	} {
		_, err := NewStock(&reply).Tap(t.Context(), 1, 1)
		assert.ErrorIs(t, err, adb.ErrOutcomeUnknown, reply)
	}
	noise := drivertest.Reply{Stderr: "WARNING: linker: unused DT entry\njava.io.FileNotFoundException: theme_compatibility.xml\n"}
	_, err := NewStock(&noise).Tap(t.Context(), 1, 1)
	assert.NoError(t, err)
}
