package toybox

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/cartproof/cartproof/internal/sim/vfs"
)

const maxLine = 16 << 20

// errEnough stops the reading of lines early.
var errEnough = errors.New("enough")

func (c *call) eachLine(do func(name, line string) error) int {
	return c.eachInput(func(name string, in io.Reader) error {
		lines := bufio.NewScanner(in)
		lines.Buffer(nil, maxLine)
		for lines.Scan() {
			if err := do(name, lines.Text()); errors.Is(err, errEnough) {
				return nil
			} else if err != nil {
				return err
			}
		}
		return lines.Err()
	})
}

func (c *call) println(line string) error {
	_, err := io.WriteString(c.Stdout, line+"\n")
	return err
}

func (c *call) grepPattern() (*regexp.Regexp, error) {
	pattern, given := c.options['e']
	if !given {
		if len(c.operands) == 0 {
			return nil, errors.New("no REGEX")
		}
		pattern, c.operands = c.operands[0], c.operands[1:]
	}
	switch {
	case c.has("F"):
		pattern = regexp.QuoteMeta(pattern)
	case !c.has("E"):
		// In a basic expression, a backslash turns these on instead of off.
		swaps := []string{`\\`, `\\`}
		for _, char := range strings.Split("(){}|+?", "") {
			swaps = append(swaps, `\`+char, char, char, `\`+char)
		}
		pattern = strings.NewReplacer(swaps...).Replace(pattern)
	}
	if c.has("i") {
		pattern = "(?i)" + pattern
	}
	return regexp.Compile(pattern)
}

func grep(c *call) int {
	pattern, err := c.grepPattern()
	most := int64(-1)
	if err == nil && c.has("m") {
		most, err = size(c.options['m'])
	}
	if err != nil {
		c.Failf("%v", err)
		return 2
	}
	counts := map[string]int64{}
	label := func(name string) string {
		if len(c.operands) > 1 {
			return name + ":"
		}
		return ""
	}
	status := c.eachLine(func(name, line string) error {
		if pattern.MatchString(line) == c.has("v") {
			return nil
		}
		counts[name]++
		shown := []string{line}
		if c.has("o") {
			shown = slices.DeleteFunc(pattern.FindAllString(line, -1), func(match string) bool { return match == "" })
		}
		for i := 0; i < len(shown) && !c.has("cq"); i++ {
			if err := c.println(label(name) + shown[i]); err != nil {
				return err
			}
		}
		if c.has("q") || counts[name] == most {
			return errEnough
		}
		return nil
	})
	for i := 0; i < len(c.operands) && c.has("c"); i++ {
		c.Printf("%s%d\n", label(c.operands[i]), counts[c.operands[i]])
	}
	if status != 0 {
		return max(status, 2)
	}
	return 1 - min(1, len(counts))
}

func cut(c *call) int {
	delimiter := c.option('d', "\t")
	var ranges [][2]int
	for part := range strings.SplitSeq(c.options['f'], ",") {
		low, high, isRange := strings.Cut(part, "-")
		if !isRange {
			high = low
		} else if high == "" {
			high = strconv.Itoa(maxLine)
		}
		from, errFrom := strconv.Atoi(low)
		to, errTo := strconv.Atoi(high)
		if errFrom != nil || errTo != nil || delimiter == "" {
			return c.Failf("needs -f with a list of fields")
		}
		ranges = append(ranges, [2]int{from, to})
	}
	return c.eachLine(func(_, line string) error {
		if !strings.Contains(line, delimiter) {
			return c.println(line)
		}
		var kept []string
		for i, field := range strings.Split(line, delimiter) {
			if slices.ContainsFunc(ranges, func(r [2]int) bool { return r[0] <= i+1 && i+1 <= r[1] }) {
				kept = append(kept, field)
			}
		}
		return c.println(strings.Join(kept, delimiter))
	})
}

func sortCommand(c *call) int {
	var lines []string
	status := c.eachInput(func(_ string, in io.Reader) error {
		data, err := vfs.ReadAll(in)
		for line := range strings.Lines(string(data)) {
			lines = append(lines, strings.TrimSuffix(line, "\n")+"\n")
		}
		return err
	})
	if slices.Sort(lines); c.has("u") {
		lines = slices.Compact(lines)
	}
	if c.has("r") {
		slices.Reverse(lines)
	}
	return max(status, c.Printf("%s", strings.Join(lines, "")))
}

func wc(c *call) int {
	all, width := !c.has("lwc"), 0
	if len(c.operands) > 1 || len(c.operands) == 0 && len(c.options) != 1 {
		width = 7
	}
	var total [3]int
	report := func(counts [3]int, name string) error {
		var columns []string
		for i, letter := range []string{"l", "w", "c"} {
			if all || c.has(letter) {
				columns = append(columns, fmt.Sprintf("%*d", width, counts[i]))
			}
		}
		if name != "-" {
			columns = append(columns, name)
		}
		return c.println(strings.Join(columns, " "))
	}
	status := c.eachInput(func(name string, in io.Reader) error {
		data, err := vfs.ReadAll(in)
		if err != nil {
			return err
		}
		counts := [3]int{bytes.Count(data, []byte("\n")), 0, len(data)}
		for range bytes.FieldsSeq(data) {
			counts[1]++
		}
		for i, count := range counts {
			total[i] += count
		}
		return report(counts, name)
	})
	if len(c.operands) > 1 {
		status = max(status, c.Check("write", report(total, "total")))
	}
	return status
}

func seq(c *call) int {
	bounds := append([]string{"1"}, c.operands...)[len(c.operands)-1:]
	first, errFirst := strconv.Atoi(bounds[0])
	last, errLast := strconv.Atoi(bounds[1])
	if errFirst != nil || errLast != nil {
		return c.Failf("not integer: %s", strings.Join(c.operands, " "))
	}
	var err error
	for n := first; n <= last && err == nil; n++ {
		err = errors.Join(c.Ctx.Err(), c.println(strconv.Itoa(n)))
	}
	return c.Check("write", err)
}

func yes(c *call) int {
	line := "y"
	if len(c.operands) > 0 {
		line = strings.Join(c.operands, " ")
	}
	block := strings.Repeat(line+"\n", 1+1024/(len(line)+1))
	for c.Ctx.Err() == nil {
		if _, err := fmt.Fprint(c.Stdout, block); err != nil {
			return c.Check("write", err)
		}
	}
	return c.Check("write", c.Ctx.Err())
}

func basename(c *call) int {
	base := path.Base(c.operands[0])
	if len(c.operands) == 2 && base != c.operands[1] {
		base = strings.TrimSuffix(base, c.operands[1])
	}
	return c.Printf("%s\n", base)
}

func dirname(c *call) int { return c.Printf("%s\n", path.Dir(path.Clean(c.operands[0]))) }
