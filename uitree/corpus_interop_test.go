//go:build interop

package uitree

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestInteropCorpusDumps(t *testing.T) {
	folder := filepath.Join(os.Getenv("CARTPROOF_CORPUS"), "ui")
	table, err := os.ReadFile(filepath.Join(folder, "expected.tsv"))
	require.NoError(t, err, "set CARTPROOF_CORPUS")
	rows := slices.Collect(strings.Lines(string(table)))[1:]
	files, err := os.ReadDir(folder)
	require.NoError(t, err)
	require.Len(t, rows, len(files)-1, "every dump has a row")

	var xmlSize, textSize int
	var worst float64
	for _, row := range rows {
		want := strings.Split(row, "\t")
		data, err := os.ReadFile(filepath.Join(folder, want[0]))
		require.NoError(t, err)
		tree, err := Parse(data)
		if want[1] == "" {
			assert.ErrorIs(t, err, ErrNoTree, want[0])
			continue
		}
		require.NoError(t, err, want[0])
		assert.Equal(t, want[1:5], summarise(tree), want[0])
		assert.Equal(t, strings.HasPrefix(want[0], "anr_dialog"), tree.ErrorDialog() != nil, want[0])

		size := len(Compact(tree.Elements()))
		assert.LessOrEqual(t, 10*size, len(data), want[0])
		xmlSize, textSize, worst = xmlSize+len(data), textSize+size, max(worst, float64(size)/float64(len(data)))
	}
	t.Logf("%d files; the compact text is %.1f%% of the XML in all, and %.1f%% at worst", len(rows), 100*float64(textSize)/float64(xmlSize), 100*worst)
}

// summarise returns the columns nodes, clickable, max_depth and packages.
func summarise(tree *Tree) []string {
	var depth int
	var packages []string
	for _, n := range tree.Nodes() {
		depth, packages = max(depth, n.Depth), append(packages, n.Package)
	}
	slices.Sort(packages)
	clickable := tree.Find(Selector{Where: func(n *Node) bool { return n.Clickable }})
	return []string{fmt.Sprint(len(packages)), fmt.Sprint(len(clickable)), fmt.Sprint(depth), strings.Join(slices.Compact(packages), ",")}
}
