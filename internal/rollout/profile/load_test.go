package profile_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/cartproof/cartproof/internal/rollout/profile"
)

const clean = `backend:
  url: http://127.0.0.1:8480
app:
  package: com.example.shop
  activity: .Main
  names: [Shop]
  reverse_port: 8080
  extras:
    token: "{token}"
database:
  name: shop.db
  identity_hash: 0123456789abcdef0123456789abcdef
  mirrors:
    cart:
      query: SELECT sku, n FROM cart
    orders:
      query: SELECT id FROM orders
      compare: subset
  outbox: SELECT id, pending FROM outbox
marker:
  resource_id: root
  pattern: '(?P<state>\w+) (?P<inputs>\d+)'
settle:
  deadline: 15s
`

func edited(t *testing.T, pairs ...string) string {
	t.Helper()
	text := strings.NewReplacer(pairs...).Replace(clean)
	require.NotEqual(t, clean, text)
	return text
}

func parse(t *testing.T, text string) *profile.Profile {
	t.Helper()
	p, err := profile.Parse([]byte(text))
	require.NoError(t, err)
	return p
}

func TestDefaults(t *testing.T) {
	p := parse(t, clean)
	assert.Equal(t, "com.example.shop", p.EnvID)
	assert.Equal(t, profile.ResetClear, p.App.Reset)
	assert.Equal(t, []string{"orders"}, p.Database.Subsets())
	assert.Equal(t, profile.Settle{Deadline: 15 * time.Second, Grace: 5 * time.Second, Quiet: time.Second}, p.Settle)
	assert.True(t, p.CountsInputs())
	assert.Equal(t, time.Minute, parse(t, edited(t, "deadline: 15s", "grace: 20s")).Settle.Deadline)
}

func TestAProfileAsPeopleSaveItLoadsAsTheCleanOne(t *testing.T) {
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	require.NoError(t, err)
	for name, text := range map[string]string{
		"a byte order mark": "\ufeff" + clean,
		"UTF-16":            wide,
		"CRLF":              edited(t, "\n", "\r\n"),
		"a Latin-1 comment": "# caf\xe9\n" + clean,
		"no-break spaces":   edited(t, "  ", "\u00a0\u00a0", "SELECT ", "SELECT\u00a0"),
		"document marks":    "---\n" + clean + "---\n",
		"capitals":          edited(t, "subset", "Subset", "abcdef", "ABCDEF"),
		"quoted numbers":    edited(t, "8080", `"8080"`, "15s", "15 s"),
		"one name":          edited(t, "[Shop]", "Shop"),
		"a bare query":      edited(t, "cart:\n      query:", "cart:"),
		"a block":           edited(t, "query: SELECT id", "query: |\n        SELECT id"),
		"a merge":           edited(t, "    cart:\n", "    cart: &cart\n", "    orders:\n", "    orders:\n      <<: *cart\n"),
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, parse(t, clean), parse(t, text)) })
	}
}

func TestValuesStayAsTyped(t *testing.T) {
	const digits = "00123456789012345678901234567e10"
	p := parse(t, edited(t, "0123456789abcdef0123456789abcdef", digits, "  extras:\n", "  extras:\n    country: no\n    pin: 0012\n    v: 1.10\n"))
	assert.Equal(t, digits, p.Database.IdentityHash)
	assert.Equal(t, map[string]string{"token": "{token}", "country": "no", "pin": "0012", "v": "1.10"}, p.App.Extras)
}

