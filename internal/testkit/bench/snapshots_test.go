//go:build interop

package bench

import (
	"fmt"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// measureSnapshots runs devicedb's own benchmark, which has an app to write the commits.
func measureSnapshots(t testing.TB, s size) (results table) {
	progress("snapshots with mksh and toybox")
	output, err := exec.CommandContext(t.Context(), "go", "test", "-tags", "interop", "-vet", "off", "-run", "^$",
		"-bench", "AfterOneCommit", "-benchtime", fmt.Sprintf("%dx", s.commits), "../../../devicedb").CombinedOutput()
	require.NoError(t, err, "%s", output)
	for _, database := range []struct{ megabytes, target int }{{1, 5}, {10, 10}} {
		ours := metrics(t, string(output), fmt.Sprintf("/%dMB", database.megabytes))
		name, speedUp := fmt.Sprintf("Snapshot of %d MB: ", database.megabytes), ours["mean-pull-ms"]/ours["mean-ms"]
		const spread = "mean %.2f ms, p99 %.1f ms (n = %d)"
		results = append(results,
			figure(name+"cartproof", spread, ours["mean-ms"], ours["p99-ms"], s.commits),
			figure(name+"`ls` and `adb pull`", spread, ours["mean-pull-ms"], ours["p99-pull-ms"], s.commits),
			figure(name+"speed-up", "%.1f×", speedUp).against(fmt.Sprintf("%d×", database.target), speedUp >= float64(database.target)),
			figure(name+"bytes", "median %.0f KB, mean %.0f KB, p99 %.0f KB", ours["median-KB"], ours["mean-KB"], ours["p99-KB"]).
				against("median 64 KB", ours["median-KB"] <= 64).onAnyMachine(),
		)
	}
	return results
}

// metrics reads the line of a benchmark: its name, its count, and then values with their units.
func metrics(t testing.TB, output, name string) map[string]float64 {
	_, rest, found := strings.Cut(output, name)
	require.True(t, found, "there is no %s in %s", name, output)
	line, _, _ := strings.Cut(rest, "\n")
	fields, byUnit := strings.Fields(line), map[string]float64{}
	for i := 1; i < len(fields); i++ {
		if value, err := strconv.ParseFloat(fields[i-1], 64); err == nil {
			byUnit[fields[i]] = value
		}
	}
	return byUnit
}
