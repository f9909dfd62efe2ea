package trajectory

import (
	"crypto/rand"
	"regexp"
	"strings"
	"time"
)

var idPattern = regexp.MustCompile(`^\d{8}-\d{9}-[a-z2-7]{12}$`)

// NewID makes an episode's id. Ids sort by time and never collide, across hosts too.
func NewID(now time.Time) string {
	return strings.Replace(now.UTC().Format("20060102-150405.000"), ".", "", 1) + "-" + strings.ToLower(rand.Text()[:12])
}

// IsID reports whether NewID could have made the text, which is then safe as a file's name.
func IsID(text string) bool { return idPattern.MatchString(text) }
