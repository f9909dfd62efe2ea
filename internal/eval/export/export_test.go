package export

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/hybrid"
	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/internal/rollout/fault"
	"github.com/cartproof/cartproof/internal/rollout/prompt"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
	"github.com/cartproof/cartproof/uitree"
)

func picture(n int) []byte { return fmt.Append(nil, "\x89PNG\r\n\x1a\n", n) }

// record stores an invalid action, a click by index, a click on a point and a finish, on a phone
// of 500 by 2000 pixels in coordinates of 1000 by 1000.
func record(t *testing.T, out string, change func(*trajectory.Metadata)) string {
	meta := trajectory.Metadata{
		FormatVersion: 1, EpisodeID: trajectory.NewID(time.Now()), TaskSummary: api.TaskSummary{ID: "t1-train-pool-0001", Split: "train-pool"},
		Mode: action.Both, CoordSpace: "1000x1000", Steps: 4, Verdict: trajectory.VerdictOf(hybrid.Verdict{Reward: 1, Outcome: hybrid.Success}),
	}
	change(&meta)
	tap := &action.Gesture{Target: &uitree.Element{Index: 5, Bounds: uitree.Rect{Left: 50, Top: 200, Right: 150, Bottom: 400}}}
	steps := []trajectory.Step{
		{},
		{Action: []byte(`"mumble"`), InvalidAction: "no action"},
		{Action: []byte(`{"action_type":"click","index":5}`), Gesture: tap},
		{Action: []byte(`"There. {\"action_type\":\"click\",\"x\":110,\"y\":120}"`), Gesture: tap},
		{Action: []byte(`{"action_type":"answer","text":"7"}`)},
	}
	for n := range steps {
		steps[n].Number, steps[n].Pixels = n, action.Size{Width: 500, Height: 2000}
		steps[n].Observation = &action.Observation{Turn: n, MaxTurns: 5, Text: fmt.Sprint("screen ", n), Screenshot: picture(n)}
	}
	writer, err := trajectory.Create(out, meta, trajectory.Start{Task: api.Task{Spec: []byte(`"the secret answer"`)}, Step: steps[0]})
	require.NoError(t, err)
	for _, step := range steps[1:] {
		require.NoError(t, writer.Append(step))
	}
	require.NoError(t, writer.Finish(meta, nil))
	return filepath.Join(out, meta.EpisodeID)
}

func exported(t *testing.T, dir string, options Options) (examples []Example, text string, counts Counts) {
	var data bytes.Buffer
	counts, err := Write(t.Context(), &data, dir, options)
	require.NoError(t, err)
	for line := range bytes.Lines(data.Bytes()) {
		var example Example
		require.NoError(t, json.Unmarshal(line, &example))
		examples = append(examples, example)
	}
	return examples, data.String(), counts
}

func said(e Example) any { return e.Messages[len(e.Messages)-1].Content }

func TestAnExampleHasWhatCameBeforeItsAction(t *testing.T) {
	dir := record(t, t.TempDir(), func(*trajectory.Metadata) {})
	examples, text, _ := exported(t, dir, Options{})
	require.Len(t, examples, 3, "the invalid action is not taught")
	first := examples[0]
	assert.Equal(t, 2, first.Step)
	assert.Equal(t, "screen 1", first.Observation.Text)
	assert.Equal(t, filepath.Join(dir, "screen-001.png"), first.ScreenshotFile)
	assert.Contains(t, fmt.Sprint(first.Messages[3].Content), prompt.DataURL(picture(1)))
	assert.Equal(t, prompt.Message{Role: "assistant", Content: "mumble", Weight: new(0)}, first.Messages[2])
	assert.Nil(t, first.Messages[4].Weight)
	assert.Equal(t, &uitree.Rect{Left: 100, Top: 100, Right: 300, Bottom: 200}, first.TargetBox)
	assert.Nil(t, examples[2].TargetBox)
	assert.NotContains(t, text, prompt.DataURL(picture(4)))
	assert.NotContains(t, text, "secret")

	examples, text, _ = exported(t, dir, Options{Mode: action.CUA, LinkScreenshots: true, History: new(0)})
	assert.Equal(t, `{"action_type":"click","x":200,"y":150}`, said(examples[0]))
	assert.Equal(t, `There. {"action_type":"click","x":110,"y":120}`, said(examples[1]))
	assert.Contains(t, text, "file://"+first.ScreenshotFile)
	assert.NotRegexp(t, `index|screen \d|base64|screen-000`, text)

	examples, text, _ = exported(t, dir, Options{Mode: action.DOM})
	assert.Equal(t, `{"action_type":"click","index":5}`, said(examples[1]))
	assert.NotContains(t, text, "image_url")
}

