package tasks_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/tasks"
	"github.com/cartproof/cartproof/backend/verify"
	"github.com/cartproof/cartproof/hybrid"
)

// load reads text as a file of tasks.
func load(t testing.TB, text string) (own []tasks.Task, err error) {
	path := filepath.Join(t.TempDir(), "mine.jsonl")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	library, err := tasks.NewLibrary(tasks.Options{File: path})
	if err != nil {
		return nil, err
	}
	order, err := library.Order(api.Selection{})
	require.NoError(t, err)
	for i := range order.Total {
		task, err := order.At(i)
		require.NoError(t, err)
		byID, err := library.Get(task.ID)
		require.NoError(t, err)
		require.Equal(t, task, byID)
		own = append(own, task)
	}
	return own, nil
}

func mustLoad(t *testing.T, text string) []tasks.Task {
	own, err := load(t, text)
	require.NoError(t, err)
	return own
}

func mustBeSolvable(t *testing.T, task tasks.Task) {
	c, _ := catalog.Load(task.Spec.Setup.Catalog)
	steps, err := tasks.Route(task)
	require.NoError(t, err)
	result := verify.Judge(task, play(shop.Start(c, task.Spec.Setup), steps))
	require.Equal(t, hybrid.Pass, result.Status, "%s\n%s", task.Instruction, result.Summary())
}

func example(t testing.TB) string {
	text, err := os.ReadFile("testdata/own.jsonl")
	require.NoError(t, err)
	return string(text)
}

func TestTheManualsExampleIsSolvable(t *testing.T) {
	manual, err := os.ReadFile("../../docs/tasks.md")
	require.NoError(t, err)
	assert.Contains(t, string(manual), example(t))
	own := mustLoad(t, example(t))
	require.Len(t, own, 6)
	for _, task := range own {
		mustBeSolvable(t, task)
	}
	assert.Equal(t, "1200 W", own[0].Spec.Solution.Answer.String())
	assert.Equal(t, []string{"sold-out", tasks.FileSplit, tasks.Eval}, []string{own[3].ID, own[3].Split, own[5].Split})
}

func TestAFileMayBeSavedAndTypedInManyWays(t *testing.T) {
	clean := example(t)
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	require.NoError(t, err)
	for name, text := range map[string]string{
		"byte order mark": "\ufeff" + clean, "UTF-16": wide, "no last newline": strings.TrimSpace(clean),
		"blank lines and CRLF": strings.ReplaceAll(clean, "\n", " \r\n\r\n"),
		"case and spaces": strings.NewReplacer("VU-CHECKOUT", "vu-checkout", "Ulmora Juno", " ulmora  JUNO", "navy", "Navy", "express", "Express",
			`"product": "CP-727018"`, `"product": "Pelvane Nova 950 Cordless Kettle"`, "power", "Power").Replace(clean),
	} {
		assert.Equal(t, mustLoad(t, clean), mustLoad(t, text), name)
	}
}

func TestGeneratedTasksReadBack(t *testing.T) {
	var editable, listing strings.Builder
	generated := sample(t)[:260]
	for _, task := range generated {
		require.NoError(t, json.NewEncoder(&editable).Encode(task.Definition()))
	}
	for i, task := range mustLoad(t, editable.String()) {
		require.Equal(t, generated[i].Spec, task.Spec)
	}
	for _, task := range generated[:13] {
		require.NoError(t, json.NewEncoder(&listing).Encode(task.Summary()))
	}
	assert.Equal(t, generated[:13], mustLoad(t, listing.String()))
}

// expand writes out the short forms of the tables below.
func expand(line string) string {
	return strings.NewReplacer("NOVA", `"product":"Pelvane Nova 950 Cordless Kettle"`, "JUNO", `"product":"Ulmora Juno 910 Cordless Kettle"`,
		"KETTLES", `"query":"cordless kettle"`, "HELD", `"setup":{"cart":[{"sku":"CP-727018","quantity":2}]}`).Replace(line)
}

