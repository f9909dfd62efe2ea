//go:build interop && linux

package bench

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

var (
	seedFlag    = flag.Int64("seed", 1, "chooses the tasks of BenchmarkFeatures")
	scaleFlag   = flag.Float64("scale", 1, "multiplies its sizes; 0.1 only tries it out")
	releaseFlag = flag.String("release", "", "the `binary` of "+release+" (default: built from git's history)")
	binaryFlag  = flag.String("binary", "", "the `binary` to measure (default: built from this tree)")
	capFlag     = flag.Float64("memory-cap", 10_000, "a server is killed at so many `megabytes`")
)

const (
	release = "4fdcdc2"
	root    = "../../.."
	labKey  = "a key for this benchmark's own servers"
)

// BenchmarkFeatures times each feature through each interface, and the release beside this tree.
func BenchmarkFeatures(b *testing.B) {
	b.Setenv("CARTPROOF_VERIFY_KEY", labKey)
	b.Setenv("CARTPROOF_HOME", b.TempDir())
	shared := lab{dir: b.TempDir(), scripts: map[string][]script{}}
	var report string
	for _, part := range []struct {
		name    string
		measure func(lab) table
	}{
		{"Release", lab.besideRelease}, {"Phones", lab.manyPhones}, {"Varied", lab.varied}, {"Tasks", lab.hardestTasks},
		{"Commands", lab.commands}, {"HTTP", lab.overHTTP}, {"Library", lab.library}, {"Python", lab.adapters}, {"Peer", lab.peer},
	} {
		b.Run(part.name, func(b *testing.B) {
			shared.TB = b
			if b.N == 1 { // A quick part would be run again.
				report += fmt.Sprintf("\n### %s\n\n%s", part.name, part.measure(shared))
			}
		})
	}
	fmt.Printf("\nSeed %d, scale %g.\n%s\n", *seedFlag, *scaleFlag, report)
}

// lab keeps the binaries and recordings that the parts share, each made when it is first wanted.
type lab struct {
	testing.TB
	dir     string
	scripts map[string][]script
}

func scaled(n int) int { return max(1, int(float64(n)**scaleFlag)) }

func (l lab) current() string {
	return l.build(*binaryFlag, "current", func() string { return root })
}

func (l lab) released() string {
	return l.build(*releaseFlag, release, func() string {
		source := l.TempDir()
		l.run("git", "-C", root, "archive", "-o", filepath.Join(source, "tree.tar"), release)
		l.run("tar", "-C", source, "-xf", filepath.Join(source, "tree.tar"))
		return source
	})
}

func (l lab) build(given, name string, source func() string) string {
	binary := filepath.Join(l.dir, name, "cartproof")
	if _, err := os.Stat(binary); err == nil {
		return binary
	}
	require.NoError(l, os.MkdirAll(filepath.Dir(binary), 0o700))
	if given != "" {
		l.run("cp", given, binary)
	} else {
		l.run("go", "build", "-C", source(), "-o", binary, "./cmd/cartproof")
	}
	return binary
}

// usage is in milliseconds.
type usage struct{ wall, cpu float64 }

// run runs a program that must succeed. Its output goes to the null device.
func (l lab) run(program string, args ...string) usage {
	cmd := exec.CommandContext(l.Context(), program, args...)
	var complaints bytes.Buffer
	cmd.Stderr = &complaints
	wall := elapsed(func() { require.NoError(l, cmd.Run(), "%v: %s", cmd, &complaints) })
	return usage{wall, (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds() * 1000}
}

func elapsed(call func()) (milliseconds float64) {
	began := time.Now()
	call()
	return time.Since(began).Seconds() * 1000
}

// someOf are the flags that choose n tasks by the seed.
func someOf(n int) []string {
	return []string{"--split=train-pool", fmt.Sprint("--seed=", *seedFlag), "-n", strconv.Itoa(n)}
}

// How much dearer a figure may be on ten times the input: that of each part of it, or of the whole.
const (
	forEach  = 1.5
	forWhole = 10 * forEach
)

// atTwoSizes takes the small size before and after the large one, once it is warm.
func atTwoSizes(measure string, most float64, small int, unit string, milliseconds func(size int) float64) row {
	milliseconds(small)
	before, large, after := milliseconds(small), milliseconds(10*small), milliseconds(small)
	return grown(measure, most, small, unit, (before+after)/2, large)
}

func grown(measure string, most float64, size int, unit string, small, large float64) row {
	return figure(measure, "%.2f ms with %d %s; %.2f ms with %d", small, size, unit, large, 10*size).
		against(fmt.Sprintf("at most %g× on the larger", most), large <= most*small)
}

// ratio is a row whose first figure should be at most a share of its second.
func ratio(measure, unit string, ours, theirs float64, whose string, most float64) row {
	return figure(measure, "%.2f %s, against %.2f for %s: %.2f×", ours, unit, theirs, whose, ours/theirs).
		against(fmt.Sprintf("%g×", most), ours <= most*theirs)
}
