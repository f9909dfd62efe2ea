package profile

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

const (
	nullTag  = "!!null"
	mergeTag = "!!merge"
	// maxValues and maxFileSize bound a profile with its aliases written out.
	maxValues = 10_000
)

// places returns the line of each key that a profile has, by its dotted path.
type places map[string]int

// errorf blames a key, or the nearest one above it if it is missing.
func (at places) errorf(path, format string, args ...any) error {
	known := path
	for at[known] == 0 && known != "" {
		known = known[:max(strings.LastIndexByte(known, '.'), 0)]
	}
	if path == "" {
		path = "the profile"
	}
	return fmt.Errorf("line %d: %.200s %s", max(at[known], 1), path, fmt.Sprintf(format, args...))
}

// decoder fills in a Profile from the YAML library's nodes. The library's own decoding is
// not used, for the sake of two messages. It takes an empty key for one that was left out,
// so an "outbox:" whose query lost its indent would switch a check off where this says
// "line 19: database.outbox is empty". And it keeps no lines, which validate needs to say
// "line 25: settle.grace must be at most a third". TestASlipNamesItsLineAndCause has the rest.
//
// Each value is the text that was typed, so a hash of digits or an extra of "no" stays what it is.
type decoder struct {
	at            places
	values, bytes int
}

func decode(text []byte, p *Profile) (places, error) {
	root, err := parse(text)
	if err != nil {
		return nil, err
	}
	d := decoder{at: places{"": root.Line}}
	return d.at, d.value(root, "", reflect.ValueOf(p).Elem())
}

// follow resolves an alias, and counts the node against the limits.
func (d *decoder) follow(node *yaml.Node, path string) (*yaml.Node, error) {
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	d.values, d.bytes = d.values+1, d.bytes+len(node.Value)
	if d.values > maxValues || d.bytes > maxFileSize {
		return nil, d.at.errorf(path, "takes the profile, with its aliases written out, past the limit of %d values or 1 MiB", maxValues)
	}
	return node, nil
}

func (d *decoder) value(node *yaml.Node, path string, into reflect.Value) error {
	node, err := d.follow(node, path)
	if err != nil {
		return err
	}
	isScalar := node.Kind == yaml.ScalarNode
	if isScalar && (node.Tag == nullTag || strings.TrimSpace(node.Value) == "") || !isScalar && len(node.Content) == 0 {
		return d.at.errorf(path, "is empty; give it a value, indent the lines that belong to it, or remove it")
	}
	if !strings.HasPrefix(node.Tag, "!!") {
		return d.at.errorf(path, "starts with !, which YAML takes for a tag; put it in quotes")
	}
	switch target := into.Addr().Interface().(type) {
	case **Database:
		if isScalar && strings.EqualFold(node.Value, None) {
			return nil
		}
	case *Mirror:
		if isScalar {
			return d.scalar(node, path, reflect.ValueOf(&target.Query).Elem())
		}
	case **regexp.Regexp:
		return d.scalar(node, path, into)
	}
	switch into.Kind() {
	case reflect.Pointer:
		into.Set(reflect.New(into.Type().Elem()))
		return d.mapping(node, path, into.Elem())
	case reflect.Struct, reflect.Map:
		return d.mapping(node, path, into)
	case reflect.Slice:
		return d.list(node, path, into)
	default:
		return d.scalar(node, path, into)
	}
}

// list takes a single value for a list of one.
func (d *decoder) list(node *yaml.Node, path string, into reflect.Value) error {
	items := node.Content
	if node.Kind != yaml.SequenceNode {
		if items = []*yaml.Node{node}; strings.Contains(node.Value, ",") {
			return d.at.errorf(path, "is a list; write it as [first, second]")
		}
	}
	into.Set(reflect.MakeSlice(into.Type(), len(items), len(items)))
	for i, item := range items {
		if err := d.value(item, path, into.Index(i)); err != nil {
			return err
		}
	}
	return nil
}

