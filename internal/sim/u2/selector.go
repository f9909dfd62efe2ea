package u2

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/cartproof/cartproof/internal/sim/app"
)

// pollTime is how often a wait looks again, as UI Automator's own waits poll.
const pollTime = 10 * time.Millisecond

// selector is a UiSelector: a field for each condition, and a chain of further
// selectors for children and siblings.
type selector map[string]any

// object is a view with what a selector may ask about its place.
type object struct {
	*app.View
	pkg    string
	index  int
	parent *object
}

// tree appends o and all below it, in document order.
func (o *object) tree(objects []*object) []*object {
	objects = append(objects, o)
	for i, child := range o.Children {
		objects = (&object{child, o.pkg, max(i, child.Index), o}).tree(objects)
	}
	return objects
}

// fields returns what a selector can match, by the selector's names.
func (o *object) fields() map[string]any {
	return map[string]any{
		"text": o.Text, "description": o.Description, "className": o.Class, "packageName": o.pkg, "resourceId": o.ResourceID,
		"checkable": o.Checkable, "checked": o.Checked, "clickable": o.Clickable, "longClickable": o.LongClickable,
		"scrollable": o.Scrollable, "enabled": !o.Disabled, "focusable": o.Focusable, "focused": o.Focused,
		"selected": o.Selected, "index": float64(o.index),
	}
}

func (o *object) info() map[string]any {
	info := o.fields()
	bounds := map[string]int{"left": o.Bounds.Min.X, "top": o.Bounds.Min.Y, "right": o.Bounds.Max.X, "bottom": o.Bounds.Max.Y}
	info["bounds"], info["visibleBounds"], info["childCount"] = bounds, bounds, len(o.Children)
	info["contentDescription"], info["resourceName"] = o.Description, o.ResourceID
	for _, name := range []string{"description", "resourceId", "index"} {
		delete(info, name)
	}
	return info
}

func (sel selector) matches(o *object) bool {
	fields := o.fields()
	for name, want := range sel {
		if have, found := fields[name]; found && have != want {
			return false
		}
		for suffix, test := range map[string]func(have, want string) bool{
			"Contains": strings.Contains, "StartsWith": strings.HasPrefix, "Matches": matchesWhole,
		} {
			if field, found := strings.CutSuffix(name, suffix); found && !test(fmt.Sprint(fields[field]), fmt.Sprint(want)) {
				return false
			}
		}
	}
	return true
}

func matchesWhole(text, pattern string) bool {
	matched, _ := regexp.MatchString("^(?s:"+pattern+")$", text) // a bad pattern matches nothing
	return matched
}

func (sel selector) filter(candidates []*object) []*object {
	var found []*object
	for _, o := range candidates {
		if sel.matches(o) {
			found = append(found, o)
		}
	}
	if instance, given := sel["instance"].(float64); given {
		if instance < 0 || instance >= float64(len(found)) {
			return nil
		}
		found = found[int(instance):][:1]
	}
	relations, _ := sel["childOrSibling"].([]any)
	links, _ := sel["childOrSiblingSelector"].([]any)
	for i := range min(len(relations), len(links)) {
		var below []*object
		for _, o := range found {
			if relations[i] == "sibling" && o.parent != nil {
				o = o.parent
			}
			below = append(below, o.tree(nil)[1:]...)
		}
		link, _ := links[i].(map[string]any)
		found = selector(link).filter(below)
	}
	return found
}

func (s service) find(ctx context.Context, sel selector) []*object {
	windows := s.os.Bars()
	if active, err := s.os.ActiveWindow(ctx); err == nil {
		windows = append(windows, active)
	}
	var objects []*object
	for _, window := range windows {
		objects = (&object{View: window.Root, pkg: window.Package}).tree(objects)
	}
	return sel.filter(objects)
}

func (s service) onObject(ctx context.Context, method string, sel selector, text string) (any, error) {
	found := s.find(ctx, sel)
	switch {
	case method == "exist":
		return len(found) > 0, nil
	case method == "count":
		return len(found), nil
	case method == "objInfoOfAllInstances":
		infos := []any{}
		for _, o := range found {
			infos = append(infos, o.info())
		}
		return infos, nil
	case len(found) == 0:
		return nil, &rpcError{-32002, "androidx.test.uiautomator.UiObjectNotFoundException"}
	case method == "objInfo":
		return found[0].info(), nil
	case method == "getText":
		return found[0].Text, nil
	}
	editable := strings.HasSuffix(found[0].Class, "EditText")
	if editable {
		s.os.SetText(found[0].View, text)
	}
	return editable, nil
}

func (s service) await(ctx context.Context, args params, present bool) (any, error) {
	var sel selector
	var millis int32
	if err := args.scan(2, &sel, &millis); err != nil {
		return nil, err
	}
	deadline := time.After(time.Duration(millis) * time.Millisecond)
	for (len(s.find(ctx, sel)) > 0) != present {
		select {
		case <-time.After(pollTime):
		case <-deadline:
			return false, nil
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	return true, nil
}
