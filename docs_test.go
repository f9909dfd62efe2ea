package cartproof_test

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	codeBlock     = regexp.MustCompile("(?ms)^```.*?^```")
	heading       = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInAnAnchor = regexp.MustCompile(`[^\w -]`)
	markdownLink  = regexp.MustCompile(`\]\(([^):]+)\)`)
	manualsPath   = regexp.MustCompile(`\bdocs/[\w/-]+\.\w+(#[\w-]+)?`)
)

func readText(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(name)
	require.NoError(t, err)
	return codeBlock.ReplaceAllString(string(text), "")
}

// anchors are the names that GitHub gives to a page's headings.
func anchors(t *testing.T, page string) []string {
	t.Helper()
	var names []string
	for _, match := range heading.FindAllStringSubmatch(readText(t, page), -1) {
		words := notInAnAnchor.ReplaceAllString(strings.ToLower(match[1]), "")
		names = append(names, strings.ReplaceAll(words, " ", "-"))
	}
	return names
}

// references are a page's relative links, or the pages that a source file names, as paths from the root.
func references(t *testing.T, name string) []string {
	t.Helper()
	if path.Ext(name) != ".md" {
		return manualsPath.FindAllString(readText(t, name), -1)
	}
	var targets []string
	for _, match := range markdownLink.FindAllStringSubmatch(readText(t, name), -1) {
		if strings.HasPrefix(match[1], "#") {
			targets = append(targets, name+match[1])
		} else {
			targets = append(targets, path.Join(path.Dir(name), match[1]))
		}
	}
	return targets
}

func TestTheManualsLinksResolve(t *testing.T) {
	var linked, manual []string
	require.NoError(t, fs.WalkDir(os.DirFS("."), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "venv"):
			return fs.SkipDir
		case !entry.IsDir() && strings.HasPrefix(name, "docs/"):
			manual = append(manual, name)
		}
		if !slices.Contains([]string{".md", ".go", ".py", ".yml", ".yaml", ".tmpl"}, path.Ext(name)) {
			return nil
		}
		for _, target := range references(t, name) {
			file, anchor, hasAnchor := strings.Cut(target, "#")
			_, err := os.Stat(file)
			if assert.NoError(t, err, "in %s", name) && hasAnchor {
				assert.Contains(t, anchors(t, file), anchor, "%s links to %s", name, target)
			}
			if path.Ext(name) == ".md" {
				linked = append(linked, file)
			}
		}
		return nil
	}))
	require.NotEmpty(t, manual)
	for _, name := range manual {
		assert.True(t, slices.Contains(linked, name), "no page links to %s", name)
	}
}