func TestTasksThatTheGeneratorNeverMakes(t *testing.T) {
	for _, line := range []string{
		`{"tier":"t4","items":[{NOVA,"quantity":9}]}`,
		`{"tier":"t4","max_turns":30,"items":[{NOVA},{JUNO,"variant":"white"},{JUNO,"variant":"navy"}],"wishlist":["CP-339599"]}`,
		`{"tier":"t2","items":[{KETTLES,"best":"reviews","min_rating":4.2}]}`,
		`{"tier":"t5","items":[{KETTLES}]}`,
		`{"tier":"t6","items":[{NOVA}],"promo":"nosuch","impossible":true}`,
		`{"tier":"t6","items":[{NOVA},{JUNO}],"budget":60,"impossible":true}`,
		`{"family":"VU-FILTER-ADD","items":[{KETTLES,"max_price":2}],"impossible":true}`,
		`{"family":"VU-QTY-ADJUST","items":[{NOVA,"quantity":3}],"impossible":true}`,
		`{"family":"VU-CHEAPEST-QTY","items":[{"query":"guitar","quantity":2}],"open_page":true,"setup":{"catalog":"ood"}}`,
	} {
		mustBeSolvable(t, mustLoad(t, expand(line))[0])
	}
}

func TestRejectionsNameTheLineAndTheField(t *testing.T) {
	for line, want := range map[string]string{
		`{`:                        "each task must be one JSON object",
		`[{}]`:                     "each task must be one JSON object",
		`{} {}`:                    "more follows the task",
		`{'a':1}`:                  "invalid character",
		`{}`:                       "family: give either it or tier",
		`{"family":"t1"}`:          `family: there is no family "t1"`,
		`{"tier":"t1","itens":[]}`: "itens: there is no such field",
		`{"tier":"t4","items":[{NOVA,"quantity":"2"}]}`: "items.quantity: found string, but it must be a whole number",
		`{"tier":"t4"}`: "items: t4 takes 1 to 4, not 0",
		`{"tier":"t3","items":[{NOVA}],"ask":"price"}`:                                                                         "items: t3 takes exactly 2",
		`{"tier":"t1","items":[{NOVA}]}`:                                                                                       "ask: t1 needs it",
		`{"tier":"t1","items":[{NOVA}],"ask":"colour"}`:                                                                        `ask: kettles have no "colour"`,
		`{"tier":"t4","items":[{NOVA}],"confirm":true}`:                                                                        "confirm: t4 does not take it",
		`{"tier":"t4","items":[{NOVA,"quantity":11}]}`:                                                                         "items[0].quantity: 11 is not from 1 to 10",
		`{"tier":"t4","items":[{"product":"Nova 950"}]}`:                                                                       `items[0].product: "Nova 950" is not a whole title`,
		`{"tier":"t4","items":[{"product":"qzx"}]}`:                                                                            "items[0].product: nothing in the catalog is like",
		`{"tier":"t4","items":[{"product":"kéttle"}]}`:                                                                         "items[0].product: must be short, and in ASCII",
		`{"tier":"t4","items":[{"product":"Pelvane Nova 950 Cordless Ketle"}]}`:                                                "impossible: the store has no Pelvane Nova 950 Cordless Ketle; the nearest is Pelvane Nova 950 Cordless Kettle",
		`{"tier":"t4","items":[{JUNO,"variant":"red"}]}`:                                                                       "impossible: Ulmora Juno 910 Cordless Kettle does not come in red",
		`{"tier":"t4","items":[{JUNO,"variant":"navy/M"}]}`:                                                                    "items[0].variant: ",
		`{"tier":"t4","items":[{NOVA}],"impossible":true}`:                                                                     "impossible: the task can be done",
		`{"tier":"t4","items":[{JUNO},{JUNO,"variant":"navy"}]}`:                                                               "items[1]: one product could count for both",
		`{"tier":"t4","items":[{NOVA}],HELD}`:                                                                                  "setup.cart: it holds",
		`{"tier":"t4","items":[{NOVA}],"remove":["CP-339599"]}`:                                                                "remove: ",
		`{"tier":"t4","items":[{NOVA}],"wishlist":["Nova"]}`:                                                                   "wishlist: no product has the title",
		`{"tier":"t4","items":[{NOVA}],"max_turns":4}`:                                                                         "max_turns: the task takes at least 3 turns and needs 2 to spare",
		`{"tier":"t4","items":[{NOVA}],"setup":{"stock":{"out":["Nova"]}}}`:                                                    "setup.stock: the catalog has no SKU",
		`{"tier":"t4","items":[{NOVA}],"setup":{"look":{"theme":"x"}}}`:                                                        "setup.look.theme: ",
		`{"tier":"t4","items":[{NOVA}],"setup":{"catalog":"x"}}`:                                                               "setup.catalog: ",
		`{"tier":"t4","items":[{NOVA}],"split":"eval"}`:                                                                        "split: ",
		`{"tier":"t4","items":[{NOVA}],"task_id":"../x"}`:                                                                      "task_id: ",
		`{"tier":"t4","items":[{NOVA}],"task_id":"t4-eval-0000"}`:                                                              "task_id: t4-eval-0000 is a generated task, and this line differs",
		`{"task_id":"t4-test-0000"}`:                                                                                           "task_id: unknown task",
		`{"task_id":"t1-eval-0000"}`:                                                                                           "task_id: an earlier line is t1-eval-0000 too",
		`{"tier":"t4","items":[{NOVA,"quantity":2}],"instruction":"Add the Pelvane Nova 950 Cordless Kettle."}`:                `instruction: it must say "2"`,
		`{"tier":"t1","items":[{NOVA}],"ask":"power","instruction":"Is the Pelvane Nova 950 Cordless Kettle's power 1200 W?"}`: "items: the instruction holds the answer",
		`{"tier":"t1","items":[{NOVA}],"ask":"price","setup":{"stock":{"percent":100}}}`:                                       "items[0].product: \"Pelvane Nova 950 Cordless Kettle\" is out of stock",
		`{"tier":"t1","items":[{"product":"CP-829879"}],"ask":"rating"}`:                                                       "items[0].product: \"Pelvane Glide 200 Pro Cordless Kettle\" has the same rating",
		`{"tier":"t2","items":[{"query":"cordless","best":"rating"}]}`:                                                         "items[0].query: \"cordless\" finds both",
		`{"tier":"t2","items":[{"query":"teapot","best":"rating"}]}`:                                                           "items[0].query: no product has every word",
		`{"tier":"t2","items":[{"query":"Pelvane Glide kettle","best":"rating"}]}`:                                             "items[0].query: \"Pelvane Glide 200 Max Cordless Kettle\" is too close",
		`{"tier":"t2","items":[{KETTLES,"best":"cheapest"}]}`:                                                                  "items[0].best: ",
		`{"tier":"t2","items":[{KETTLES,"best":"rating","min_rating":45}]}`:                                                    "items[0].min_rating: ",
		`{"tier":"t2","items":[{KETTLES,"best":"rating","max_price":1e300}]}`:                                                  "items[0].max_price: ",
		`{"tier":"t6","items":[{NOVA}],"shipping":"express","budget":55}`:                                                      "budget: only shipping",
		`{"tier":"t6","items":[{JUNO,"quantity":6}],HELD}`:                                                                     "setup.cart: its lines would be ordered too",
		`{"family":"VU-QTY-ADJUST","items":[{NOVA,"quantity":2}],HELD}`:                                                        "items[0].quantity: setup.cart has 2 already",
		`{"family":"VU-FILTER-ADD","items":[{KETTLES}]}`:                                                                       "items[0].max_price: VU-FILTER-ADD needs it",
		strings.Repeat("[", 70_000):                                                                                            "the line is over 64 KB",
	} {
		_, err := load(t, `{"task_id":"t1-eval-0000"}`+"\n\n"+expand(line))
		assert.ErrorContains(t, err, "mine.jsonl:3: "+want)
	}
	_, err := load(t, "\n")
	assert.ErrorContains(t, err, "has no tasks")
}

