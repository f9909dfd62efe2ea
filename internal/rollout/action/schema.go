package action

import (
	"reflect"
	"strings"
)

// ToolName is the function as which a model is offered our actions.
const ToolName = "act"

// Schema returns the JSON Schema of an Action, written for a model to read.
func Schema() map[string]any {
	choices := map[string]any{"action_type": Types(), "direction": directions(), "goal_status": []string{Complete, Infeasible}}
	kinds := map[reflect.Kind]string{reflect.String: "string", reflect.Int: "integer", reflect.Float64: "number", reflect.Bool: "boolean"}
	properties := map[string]any{}
	for field := range reflect.TypeFor[Action]().Fields() {
		held := field.Type
		if held.Kind() == reflect.Pointer {
			held = held.Elem()
		}
		property := map[string]any{"type": kinds[held.Kind()], "description": field.Tag.Get("doc")}
		if values, isChoice := choices[nameOf(field)]; isChoice {
			property["enum"] = values
		}
		properties[nameOf(field)] = property
	}
	return map[string]any{"type": "object", "properties": properties, "required": []string{"action_type"}}
}

// targets returns a pointer to each field, by its name in JSON.
func (a *Action) targets() map[string]any {
	targets := map[string]any{}
	for field, value := range reflect.ValueOf(a).Elem().Fields() {
		targets[nameOf(field)] = value.Addr().Interface()
	}
	return targets
}

func nameOf(field reflect.StructField) string {
	name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
	return name
}

func directions() []string { return []string{Up, Down, Left, Right} }
