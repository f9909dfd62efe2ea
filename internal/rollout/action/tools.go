package action

import "slices"

// Tool is one action type as a function of its own, for a model to read.
type Tool struct {
	Type        Type
	Description string
	// Schema is the JSON Schema of the arguments: those fields of an Action that this type reads.
	Schema map[string]any
}

// Tools returns a tool for each action type.
func Tools() []Tool {
	fields := Schema()["properties"].(map[string]any)
	tool := func(kind Type, description string, required []string, optional ...string) Tool {
		properties := map[string]any{}
		for _, name := range slices.Concat(required, optional) {
			properties[name] = fields[name]
		}
		schema := map[string]any{"type": "object", "properties": properties}
		if required != nil {
			schema["required"] = required
		}
		return Tool{kind, description, schema}
	}
	return []Tool{
		tool(Click, "Taps an element or a point. Give index, or x and y.", nil, "index", "x", "y"),
		tool(DoubleTap, "Taps an element or a point twice. Give index, or x and y.", nil, "index", "x", "y"),
		tool(LongPress, "Presses and holds an element or a point. Give index, or x and y.", nil, "index", "x", "y"),
		tool(InputText, "Taps a field, if one is given, then types and presses Enter.", []string{"text"}, "index", "x", "y", "clear_text", "press_enter"),
		tool(Scroll, "Scrolls the screen, or the element at index: down shows what is below.", []string{"direction"}, "index"),
		tool(Swipe, "Moves a finger from x and y to x2 and y2, or else in a direction: up shows what is below, and left and right are as in scroll.",
			nil, "direction", "x", "y", "x2", "y2"),
		tool(KeyboardEnter, "Presses Enter.", nil),
		tool(NavigateBack, "Presses Back.", nil),
		tool(NavigateHome, "Presses Home, which leaves the app.", nil),
		tool(OpenApp, "Returns to the app, if you have left it.", []string{"app_name"}),
		tool(Wait, "Waits for the screen to settle, and reads it again.", nil),
		tool(Answer, "Finishes, and tells the owner what they asked to know: one value, or one product's full name.", []string{"text"}),
		tool(Status, "Finishes a task that you have done (complete), or have found cannot be done (infeasible).", []string{"goal_status"}, "text"),
		tool(NeedsConfirmation, "Asks the owner just before you order, if the task says to. The reply comes with the screen.", nil, "text"),
		tool(AskUser, "Asks the owner for something that the task leaves out. The reply comes with the screen.", []string{"text"}),
		tool(FailedToCompleteTask, "Finishes a task that you have found cannot be done.", nil, "text"),
	}
}
