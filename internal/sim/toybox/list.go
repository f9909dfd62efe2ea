package toybox

import (
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"github.com/cartproof/cartproof/internal/sim/vfs"
)

type listed struct {
	name string
	vfs.Info
}

func ls(c *call) int {
	if len(c.operands) == 0 {
		c.operands = []string{"."}
	}
	slices.Sort(c.operands)
	var files, dirs []listed
	status := c.eachOperand(func(name string) error {
		describe := c.Machine.Files.Stat
		if c.has("dl") && !strings.HasSuffix(name, "/") {
			describe = c.Machine.Files.Lstat
		}
		info, err := describe(c.User, c.Path(name))
		if err == nil && info.IsDir() && !c.has("d") {
			dirs = append(dirs, listed{name, info})
		} else if err == nil {
			files = append(files, listed{name, info})
		}
		return err
	})
	var out strings.Builder
	c.list(&out, files)
	for _, dir := range dirs {
		entries, err := c.entries(dir)
		if status = max(status, c.Check(dir.name, err)); err != nil {
			continue
		}
		if out.Len() > 0 {
			out.WriteString("\n")
		}
		if len(c.operands) > 1 {
			out.WriteString(dir.name + ":\n")
		}
		if c.has("l") {
			var blocks int64
			for _, entry := range entries {
				blocks += (entry.Size() + 4095) / 4096 * 4
			}
			fmt.Fprintf(&out, "total %d\n", blocks)
		}
		c.list(&out, entries)
	}
	return max(status, c.Printf("%s", out.String()))
}

func (c *call) entries(dir listed) ([]listed, error) {
	infos, err := c.Machine.Files.ReadDir(c.User, c.Path(dir.name))
	var entries []listed
	if c.has("a") {
		parent, _ := c.Stat(dir.name + "/..") // reachable, as dir is
		entries = []listed{{".", dir.Info}, {"..", parent}}
	}
	for _, info := range infos {
		if c.has("aA") || !strings.HasPrefix(info.Name(), ".") {
			entries = append(entries, listed{info.Name(), info})
		}
	}
	return entries, err
}

func (c *call) list(out *strings.Builder, entries []listed) {
	ownerWidth, sizeWidth := 0, 0
	for _, entry := range entries {
		ownerWidth = max(ownerWidth, len(entry.Owner.Name))
		sizeWidth = max(sizeWidth, len(strconv.FormatInt(entry.Size(), 10)))
	}
	for _, entry := range entries {
		if c.has("l") {
			fmt.Fprintf(out, "%s 1 %-*s %-*s %*d %s ", modeText(entry.Mode()), ownerWidth, entry.Owner.Name,
				ownerWidth, entry.Owner.Name, sizeWidth, entry.Size(), entry.ModTime().UTC().Format("2006-01-02 15:04"))
			if entry.Target != "" {
				entry.name += " -> " + entry.Target
			}
		}
		out.WriteString(entry.name + "\n")
	}
}

// kind returns the letter and the words for a file's type.
func kind(mode fs.FileMode) (letter, words string) {
	switch {
	case mode.IsDir():
		return "d", "directory"
	case mode&fs.ModeSymlink != 0:
		return "l", "symbolic link"
	case mode&fs.ModeDevice != 0:
		return "c", "character device"
	}
	return "-", "regular file"
}

func modeText(mode fs.FileMode) string {
	letter, _ := kind(mode)
	return letter + mode.Perm().String()[1:]
}

const statLayout = "  File: %n\n  Size: %s\t %F\n Inode: %i\nAccess: (0%a/%A)\tUid: (%u/%U)\tGid: (%g/%G)\nModify: %y"

func stat(c *call) int {
	layout := c.option('c', statLayout)
	describe, status := c.Machine.Files.Lstat, 0
	if c.has("L") {
		describe = c.Machine.Files.Stat
	}
	for _, name := range c.operands {
		info, err := describe(c.User, c.Path(name))
		if err == nil {
			err = c.println(formatStat(layout, name, info))
		}
		status = max(status, c.Check("'"+name+"'", err))
	}
	return status
}

func formatStat(layout, name string, info vfs.Info) string {
	var out strings.Builder
	for {
		before, after, _ := strings.Cut(layout, "%")
		out.WriteString(before)
		if after == "" {
			return out.String()
		}
		out.WriteString(statField(after[0], name, info))
		layout = after[1:]
	}
}

// statField knows one time for each file, which stands for all three.
func statField(letter byte, name string, info vfs.Info) string {
	switch letter {
	case '%':
		return "%"
	case 'n':
		return name
	case 's':
		return strconv.FormatInt(info.Size(), 10)
	case 'i':
		return strconv.FormatUint(info.Inode, 10)
	case 'a':
		return strconv.FormatUint(uint64(info.Mode().Perm()), 8)
	case 'A':
		return modeText(info.Mode())
	case 'F':
		if info.Mode().IsRegular() && info.Size() == 0 {
			return "regular empty file"
		}
		_, words := kind(info.Mode())
		return words
	case 'u', 'g':
		return strconv.Itoa(info.Owner.ID)
	case 'U', 'G':
		return info.Owner.Name
	case 'x', 'y', 'z':
		return info.ModTime().UTC().Format("2006-01-02 15:04:05.000000000 -0700")
	case 'X', 'Y', 'Z':
		return strconv.FormatInt(info.ModTime().Unix(), 10)
	}
	return "?"
}
