package export

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/internal/rollout/prompt"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
)

func lastLine[Line any](t *testing.T, dir string, options Options) (line Line) {
	var data bytes.Buffer
	_, err := Write(t.Context(), &data, dir, options)
	require.NoError(t, err)
	lines := strings.Split(strings.TrimSpace(data.String()), "\n")
	require.NoError(t, json.Unmarshal([]byte(lines[len(lines)-1]), &line))
	return line
}

func TestTrainersGetEachPictureOnceAsAFileThatOutlivesItsEpisode(t *testing.T) {
	dir, out := t.TempDir(), t.TempDir()
	record(t, dir, func(*trajectory.Metadata) {})
	images := ImagesBeside(filepath.Join(out, "train.jsonl"))
	trl := lastLine[trlLine](t, dir, Options{Format: TRL, ImageDir: images})
	shared := lastLine[shareGPTLine](t, dir, Options{Format: LlamaFactory, ImageDir: images})
	require.NoError(t, os.RemoveAll(dir))

	stored, err := os.ReadDir(images)
	require.NoError(t, err)
	assert.Len(t, stored, 4)
	require.Len(t, trl.Images, 4)
	for n, file := range trl.Images {
		data, err := os.ReadFile(file)
		require.NoError(t, err)
		assert.Equal(t, picture(n), data)
		assert.Equal(t, file, filepath.Join(out, shared.Images[n]))
	}
	require.Len(t, trl.Completion, 1)
	assert.Equal(t, []any{map[string]any{"type": "text", "text": `{"action_type":"answer","text":"7"}`}}, trl.Completion[0].Content)
}

func TestWhatAFormatCannotHoldIsRefused(t *testing.T) {
	dir := t.TempDir()
	record(t, dir, func(*trajectory.Metadata) {})
	_, err := Write(t.Context(), io.Discard, dir, Options{Format: TRL})
	require.ErrorContains(t, err, "name one with -o")

	record(t, dir, func(meta *trajectory.Metadata) { meta.Mode = action.DOM })
	_, err = Write(t.Context(), io.Discard, dir, Options{Format: TRL, ImageDir: t.TempDir()})
	require.ErrorContains(t, err, "give --mode")
	assert.NotContains(t, lastLine[map[string]any](t, dir, Options{Format: TRL, Mode: action.DOM}), "images")

	_, err = ParseFormat("alpaca")
	require.ErrorContains(t, err, "openai, trl or llamafactory")
}

func TestAScreensTextIsNoPlaceholder(t *testing.T) {
	content := []prompt.Part{{Type: "text", Text: "An <image> and a <video>"}, {Type: "image_url", Image: &prompt.Image{}}}
	line := forLlamaFactory([]prompt.Message{{Role: "user", Content: content}}, []string{"/data/a-images/1.png"}, source{})
	assert.Equal(t, []shareGPTMessage{{From: "human", Value: "An <image > and a <video ><image>"}}, line.Conversations)
	assert.Equal(t, []string{"a-images/1.png"}, line.Images)
}
