package profile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"go.yaml.in/yaml/v3"
)

// parse returns the one document of a YAML text.
func parse(text []byte) (*yaml.Node, error) {
	text, err := plainSpaces(text)
	if err != nil {
		return nil, err
	}
	var root *yaml.Node
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF) && root == nil:
			return nil, errors.New("it is empty; 'cartproof profile init' drafts one")
		case errors.Is(err, io.EOF):
			return root, nil
		case err != nil:
			return nil, explainSyntax(text, err)
		case document.Content[0].Tag == nullTag:
		case root != nil:
			return nil, fmt.Errorf("line %d: a second document starts here; remove the ---, or give each profile a file", document.Line)
		default:
			root = document.Content[0]
		}
	}
}

// plainSpaces replaces the no-break spaces of text that was copied from a web page.
// Between quotes one could be meant.
func plainSpaces(text []byte) ([]byte, error) {
	const noBreak = "\u00a0"
	for i, line := range strings.Split(string(text), "\n") {
		first, last := strings.IndexAny(line, `'"`), strings.LastIndexAny(line, `'"`)
		if first >= 0 && strings.Contains(line[first:last], noBreak) && !strings.Contains(line[:first], "#") {
			return nil, fmt.Errorf("line %d: there is a no-break space between quotes; type a plain one, or char(160) in SQL", i+1)
		}
	}
	return bytes.ReplaceAll(text, []byte(noBreak), []byte(" ")), nil
}

// explainSyntax finds the line for itself, as the library often names the one on
// which the enclosing block began, or none: it is the first with which the text
// fails in the same words.
func explainSyntax(text []byte, err error) error {
	lines := bytes.SplitAfter(text, []byte("\n"))
	low, high := 1, len(lines)
	for low < high {
		middle := (low + high) / 2
		if failure := firstError(bytes.Join(lines[:middle], nil)); failure != nil && failure.Error() == err.Error() {
			high = middle
		} else {
			low = middle + 1
		}
	}
	cause := strings.TrimPrefix(err.Error(), "yaml: ")
	if strings.HasPrefix(cause, "line ") {
		_, cause, _ = strings.Cut(cause, ": ")
	}
	hint := "check its indentation, and quote a value that holds ': ' or starts with a symbol"
	switch line := lines[low-1]; {
	case bytes.HasPrefix(bytes.TrimLeft(line, " "), []byte("\t")):
		hint = "indent with spaces, not tabs"
	case bytes.HasPrefix(line, []byte("```")):
		hint = "remove the Markdown fence around the profile"
	case strings.Contains(cause, "escape"), strings.Contains(cause, "hexdecimal"):
		hint = "put a value with backslashes in single quotes"
	case strings.Contains(cause, "control characters"), strings.Contains(cause, "depth"):
		hint = "a profile is a short YAML text, saved as UTF-8"
	}
	return fmt.Errorf("line %d: %s; %s", low, cause, hint)
}

func firstError(text []byte) error {
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		if err := decoder.Decode(new(yaml.Node)); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}
