package typeface

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestEveryFaceHasBothFilesAndTheShopsLetters(t *testing.T) {
	for _, face := range Names() {
		assert.Equal(t, Of(face, false).File, File(face+"-regular"))
		assert.Equal(t, Of(face, true).File, File(face+"-bold"))
		for _, char := range "Az09$%&é×·…’–" {
			assert.True(t, Of(face, false).Has(char) && Of(face, true).Has(char), "%s lacks %c", face, char)
		}
		t.Log(face, Width(face, "Wireless Headphones with case, $129.99", 100, false), Width(face, "Wireless Headphones with case, $129.99", 100, true))
	}
	for _, name := range []string{"", Roboto, "-bold", "comic-bold", "../roboto-bold"} {
		assert.Nil(t, File(name), name)
	}
}

func TestLinesBreakAtSpaces(t *testing.T) {
	width := Width(Roboto, "one two", 13, false)
	assert.Equal(t, 1, Lines(Roboto, "one two", 13, false, width))
	assert.Equal(t, 2, Lines(Roboto, "one two", 13, false, width-1))
	assert.Equal(t, 3, Lines(Roboto, "one two one two\none", 13, false, width))
}
