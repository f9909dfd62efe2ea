package export

import (
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/cartproof/cartproof/internal/atomicfile"
)

// ImagesBeside returns the folder for the pictures of an exported file.
func ImagesBeside(file string) string {
	return strings.TrimSuffix(file, filepath.Ext(file)) + "-images"
}

// imageFolder holds copies of the prompts' pictures, so that an export outlives its episodes.
// Each is named by its content, so a repeat is stored once, and no export spoils another's.
type imageFolder string

// save returns the absolute path of the picture in a data URL.
func (f imageFolder) save(dataURL string) (string, error) {
	if f == "" {
		return "", errors.New("this format keeps screenshots in a folder beside the file; name one with -o")
	}
	kind, encoded, _ := strings.Cut(strings.TrimPrefix(dataURL, "data:image/"), ";base64,")
	if kind != "png" && kind != "jpeg" {
		return "", errors.New("a stored screenshot is neither a PNG nor a JPEG")
	}
	sum := sha256.Sum256([]byte(encoded))
	path, err := filepath.Abs(filepath.Join(string(f), fmt.Sprintf("%x.%s", sum[:16], kind)))
	if err != nil {
		return "", err
	}
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	if err := os.MkdirAll(string(f), 0o700); err != nil {
		return "", err
	}
	return path, atomicfile.Write(path, atomicfile.Options{Replace: true, Private: true}, func(w io.Writer) error {
		_, err := io.Copy(w, base64.NewDecoder(base64.StdEncoding, strings.NewReader(encoded)))
		return err
	})
}