func TestASlipNamesItsLineAndCause(t *testing.T) {
	database := clean[strings.Index(clean, "database:"):strings.Index(clean, "marker:")]
	for _, c := range [][3]string{
		{"database:", "databse:", `line 10: unknown key "databse"`},
		{"compare:", "kompare:", `line 18: unknown key "kompare"; the keys in database.mirrors.orders are query, compare`},
		{"  outbox:", "outbox:", `line 19: unknown key "outbox"`},
		{"  outbox:", "    outbox:", "line 19: database.mirrors.outbox is a key of database"},
		{"    orders:", "    cart:", `line 16: the key "cart" is already on line 14`},
		{"settle:", "database: none\nsettle:", `line 23: the key "database" is already on line 10`},
		{database, "", "database is missing; to reward on the backend's word alone"},
		{database, "database:\n", "line 10: database is empty"},
		{database, "database: {}\n", "line 10: database is empty"},
		{database, "database: false\n", "line 10: database must be keys"},
		{"marker:", "---\nmarker:", "line 20: a second document"},
		{" SELECT id, pending FROM outbox", "", "line 19: database.outbox is empty"},
		{"SELECT id, pending FROM outbox", "outbox", "line 19: database.outbox must be a query"},
		{"0123456789abcdef0123456789abcdef", `""`, "line 12: database.identity_hash is empty"},
		{"0123456789abcdef0123456789abcdef", "0123", "line 12: database.identity_hash must be 32"},
		{"subset", "partial", "line 18: database.mirrors.orders.compare must be equal or subset"},
		{"compare: subset", "on_demand: yes", "line 18: database.mirrors.orders.on_demand needs"},
		{"      query: SELECT id FROM orders\n", "", "line 16: database.mirrors.orders.query is missing"},
		{"\n      query: SELECT sku, n FROM cart", " {query: SELECT sku, n FROM cart}", "line 14: inside { }, the comma"},
		{"FROM cart", "FROM cart WHERE a = 'x\u00a0y'", "line 15: there is a no-break space"},
		{"FROM cart", "FROM caf\xe9", "line 15: database.mirrors.cart.query has a character that is not UTF-8"},
		{database, "database:\n  name: a\n  mirrors:\n    a: {query: SELECT 1, compare: subset, on_demand: true}\n", "line 12: database.mirrors are all on_demand"},
		{`"{token}"`, "{token}", "line 9: app.extras.token must be one value; put it in quotes"},
		{`"{token}"`, "“{token}”", "line 9: app.extras.token starts with a curly quote"},
		{"{token}", "{tokn}", "line 9: app.extras.token has {tokn}"},
		{"{token}", "${token}", "line 9: app.extras.token has ${token}"},
		{"http://127", "127", "line 2: backend.url must be an http or https URL"},
		{"8480", "8480\n  key_env: $KEY", "line 3: backend.key_env must be the name"},
		{"  activity: .Main\n", "", "line 3: app.activity is missing"},
		{".Main", "Main", "line 5: app.activity must be a class name"},
		{"[Shop]", "Shop, Store", "line 6: app.names is a list"},
		{"8080", "80800", "line 7: app.reverse_port must be a TCP port"},
		{"8080", "8080\n  apk: nowhere.apk", "line 8: app.apk cannot be read"},
		{"15s", "15", `line 24: settle.deadline is "15", but must be from 1ms to 1h, with its unit`},
		{"15s", "15s\n  grace: 6s", "line 25: settle.grace must be at most a third"},
		{"15s", "15s\n  quiet: 6s", "line 25: settle.quiet must be at most settle.grace"},
		{"<inputs>", "<input>", `line 22: marker.pattern has the unknown group "input"`},
		{"<inputs>", "<revision>", "line 22: marker.pattern has a revision group"},
		{`\d+)`, `\d+`, "line 22: marker.pattern is no regular expression"},
		{"'", `"`, "line 22: found unknown escape character; put a value with backslashes in single quotes"},
		{"  name: shop", "\tname: shop", "line 11: found character that cannot start any token; indent with spaces"},
		{"      compare", "     compare", "line 18: did not find expected key"},
		{"backend:", "```yaml\nbackend:", "line 1: found character that cannot start any token; remove the Markdown fence"},
		{clean, "# nothing\n", "it is empty"},
	} {
		_, err := profile.Parse([]byte(edited(t, c[0], c[1])))
		assert.ErrorContains(t, err, c[2])
	}
}

func TestLimits(t *testing.T) {
	merges, copies := "&m0 {a: b}", "    a: &long "+strings.Repeat("x", 100_000)+"\n"
	for i := 1; i < 40; i++ {
		merges += fmt.Sprintf(", &m%d {<<: [*m%d, *m%[2]d]}", i, i-1)
		copies += fmt.Sprintf("    a%d: *long\n", i)
	}
	for _, text := range []string{
		clean + "#" + strings.Repeat("x", 1<<20),
		edited(t, "  extras:\n", "  extras:\n    <<: ["+merges+"]\n"),
		edited(t, "  extras:\n", "  extras:\n"+copies),
		edited(t, "  extras:\n", "  extras: &self\n    <<: *self\n"),
	} {
		_, err := profile.Parse([]byte(text))
		assert.ErrorContains(t, err, "limit")
	}
	_, err := profile.Parse([]byte("app: " + strings.Repeat("[", 100_000)))
	assert.ErrorContains(t, err, "depth")
}

func TestAnAPKIsFoundBesideItsProfile(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{"shop.apk": "", "shop.yaml": edited(t, "8080", "8080\n  apk: shop.apk")} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	p, err := profile.Load(filepath.Join(dir, "shop.yaml"))
	require.NoError(t, err)
	assert.Equal(t, filepath.Join(dir, "shop.apk"), p.App.APK)
}

func TestAPrintedProfileLoadsAsTheSame(t *testing.T) {
	alone := parse(t, clean[:strings.Index(clean, "database:")]+"database: none\n")
	assert.Nil(t, alone.Database)
	for _, p := range []*profile.Profile{profile.Default(), parse(t, clean), alone} {
		var text bytes.Buffer
		require.NoError(t, p.Print(&text))
		assert.Equal(t, p, parse(t, text.String()))
	}
}

func TestTheVersionFollowsWhatMovesVerdicts(t *testing.T) {
	version := parse(t, clean).Version()
	assert.Equal(t, version, parse(t, edited(t, "8480", "9000")).Version())
	for old, changed := range map[string]string{"subset": "equal", "15s": "18s", "<inputs>": "<run>", "FROM cart": "FROM basket"} {
		assert.NotEqual(t, version, parse(t, edited(t, old, changed)).Version(), changed)
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(clean))
	f.Fuzz(func(t *testing.T, text []byte) {
		if p, err := profile.Parse(text); err != nil {
			assert.Regexp(t, `^(line \d+: |it is )`, err.Error())
		} else if p.Database == nil {
			assert.Contains(t, strings.ToLower(string(text)), profile.None)
		}
	})
}