func TestSlipsInTheFieldsOfFamiliesWithLevels(t *testing.T) {
	const reorder = `{"family":"VU-REORDER","order":true,"items":[{"bought":{"what":"kettle"},"variant":"WHITE"}],` +
		`"setup":{"today":"2027-05-02","orders":[{"placed":"2027-03-10","lines":[{"sku":"CP-416002","variant":"navy","quantity":2}]}]}`
	own, err := load(t, reorder+`}`)
	require.NoError(t, err)
	assert.Contains(t, own[0].Instruction, "color WHITE")

	for line, want := range map[string]string{
		reorder + `,"same_shipping":true,"instruction":"Order my kettle again, in white."}`:                                   `it must say "shipping".*`,
		`{"family":"VU-BEST-DEAL","arrive_by":"3/12/2027"}`:                                                                   `"3/12/2027" is not a date .* 2027-03-14`,
		`{"family":"VU-RESEARCH","items":[{"query":"kettle"}],"specs":[{"name":"power","min":9},{"name":"Power","min":900}]}`: `specs\[1\]: an earlier one bounds "power".*`,
	} {
		_, err := load(t, line)
		require.Error(t, err, line)
		assert.Regexp(t, want+"$", err.Error())
	}
}

// Whatever a file holds, it is refused or its tasks can be solved.
func FuzzFile(f *testing.F) {
	for line := range strings.Lines(example(f)) {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, text string) {
		own, _ := load(t, text)
		for _, task := range own {
			mustBeSolvable(t, task)
		}
	})
}
