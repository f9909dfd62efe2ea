package profile

import (
	"cmp"
	"errors"
	"maps"
	"net/url"
	"os"
	"regexp"
	"slices"
)

var (
	packageName    = regexp.MustCompile(`^[A-Za-z]\w*(\.[A-Za-z]\w*)+$`)
	permissionName = regexp.MustCompile(`^[A-Za-z]\w*(\.\w+)*$`)
	activityName   = regexp.MustCompile(`^([\w.]+/)?[\pL\pN_$]*(\.[\pL\pN_$]+)+$`)
	variableName   = regexp.MustCompile(`^[A-Za-z_]\w*$`)
	identityHash   = regexp.MustCompile(`^[0-9a-f]{32}$`)
	// placeholder also matches the spellings of other template languages, to refuse them.
	placeholder = regexp.MustCompile(`\$?\{+\s*\w+\s*\}+`)
	selects     = regexp.MustCompile(`(?is)^(\s*(--[^\n]*|/\*.*?\*/))*\s*(SELECT|WITH|VALUES)\b`)
	oneWord     = regexp.MustCompile(`^\S+$`)
)

// CheckURL says why a text cannot be a backend's address.
func CheckURL(text string) error {
	address, err := url.Parse(text)
	switch {
	case err != nil || (address.Scheme != "http" && address.Scheme != "https") || address.Hostname() == "":
		return errors.New("must be an http or https URL, such as http://127.0.0.1:8472")
	case address.User != nil || address.RawQuery != "" || address.Fragment != "":
		return errors.New("must have no password, ? or #; the key comes from the environment")
	}
	return nil
}

// IsPackage reports whether a text is the name of an Android package.
func IsPackage(text string) bool { return packageName.MatchString(text) }

// IsReserved reports whether a mirror's name is rather a key of database that was
// indented too far.
func IsReserved(name string) bool {
	return slices.Contains([]string{"outbox", "pending", "revision", "identity_hash"}, name)
}

func (p *Profile) validate(at places) error {
	for _, path := range []string{"backend.url", "app.package", "app.activity"} {
		if at[path] == 0 {
			return at.errorf(path, "is missing")
		}
	}
	if at["database"] == 0 {
		return at.errorf("database", "is missing; to reward on the backend's word alone, write 'database: %s'", None)
	}
	return cmp.Or(p.Backend.validate(at), p.App.validate(at), p.Database.validate(at), p.validateMarker(at), p.Settle.validate(at))
}

func (b Backend) validate(at places) error {
	if err := CheckURL(b.URL); err != nil && b.URL != Builtin {
		return at.errorf("backend.url", "%v", err)
	}
	if b.KeyEnv != "" && !variableName.MatchString(b.KeyEnv) {
		return at.errorf("backend.key_env", "must be the name of an environment variable, such as SHOP_KEY, with no $")
	}
	return nil
}

