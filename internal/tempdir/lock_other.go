//go:build !unix

package tempdir

import (
	"errors"
	"os"
)

// lock cannot take a folder here, so none is ever swept.
func lock(string) (*os.File, error) { return nil, errors.ErrUnsupported }
