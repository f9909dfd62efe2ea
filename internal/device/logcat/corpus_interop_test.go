//go:build interop

package logcat

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestInteropCorpusLogs(t *testing.T) {
	folder := filepath.Join(os.Getenv("CARTPROOF_CORPUS"), "logcat")
	table, err := os.ReadFile(filepath.Join(folder, "expected.tsv"))
	require.NoError(t, err, "set CARTPROOF_CORPUS")
	// The columns are file, format, kind, package and line.
	expected := map[string][][]string{}
	for _, line := range slices.Collect(strings.Lines(string(table)))[1:] {
		row := strings.Split(line, "\t")
		expected[row[0]] = append(expected[row[0]], row)
	}
	files, err := os.ReadDir(folder)
	require.NoError(t, err)
	require.Len(t, expected, len(files)-1, "every log has a row")

	for name, rows := range expected {
		log, err := os.ReadFile(filepath.Join(folder, name))
		require.NoError(t, err)
		crashes := mustParse(t, string(log))
		rows = slices.DeleteFunc(rows, func(row []string) bool { return !slices.Contains([]Kind{Java, Native, ANR}, Kind(row[2])) })
		require.Len(t, crashes, len(rows), name)
		for i, row := range rows {
			assert.Equal(t, []string{row[2], row[4]}, []string{string(crashes[i].Kind), strconv.Itoa(crashes[i].Line)}, name)
			assert.NotEmpty(t, crashes[i].Reason, name)
			if row[3] != "" {
				assert.Equal(t, row[3], crashes[i].Process, name)
			} else {
				assert.NotRegexp(t, `^\w+(\.\w+)+$`, crashes[i].Process, "%s: no app crashed", name)
			}
		}
	}
}