func TestWhatIsLeftOutUnlessAskedFor(t *testing.T) {
	out := t.TempDir()
	for _, task := range []api.TaskSummary{{Split: "eval"}, {Split: "eval-ood"}, {Split: "test"}, {Split: "validation"}, {Split: "file", ID: "t6-eval-0007"}} {
		record(t, out, func(m *trajectory.Metadata) { m.TaskSummary = task })
	}
	record(t, out, func(m *trajectory.Metadata) { m.TerminalReward = new(0.0) })
	record(t, out, func(m *trajectory.Metadata) {
		m.Verdict, m.Fault = trajectory.Verdict{}, fault.New(fault.DeviceLost, "gone")
	})
	_, err := Write(t.Context(), &bytes.Buffer{}, out, Options{})
	require.ErrorContains(t, err, "5 of evaluation splits")

	record(t, out, func(m *trajectory.Metadata) { m.Split, m.ID, m.Mode = "file", "mine", action.DOM })
	_, _, counts := exported(t, out, Options{})
	assert.Equal(t, Counts{Examples: 3, Episodes: 1, Evaluation: 5, Unrewarded: 1, Void: 1}, counts)
	_, _, counts = exported(t, out, Options{AllowEval: true, AllRewards: true, Mode: action.CUA})
	assert.Equal(t, Counts{Examples: 18, Episodes: 6, OtherMode: 1, Void: 1}, counts)
}

func TestAnEpisodePlayedByHandIsLeftOutUnlessAskedFor(t *testing.T) {
	dir := record(t, t.TempDir(), func(m *trajectory.Metadata) { m.Labels = map[string]string{"played": "by-hand"} })
	_, err := Write(t.Context(), &bytes.Buffer{}, dir, Options{})
	require.ErrorContains(t, err, "1 played by hand")
	_, _, counts := exported(t, dir, Options{ByHand: true})
	assert.Equal(t, 1, counts.Episodes)
}

func TestAnUnseenInterfaceIsNeverExported(t *testing.T) {
	dir := record(t, t.TempDir(), func(m *trajectory.Metadata) { m.Shop.UI = "unseen" })
	_, err := Write(t.Context(), new(bytes.Buffer), dir, Options{AllowEval: true})
	assert.ErrorContains(t, err, "1 played in the interface unseen")
}

func TestAMissingScreenshotFailsTheExport(t *testing.T) {
	dir := record(t, t.TempDir(), func(*trajectory.Metadata) {})
	require.NoError(t, os.Remove(filepath.Join(dir, "screen-002.png")))
	_, err := Write(t.Context(), &bytes.Buffer{}, dir, Options{LinkScreenshots: true})
	assert.ErrorContains(t, err, "the screenshot of step 2")
}

func TestCompactEpisodesAreLeftOutWithTheReason(t *testing.T) {
	dir := record(t, t.TempDir(), func(m *trajectory.Metadata) { m.Record = trajectory.Compact })
	_, err := Write(t.Context(), new(bytes.Buffer), dir, Options{})
	assert.ErrorContains(t, err, "1 recorded with --record compact")
}

func TestEpisodesThatAreDeletedMeanwhileAreLeftOutWhole(t *testing.T) {
	out := t.TempDir()
	var dirs []string
	for range 100 {
		dirs = append(dirs, record(t, out, func(*trajectory.Metadata) {}))
	}
	deleted := make(chan struct{})
	go func() {
		defer close(deleted)
		for _, dir := range dirs[1:] {
			assert.NoError(t, trajectory.Remove(dir))
		}
	}()
	_, _, counts := exported(t, out, Options{})
	<-deleted
	assert.Equal(t, 3*counts.Episodes, counts.Examples)
}
