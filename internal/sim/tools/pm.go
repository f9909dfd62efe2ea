package tools

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/cartproof/cartproof/internal/sim/apk"
	"github.com/cartproof/cartproof/internal/sim/failures"
	"github.com/cartproof/cartproof/internal/sim/shell"
	"github.com/cartproof/cartproof/internal/sim/vfs"
)

func (t *tools) pm(p *shell.Process) int {
	w := newWords(p)
	switch w.verb {
	case "list":
		return t.listPackages(w)
	case "install":
		return t.install(w)
	case "resolve-activity":
		return t.resolveActivity(w)
	case "path", "clear", "grant", "uninstall":
	default:
		return w.unknownCommand()
	}
	name, status := w.operand()
	if status != 0 {
		return status
	}
	switch w.verb {
	case "path":
		pkg, found := t.phone.Package(name)
		if !found {
			return 1
		}
		return w.Printf("package:%s\n", pkg.APKPath())
	case "grant":
		if !t.isForCurrentUser(w) {
			return 0
		}
		if err := t.phone.Grant(name, w.next()); err != nil {
			return w.throw("java.lang.SecurityException: " + err.Error())
		}
		return 0
	case "clear":
		if !t.isForCurrentUser(w) {
			break
		}
		if t.phone.ClearData(name) != nil {
			fmt.Fprintln(w.Stderr, "Failed")
			return 1
		}
	default:
		if t.phone.Uninstall(name) != nil {
			return failure(w, "DELETE_FAILED_INTERNAL_ERROR")
		}
	}
	return w.Printf("Success\n")
}

// isForCurrentUser is needed as pm, unlike am, acts for user 0 by default. Other users have no data here.
func (t *tools) isForCurrentUser(w *words) bool {
	return cmp.Or(w.user, "0") == strconv.Itoa(t.phone.CurrentUser())
}

func failure(w *words, reason string) int {
	w.Printf("Failure [%s]\n", reason)
	return 1
}

func (t *tools) listPackages(w *words) int {
	if kind := w.next(); kind != "packages" {
		w.Printf("Error: unknown list type '%s'\n", kind)
		return exitException
	}
	given := map[string]bool{}
	for option := w.option(); option != ""; option = w.option() {
		if !slices.Contains([]string{"-f", "-3", "-s", "-e"}, option) {
			return w.unknownOption(option)
		}
		given[option] = true
	}
	var listed []string
	filter := w.next()
	for _, pkg := range t.phone.Packages() {
		if given["-3"] && pkg.System || given["-s"] && !pkg.System || !strings.Contains(pkg.Package, filter) {
			continue
		}
		prefix := "package:"
		if given["-f"] {
			prefix += pkg.APKPath() + "="
		}
		listed = append(listed, prefix+pkg.Package)
	}
	return lines(w.Process, listed)
}

func (t *tools) install(w *words) int {
	size := int64(-1)
	for option := w.option(); option != ""; option = w.option() {
		switch option {
		case "-r", "-t", "-g", "-d":
		case "-S":
			var err error
			if size, err = strconv.ParseInt(w.next(), 10, 64); err != nil || size <= 0 {
				return w.illegal("Size must be positive")
			}
		default:
			return w.unknownOption(option)
		}
	}
	var file []byte
	var err error
	switch name := w.next(); {
	case name != "" && name != "-":
		if file, err = w.ReadFile(name); err != nil {
			return w.illegal("Error: Can't open file: %s", name)
		}
	case size < 0:
		return w.illegal("Error: must either specify a package size or an APK file")
	case size > vfs.Capacity:
		return failure(w, "INSTALL_FAILED_INSUFFICIENT_STORAGE")
	default:
		if file, err = vfs.ReadAll(io.LimitReader(w.Stdin, size)); err != nil || int64(len(file)) < size {
			return failure(w, "INSTALL_FAILED_INVALID_APK: the stream ended early")
		}
	}
	switch err := t.phone.Install(file); {
	case errors.Is(err, apk.ErrNotAPK):
		return failure(w, "INSTALL_PARSE_FAILED_NOT_APK: "+err.Error())
	case errors.Is(err, apk.ErrMalformed):
		return failure(w, "INSTALL_PARSE_FAILED_MANIFEST_MALFORMED: "+err.Error())
	case err != nil:
		return failure(w, "INSTALL_FAILED_NO_MATCHING_ABIS: "+err.Error())
	}
	return w.Printf("Success\n")
}

func (t *tools) resolveActivity(w *words) int {
	in, status := w.intent("--brief", "--components")
	if status != 0 {
		return status
	}
	if slices.Contains(in.categories, categoryHome) {
		switch {
		case t.phone.Failures.Fires(failures.FallbackHome):
			return w.Printf("com.android.settings/.FallbackHome\n")
		case t.phone.Failures.Fires(failures.SetupHome):
			return w.Printf("com.android.sdksetup/.DefaultActivity\n")
		}
	}
	pkg, found := t.resolve(in)
	if !found {
		return w.Printf("No activity found\n")
	}
	if !slices.Contains(in.switches, "--components") {
		w.Printf("priority=0 preferredOrder=0 match=0x108000 specificIndex=-1 isDefault=true\n")
	}
	if len(in.switches) == 0 {
		return w.Printf("ActivityInfo:\n  name=%s\n  packageName=%s\n", pkg.Class(), pkg.Package)
	}
	return w.Printf("%s\n", pkg.Component())
}
