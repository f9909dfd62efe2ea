package profile

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/goccy/go-yaml"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxFileSize     = 1 << 20
	defaultDeadline = 30 * time.Second
	defaultQuiet    = time.Second
)

//go:embed store.yaml
var storeYAML []byte

var packageName = regexp.MustCompile(`^[A-Za-z]\w*(\.[A-Za-z]\w*)+$`)

// Default gives the profile of our own store.
func Default() *Profile {
	p, err := Parse(storeYAML)
	if err != nil {
		panic(fmt.Sprintf("the embedded profile is invalid: %v", err))
	}
	return p
}

// Load reads a profile's file, or gives the default for "".
func Load(path string) (*Profile, error) {
	if path == "" {
		return Default(), nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the profile: %w", err)
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(unicode.UTF8.NewDecoder())), maxFileSize+1))
	if err != nil {
		return nil, fmt.Errorf("cannot read the profile: %w", err)
	}
	p, err := Parse(text)
	if err != nil {
		return nil, fmt.Errorf("profile %s: %w", path, err)
	}
	if apk := p.App.APK; apk != "" && apk != Builtin && !filepath.IsAbs(apk) {
		p.App.APK = filepath.Join(filepath.Dir(path), apk)
	}
	return p, nil
}

// Parse reads a profile's text. An unknown key is an error, so that a typo
// cannot switch a check off.
func Parse(text []byte) (*Profile, error) {
	if len(text) > maxFileSize {
		return nil, fmt.Errorf("it is over %d bytes long", maxFileSize)
	}
	var p Profile
	if err := yaml.UnmarshalWithOptions(text, &p, yaml.DisallowUnknownField()); err != nil {
		return nil, errors.New(yaml.FormatError(err, false, false))
	}
	p.fillDefaults()
	return &p, p.validate()
}

func (p *Profile) fillDefaults() {
	p.EnvID = cmp.Or(p.EnvID, p.App.Package)
	p.App.Reset = cmp.Or(p.App.Reset, ResetClear)
	p.Settle.Deadline = cmp.Or(p.Settle.Deadline, defaultDeadline)
	p.Settle.Quiet = cmp.Or(p.Settle.Quiet, defaultQuiet)
	if p.Database != nil {
		for name, mirror := range p.Database.Mirrors {
			mirror.Compare = cmp.Or(mirror.Compare, Equal)
			p.Database.Mirrors[name] = mirror
		}
	}
}

func (p *Profile) validate() error {
	address, err := url.Parse(p.Backend.URL)
	isHTTP := err == nil && (address.Scheme == "http" || address.Scheme == "https") && address.Host != ""
	switch {
	case p.Backend.URL != Builtin && !isHTTP:
		return fmt.Errorf("backend.url must be an http or https URL, or %s", Builtin)
	case !packageName.MatchString(p.App.Package):
		return errors.New("app.package must be a package name, such as com.example.shop")
	case p.App.Activity == "":
		return errors.New("app.activity is missing")
	case p.App.ReversePort < 0 || p.App.ReversePort > 65535:
		return errors.New("app.reverse_port must be a TCP port")
	case p.App.Reset != ResetClear && p.App.Reset != ResetRestart:
		return fmt.Errorf("app.reset must be %s or %s", ResetClear, ResetRestart)
	case p.Settle.Quiet < 0 || p.Settle.Deadline <= p.Settle.Quiet:
		return errors.New("settle.deadline must be longer than settle.quiet")
	}
	if p.Database != nil {
		if err := p.Database.validate(); err != nil {
			return err
		}
	}
	return p.validateMarker()
}

func (d *Database) validate() error {
	if d.Name == "" {
		return errors.New("database.name is missing")
	}
	if len(d.Mirrors) == 0 {
		return errors.New("database.mirrors needs a query for each of the backend's mirror names")
	}
	for _, name := range slices.Sorted(maps.Keys(d.Mirrors)) {
		switch mirror := d.Mirrors[name]; {
		case mirror.Query == "":
			return fmt.Errorf("database.mirrors.%s.query is missing", name)
		case mirror.Compare != Equal && mirror.Compare != Subset:
			return fmt.Errorf("database.mirrors.%s.compare must be %s or %s", name, Equal, Subset)
		}
	}
	return nil
}

func (p *Profile) validateMarker() error {
	showsRevision := false
	if m := p.Marker; m != nil {
		if m.ResourceID == "" || m.Pattern == nil || m.Pattern.SubexpIndex("state") < 0 {
			return errors.New("marker needs a resource_id, and a pattern with a group named state")
		}
		for _, group := range m.Pattern.SubexpNames() {
			if !slices.Contains([]string{"", "state", "revision", "inputs", "run"}, group) {
				return fmt.Errorf("marker.pattern has the unknown group %q; the groups are state, revision, inputs and run", group)
			}
		}
		showsRevision = m.Pattern.SubexpIndex("revision") >= 0
	}
	if p.Database != nil && showsRevision != (p.Database.Revision != "") {
		return errors.New("database.revision and a revision group in marker.pattern go together")
	}
	return nil
}
