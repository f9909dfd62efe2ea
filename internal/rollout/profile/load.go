package profile

import (
	"bytes"
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxFileSize     = 1 << 20
	defaultDeadline = 30 * time.Second
	defaultQuiet    = time.Second
	// The grace is at most this share of the deadline, which leaves the half that
	// a difference must stand still for.
	graceShare = 3
)

//go:embed store.yaml
var storeYAML []byte

// Default returns the profile of our own store.
func Default() *Profile {
	p, err := Parse(storeYAML)
	if err != nil {
		panic(fmt.Sprintf("the embedded profile is invalid: %v", err))
	}
	return p
}

// Load reads a profile's file, or returns the default for "".
func Load(path string) (*Profile, error) {
	if path == "" {
		return Default(), nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the profile: %w", err)
	}
	defer file.Close()
	p, err := read(file, filepath.Dir(path))
	if err != nil {
		return nil, fmt.Errorf("profile %s: %w", path, err)
	}
	return p, nil
}

// Parse reads a profile's text. An unknown, doubled or empty key is an error, so
// that no slip can switch a check off. An error names its line.
func Parse(text []byte) (*Profile, error) { return read(bytes.NewReader(text), ".") }

func read(file io.Reader, dir string) (*Profile, error) {
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(unicode.UTF8.NewDecoder())), maxFileSize+1))
	if err != nil {
		return nil, err
	}
	if len(text) > maxFileSize {
		return nil, errors.New("it is over the limit of 1 MiB")
	}
	p := new(Profile)
	at, err := decode(text, p)
	if err != nil {
		return nil, err
	}
	p.fillDefaults(dir)
	if err := p.validate(at); err != nil {
		return nil, err
	}
	return p, nil
}

func (p *Profile) fillDefaults(dir string) {
	p.EnvID = cmp.Or(p.EnvID, p.App.Package)
	p.App.Reset = Reset(strings.ToLower(string(cmp.Or(p.App.Reset, ResetClear))))
	if apk := p.App.APK; apk != "" && apk != Builtin && !filepath.IsAbs(apk) {
		p.App.APK = filepath.Join(dir, apk)
	}
	s := &p.Settle
	s.Deadline = cmp.Or(s.Deadline, max(defaultDeadline, graceShare*s.Grace, graceShare*s.Quiet))
	s.Grace = cmp.Or(s.Grace, s.Deadline/graceShare)
	s.Quiet = cmp.Or(s.Quiet, min(defaultQuiet, s.Grace))
	if p.Database == nil {
		return
	}
	p.Database.IdentityHash = strings.ToLower(p.Database.IdentityHash)
	for name, mirror := range p.Database.Mirrors {
		mirror.Compare = Compare(strings.ToLower(string(cmp.Or(mirror.Compare, Equal))))
		p.Database.Mirrors[name] = mirror
	}
}
