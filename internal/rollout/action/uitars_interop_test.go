//go:build interop

package action_test

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/uitree"
)

// makersParser prints what the package ui-tars reads in each reply, with points as shares of the screen.
const makersParser = `
import json, sys
from ui_tars.action_parser import parse_action_to_structure_output as parse
replies, kind, width, height = json.load(sys.stdin)
json.dump([parse(reply, 1000, height, width, kind) for reply in replies], sys.stdout)
`

func TestInteropUITARSIsReadAsItsMakersReadIt(t *testing.T) {
	python := os.Getenv("CARTPROOF_PYTHON")
	require.NotEmpty(t, python, "set CARTPROOF_PYTHON to a Python that has .ci/requirements.txt")
	types := map[string][]action.Type{
		"click": {action.Click}, "long_press": {action.LongPress}, "scroll": {action.Scroll, action.Swipe}, "drag": {action.Swipe}, "type": {action.InputText},
		"press_back": {action.NavigateBack}, "call_user": {action.NeedsConfirmation}, "finished": {action.Answer},
	}
	for d, kind := range map[action.Dialect]string{"ui-tars-1.0": "qwen2vl", "ui-tars-1.5": "qwen25vl"} {
		for _, screen := range []action.Size{{Width: 720, Height: 1600}, {Width: 1080, Height: 2400}, {Width: 1078, Height: 2310}} {
			grid := d.Defaults().Space.Of(d.Picture(action.Picture{}, screen).Fit(screen))
			replies := []string{
				"Thought: Open it.\nAction: click(start_box='(364,798)')",
				"Thought: A box.\nAction: long_press(start_box='(480,490,520,510)')",
				"Thought: Action: press_back()? No.\nAction: click(point='<point>364 798</point>')",
				"Action: drag(start_point='<point>100 700</point>', end_point='<point>100 300</point>')",
				`Action: type(content='men's kettle\n')`,
				"Action: click(start_box='(10,20)')\n\ntype(content='tea')\n\npress_back()",
			}
			window := uitree.Rect{Right: screen.Width, Bottom: screen.Height}
			view := action.View{Size: screen, Window: window, Elements: []uitree.Element{{Bounds: window, Editable: true, Focused: true}}}
			for _, a := range []action.Action{
				{Type: action.Click, Index: new(0)}, {Type: action.Scroll, Direction: action.Down}, {Type: action.InputText, Text: new(`it's 27"`)},
				{Type: action.NeedsConfirmation}, {Type: action.Answer, Text: new(`Joe's 27" (red)`)},
			} {
				reply, _, err := d.Say(a, view, action.Space(grid), false)
				require.NoError(t, err)
				// The makers' harness decodes without special tokens.
				replies = append(replies, strings.NewReplacer("<|box_start|>", "", "<|box_end|>", "").Replace(reply))
			}
			input, _ := json.Marshal([]any{replies, kind, screen.Width, screen.Height})
			command := exec.CommandContext(t.Context(), python, "-c", makersParser)
			command.Stdin, command.Stderr = bytes.NewReader(input), t.Output()
			output, err := command.Output()
			require.NoError(t, err)
			var theirs [][]struct {
				Type   string            `json:"action_type"`
				Inputs map[string]string `json:"action_inputs"`
			}
			require.NoError(t, json.Unmarshal(output, &theirs))
			for i, reply := range replies {
				ours, err := d.Read([]byte(reply))
				require.NoError(t, err, reply)
				require.Len(t, ours, len(theirs[i]), reply)
				for j, a := range ours {
					read := theirs[i][j]
					assert.Contains(t, types[read.Type], a.Type, reply)
					assert.Equal(t, read.Inputs["direction"], a.Direction, reply)
					text, enters := strings.CutSuffix(read.Inputs["content"], "\n")
					assert.Equal(t, text, a.Words(), reply)
					assert.Equal(t, enters, a.PressEnter != nil && *a.PressEnter, reply)
					assertSamePoint(t, read.Inputs["start_box"], a.X, a.Y, grid)
					assertSamePoint(t, read.Inputs["end_box"], a.X2, a.Y2, grid)
				}
			}
		}
	}
}

func assertSamePoint(t *testing.T, box string, x, y *float64, grid action.Size) {
	t.Helper()
	require.Equal(t, box == "", x == nil)
	if x == nil {
		return
	}
	var sides [4]float64
	require.NoError(t, json.Unmarshal([]byte(box), &sides))
	assert.InDelta(t, (sides[0]+sides[2])/2, *x/float64(grid.Width), 1e-9)
	assert.InDelta(t, (sides[1]+sides[3])/2, *y/float64(grid.Height), 1e-9)
}
