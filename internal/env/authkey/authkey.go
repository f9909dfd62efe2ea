// Package authkey finds the bearer key that guards the private APIs.
package authkey

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/cartproof/cartproof/internal/atomicfile"
)

// The environment variables, and the file that holds a key which was made here.
const (
	KeyVariable  = "CARTPROOF_VERIFY_KEY"
	HomeVariable = "CARTPROOF_HOME"
	FileName     = "verify.key"
)

// Home returns CARTPROOF_HOME, which is ~/.cartproof by default. It may not exist yet.
func Home() (string, error) {
	if home := os.Getenv(HomeVariable); home != "" {
		return home, nil
	}
	user, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("%w; set %s to a folder for cartproof's own files", err, HomeVariable)
	}
	return filepath.Join(user, ".cartproof"), nil
}

// Load returns the key in CARTPROOF_VERIFY_KEY, with no path. Without that it returns
// the key in the home folder's file, which it makes on first use.
func Load() (key, path string, err error) {
	if key := clean(os.Getenv(KeyVariable)); key != "" {
		return checked(key, "", KeyVariable)
	}
	home, err := Home()
	if err != nil {
		return "", "", err
	}
	path = filepath.Join(home, FileName)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		if err = create(path); err == nil {
			data, err = os.ReadFile(path)
		}
	}
	if err != nil {
		return "", "", fmt.Errorf("the key file: %w; set %s to a folder that you can write to, or set %s", err, HomeVariable, KeyVariable)
	}
	return checked(clean(string(data)), path, path)
}

// clean drops what editors and shells put around a line.
func clean(text string) string { return strings.TrimSpace(strings.TrimPrefix(text, "\uFEFF")) }

// checked refuses a key that no header could carry. It never quotes the key.
func checked(key, path, source string) (string, string, error) {
	if key == "" || strings.ContainsFunc(key, func(r rune) bool { return r < ' ' || r > '~' }) {
		return "", "", fmt.Errorf("%s must hold a key as one line of ASCII text; fix it, or remove it to have a key made", source)
	}
	return key, path, nil
}

// create keeps the first key that is written, so that processes which start together all read one.
func create(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	err := atomicfile.Write(path, atomicfile.Options{Private: true}, func(file io.Writer) error {
		_, err := io.WriteString(file, rand.Text()+rand.Text()+"\n")
		return err
	})
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	return err
}
