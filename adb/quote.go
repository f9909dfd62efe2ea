package adb

import "strings"

// Quote joins args into a command line in which the device's shell reads each one as a single,
// literal word. Plain words stay bare, so the result is easy to read in logs.
//
// No shell word can hold a NUL byte: Run and Stream refuse a script that has one.
func Quote(args ...string) string {
	var line []byte
	for i, arg := range args {
		if i > 0 {
			line = append(line, ' ')
		}
		if isPlain(arg) && (i > 0 || !isKeyword(arg)) {
			line = append(line, arg...)
		} else {
			line = appendQuoted(line, arg)
		}
	}
	return string(line)
}

func appendQuoted(line []byte, word string) []byte {
	line = append(line, '\'')
	for {
		before, after, found := strings.Cut(word, "'")
		line = append(line, before...)
		if !found {
			return append(line, '\'')
		}
		line = append(line, `'\''`...)
		word = after
	}
}

func isPlain(word string) bool {
	for _, c := range []byte(word) {
		alphanumeric := 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9'
		if !alphanumeric && strings.IndexByte("_-./:,+@%", c) < 0 {
			return false
		}
	}
	return word != ""
}

// isKeyword reports whether mksh takes the word as syntax when it starts a command.
func isKeyword(word string) bool {
	switch word {
	case "case", "do", "done", "elif", "else", "esac", "fi", "for", "function",
		"if", "in", "select", "then", "time", "until", "while":
		return true
	}
	return false
}
