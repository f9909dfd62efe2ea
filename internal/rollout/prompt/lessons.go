package prompt

import (
	"strings"

	"github.com/cartproof/cartproof/internal/rollout/action"
)

var meanings = map[action.Type]string{
	action.Click:             "taps a point",
	action.DoubleTap:         "taps twice; on a field, the next text then replaces what it holds",
	action.LongPress:         "touches and holds; on a field, the next text then replaces what it holds",
	action.Scroll:            "shows what is below, by most of a screen; the other directions work alike",
	action.Swipe:             "moves a finger from one point to the other; this one shows what is below",
	action.KeyboardEnter:     "presses Enter, which submits a field",
	action.NavigateBack:      "goes back, or hides the keyboard",
	action.NavigateHome:      "goes to the home screen",
	action.OpenApp:           "returns to the app, if you have left it",
	action.Wait:              "does nothing",
	action.NeedsConfirmation: "asks the owner before you order, if the task says to; the reply comes with the next screen",
	action.AskUser:           "asks the owner for something that the task leaves out; the reply comes with the next screen",
	action.Answer:            "finishes, and tells the owner what they asked to know",
	action.Status:            "finishes a task that you have done",
}

// teach lists a dialect's actions, each with what it does.
func teach(lessons []action.Lesson) string {
	var text strings.Builder
	for _, lesson := range lessons {
		if lesson.IsProse {
			lesson.Example = `The plain text "` + lesson.Example + `"`
		}
		text.WriteString(lesson.Example + "  " + meaning(lesson.Means))
		if len(lesson.Synonyms) > 0 {
			text.WriteString(" (also " + strings.Join(lesson.Synonyms, ", ") + ")")
		}
		text.WriteString("\n")
	}
	return text.String()
}

func meaning(a action.Action) string {
	switch {
	case a.GivesUp():
		return "finishes a task that you have found cannot be done"
	case a.Type != action.InputText:
		return meanings[a.Type]
	case a.Words() == "":
		return "empties the field that you have tapped"
	}
	text := "types into the field that you have tapped"
	if a.ClearText {
		text += ", in place of what it holds"
	}
	if a.PressEnter == nil || *a.PressEnter {
		text += ", and presses Enter"
	}
	return text
}
