package authkey

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"
)

func newHome(t *testing.T) string {
	home := filepath.Join(t.TempDir(), "home")
	t.Setenv(HomeVariable, home)
	t.Setenv(KeyVariable, "")
	return home
}

func TestCallersThatStartTogetherShareOnePrivateKey(t *testing.T) {
	home := newHome(t)
	keys := make([]string, 8)
	var group errgroup.Group
	for i := range keys {
		group.Go(func() (err error) {
			keys[i], _, err = Load()
			return err
		})
	}
	require.NoError(t, group.Wait())
	key, path, err := Load()
	require.NoError(t, err)
	assert.Len(t, key, 52)
	assert.Equal(t, []string{key}, slices.Compact(keys))

	files, err := filepath.Glob(filepath.Join(home, "*"))
	require.NoError(t, err)
	assert.Equal(t, []string{path}, files)
	info, err := os.Stat(path)
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o600), info.Mode().Perm())
}

func TestTheVariableWinsAndMakesNoFile(t *testing.T) {
	home := newHome(t)
	t.Setenv(KeyVariable, " my-key\r")
	key, path, err := Load()
	require.NoError(t, err)
	assert.Equal(t, []string{"my-key", ""}, []string{key, path})
	assert.NoDirExists(t, home)
}

func TestAFileAsEditorsSaveIt(t *testing.T) {
	home := newHome(t)
	require.NoError(t, os.Mkdir(home, 0o700))
	for content, want := range map[string]string{
		"secret": "secret", "\uFEFFsecret\r\n\r\n": "secret", "": "", "secret\nsecond": "", "\xff\xfes\x00e\x00": "",
	} {
		require.NoError(t, os.WriteFile(filepath.Join(home, FileName), []byte(content), 0o600))
		key, _, err := Load()
		assert.Equal(t, want, key)
		if want == "" {
			require.ErrorContains(t, err, FileName+" must hold a key as one line")
			assert.NotContains(t, err.Error(), "secret")
		}
	}
}

func TestAnUnusableHomeNamesTheWayOut(t *testing.T) {
	require.NoError(t, os.WriteFile(newHome(t), nil, 0o600))
	_, _, err := Load()
	require.ErrorContains(t, err, "set CARTPROOF_HOME")
}
