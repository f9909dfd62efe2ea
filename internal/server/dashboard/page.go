package dashboard

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"io/fs"
	"net/http"
	"strings"
)

//go:embed web
var web embed.FS

// Page is the whole dashboard as one document. A browser cannot send the key for
// a script or a style sheet, and so none is served apart.
type Page struct {
	html string
	// policy lets only that script and that style sheet run, and no string become markup.
	policy string
}

// NewPage joins the embedded files.
func NewPage() Page {
	// The scripts share one scope. Only start.js does anything when it is read.
	style, script := join("web/css/*.css"), join("web/js/*.js")+join("web/start.js")
	return Page{
		html: strings.NewReplacer(
			"<style></style>", "<style>"+style+"</style>",
			`<script type="module"></script>`, `<script type="module">`+script+"</script>",
		).Replace(join("web/index.html")),
		policy: strings.Join([]string{
			"default-src 'none'", "script-src " + digest(script), "style-src " + digest(style),
			"connect-src 'self'", "img-src blob: data:",
			// The storefront, in which a person plays, is on another port.
			"frame-src http: https:",
			"base-uri 'none'", "form-action 'none'", "frame-ancestors 'none'",
			"require-trusted-types-for 'script'", "trusted-types 'none'",
		}, "; "),
	}
}

func join(pattern string) string {
	var text strings.Builder
	names, _ := fs.Glob(web, pattern) // The patterns are well formed, and the files embedded.
	for _, name := range names {
		data, _ := web.ReadFile(name)
		text.Write(data)
	}
	// A browser hashes the text with plain line ends, whatever Git checked out.
	return strings.ReplaceAll(text.String(), "\r\n", "\n")
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

// Write serves the page, which holds no data.
func (p Page) Write(w http.ResponseWriter, status int) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", p.policy)
	w.Header().Set("Referrer-Policy", "no-referrer")
	w.WriteHeader(status)
	_, _ = w.Write([]byte(p.html)) // A browser that has gone will ask again.
}