func (a App) validate(at places) error {
	switch {
	case !IsPackage(a.Package):
		return at.errorf("app.package", "must be a package name, such as com.example.shop")
	case !activityName.MatchString(a.Activity):
		return at.errorf("app.activity", "must be a class name, such as .MainActivity or com.example.shop.ui.Main")
	case slices.ContainsFunc(a.Permissions, func(name string) bool { return !permissionName.MatchString(name) }):
		return at.errorf("app.permissions", "must list permissions' names, such as [CAMERA, android.permission.POST_NOTIFICATIONS]")
	case a.ReversePort > 65535:
		return at.errorf("app.reverse_port", "must be a TCP port, up to 65535")
	case a.Reset != ResetClear && a.Reset != ResetRestart:
		return at.errorf("app.reset", "must be %s or %s", ResetClear, ResetRestart)
	}
	if a.APK != "" && a.APK != Builtin {
		if _, err := os.Stat(a.APK); err != nil {
			return at.errorf("app.apk", "cannot be read: %v", err)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(a.Extras)) {
		for _, found := range placeholder.FindAllString(a.Extras[name], -1) {
			if !slices.Contains([]string{"{token}", "{sid}", "{port}"}, found) {
				return at.errorf("app.extras."+name, "has %.40s, but only {token}, {sid} and {port} are filled in", found)
			}
			if found == "{port}" && a.ReversePort == 0 {
				return at.errorf("app.extras."+name, "has {port}, but app.reverse_port is missing")
			}
		}
	}
	return nil
}

func (d *Database) validate(at places) error {
	switch {
	case d == nil:
		return nil
	case d.Name == "":
		return at.errorf("database.name", "is missing")
	case d.IdentityHash != "" && !identityHash.MatchString(d.IdentityHash):
		return at.errorf("database.identity_hash", "must be 32 hexadecimal digits, as identityHash in Room's exported schema")
	case len(d.Mirrors) == 0:
		return at.errorf("database.mirrors", "is missing; it needs a query for each of the backend's mirror names")
	case d.Outbox != "" && d.Pending != "":
		return at.errorf("database.pending", "is for an app without database.outbox; keep one of them")
	}
	queries := map[string]string{"database.outbox": d.Outbox, "database.pending": d.Pending, "database.revision": d.Revision}
	confirms := d.Outbox != ""
	for _, name := range slices.Sorted(maps.Keys(d.Mirrors)) {
		path, mirror := "database.mirrors."+name, d.Mirrors[name]
		switch {
		case IsReserved(name):
			return at.errorf(path, "is a key of database; indent it less, or give the mirror another name")
		case mirror.Query == "":
			return at.errorf(path+".query", "is missing")
		case mirror.Compare != Equal && mirror.Compare != Subset:
			return at.errorf(path+".compare", "must be %s or %s", Equal, Subset)
		case mirror.OnDemand && mirror.Compare != Subset:
			return at.errorf(path+".on_demand", "needs 'compare: %s'", Subset)
		}
		queries[path+".query"], confirms = mirror.Query, confirms || !mirror.OnDemand
	}
	for _, path := range slices.Sorted(maps.Keys(queries)) {
		if queries[path] != "" && !selects.MatchString(queries[path]) {
			return at.errorf(path, "must be a query that starts with SELECT or WITH")
		}
	}
	if !confirms {
		return at.errorf("database.mirrors", "are all on_demand, so an empty database would confirm anything; add one that is not, or write 'database: %s'", None)
	}
	return nil
}

func (p *Profile) validateMarker(at places) error {
	if m := p.Marker; m != nil {
		switch {
		case m.ResourceID == "":
			return at.errorf("marker.resource_id", "is missing")
		case !oneWord.MatchString(m.ResourceID):
			return at.errorf("marker.resource_id", "must be a view's id, such as com.example.shop:id/root")
		case !m.has("state"):
			return at.errorf("marker.pattern", "needs a group named state, as in (?P<state>idle|busy)")
		}
		for _, group := range m.Pattern.SubexpNames() {
			if !slices.Contains([]string{"", "state", "revision", "inputs", "run"}, group) {
				return at.errorf("marker.pattern", "has the unknown group %.40q; the groups are state, revision, inputs and run", group)
			}
		}
	}
	switch shown := p.Marker.has("revision"); {
	case p.Database == nil:
	case shown && p.Database.Revision == "":
		return at.errorf("marker.pattern", "has a revision group, so database.revision must select the number to compare it with")
	case !shown && p.Database.Revision != "":
		return at.errorf("database.revision", "needs a marker whose pattern has a revision group")
	}
	return nil
}

func (s Settle) validate(at places) error {
	switch {
	case s.Grace > s.Deadline/graceShare:
		return at.errorf("settle.grace", "must be at most a third of settle.deadline, which is %v", s.Deadline)
	case s.Quiet > s.Grace:
		return at.errorf("settle.quiet", "must be at most settle.grace, which is %v; raise that, or settle.deadline", s.Grace)
	case slices.ContainsFunc(s.Busy, func(id string) bool { return !oneWord.MatchString(id) }):
		return at.errorf("settle.busy", "must list views' ids, such as [com.example.shop:id/progress]")
	}
	return nil
}