func (d *decoder) mapping(node *yaml.Node, path string, into reflect.Value) error {
	entries, err := d.entries(node, path)
	if err != nil {
		return err
	}
	if into.Kind() == reflect.Map {
		into.Set(reflect.MakeMap(into.Type()))
	}
	for _, e := range entries {
		child := strings.TrimPrefix(path+"."+e.key.Value, ".")
		d.at[child] = e.key.Line
		if into.Kind() == reflect.Map {
			item := reflect.New(into.Type().Elem()).Elem()
			err = d.value(e.value, child, item)
			into.SetMapIndex(reflect.ValueOf(e.key.Value), item)
		} else if i := slices.Index(keysOf(into.Type()), e.key.Value); i >= 0 {
			err = d.value(e.value, child, into.Field(i))
		} else {
			err = unknownKey(e, path, node, keysOf(into.Type()))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

type entry struct{ key, value *yaml.Node }

// entries returns a mapping's own keys, and then those that it merges in with <<.
func (d *decoder) entries(node *yaml.Node, path string) ([]entry, error) {
	if node.Kind != yaml.MappingNode {
		return nil, d.at.errorf(path, "must be keys with values, one to a line, each with a space after its colon")
	}
	var own, merged []entry
	lines := map[string]int{}
	for pair := range slices.Chunk(node.Content, 2) {
		key, err := d.follow(pair[0], path)
		switch {
		case err != nil:
			return nil, err
		case key.Kind != yaml.ScalarNode || key.Value == "" || strings.ContainsRune(key.Value, utf8.RuneError):
			return nil, fmt.Errorf("line %d: a key must be a name, in UTF-8", key.Line)
		case lines[key.Value] > 0:
			return nil, fmt.Errorf("line %d: the key %.60q is already on line %d; keep one of them", pair[0].Line, key.Value, lines[key.Value])
		case key.Tag == mergeTag:
			if merged, err = d.merge(pair[1], path); err != nil {
				return nil, err
			}
		default:
			own = append(own, entry{key, pair[1]})
		}
		lines[key.Value] = pair[0].Line
	}
	for _, e := range merged {
		if lines[e.key.Value] == 0 {
			own, lines[e.key.Value] = append(own, e), e.key.Line
		}
	}
	return own, nil
}

func (d *decoder) merge(node *yaml.Node, path string) (merged []entry, err error) {
	sources := []*yaml.Node{node}
	if node.Kind == yaml.SequenceNode {
		sources = node.Content
	}
	for _, source := range sources {
		if source, err = d.follow(source, path); err != nil {
			return nil, err
		}
		entries, err := d.entries(source, path)
		if err != nil {
			return nil, err
		}
		merged = append(merged, entries...)
	}
	return merged, nil
}

func keysOf(section reflect.Type) []string {
	keys := make([]string, section.NumField())
	for i := range keys {
		keys[i], _, _ = strings.Cut(section.Field(i).Tag.Get("yaml"), ",")
	}
	return keys
}

func unknownKey(e entry, path string, parent *yaml.Node, known []string) error {
	if parent.Style&yaml.FlowStyle != 0 && e.value.Tag == nullTag {
		return fmt.Errorf("line %d: inside { }, the comma before %.60q ends a value; put the value in quotes", e.key.Line, e.key.Value)
	}
	where := "at the top"
	if path != "" {
		where = "in " + path
	}
	return fmt.Errorf("line %d: unknown key %.60q; the keys %s are %s", e.key.Line, e.key.Value, where, strings.Join(known, ", "))
}

func (d *decoder) scalar(node *yaml.Node, path string, into reflect.Value) (err error) {
	text := strings.TrimSpace(node.Value)
	first, _ := utf8.DecodeRuneInString(text)
	switch {
	case node.Kind != yaml.ScalarNode:
		return d.at.errorf(path, "must be one value; put it in quotes if it starts with { or [")
	case strings.ContainsRune(text, utf8.RuneError):
		return d.at.errorf(path, "has a character that is not UTF-8; save the file as UTF-8")
	case strings.ContainsRune("“”„‘’", first):
		return d.at.errorf(path, "starts with a curly quote; use straight ones")
	}
	switch target := into.Addr().Interface().(type) {
	case **regexp.Regexp:
		if *target, err = regexp.Compile(text); err != nil {
			return d.at.errorf(path, "is no regular expression: %.200v", err)
		}
	case *time.Duration:
		if *target, err = time.ParseDuration(strings.ReplaceAll(text, " ", "")); err != nil || *target < time.Millisecond || *target > time.Hour {
			return d.at.errorf(path, "is %.40q, but must be from 1ms to 1h, with its unit, such as 30s or 500ms", text)
		}
	case *int:
		if *target, err = strconv.Atoi(text); err != nil || *target < 1 {
			return d.at.errorf(path, "is %.40q, but must be a whole number above 0", text)
		}
	case *bool:
		if yaml.Unmarshal([]byte(text), target) != nil {
			return d.at.errorf(path, "is %.40q, but must be true or false", text)
		}
	default:
		into.SetString(text)
	}
	return nil
}
