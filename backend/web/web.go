// Package web is the storefront's page: a third thin front end, which draws a
// wire.Screen as HTML. Its files are the same for every session, and hold no shop
// rule. What a session shows comes from the storefront's calls, and is only ever
// set as text.
//
// The content security policy allows only the page's own files, and forbids setting markup at all.
// The credential is in the URL's fragment, so it is in no request line or referrer, and there are
// no cookies. A player's credential is a ticket: the session's token, encrypted with the store's
// key. It gives that session's screens and instruction, but no verdict, no task id and no way round
// the count of turns.
package web

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"path"
)

// The page has two addresses. A credential follows in the fragment, which a
// browser puts in no request line and no referrer.
const (
	// ShopPath takes a session's token. Whoever drives the browser notes the turns.
	ShopPath = "/shop"
	// PlayPath takes a ticket. The page shows the task too, and the store counts the turns.
	PlayPath = "/play"

	filesPath = "/web/"
)

// policy allows the page's own files and calls, and no way to turn text into markup.
// The page may be framed: it has no cookie, so a frame shows only a session that
// its parent knows already.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

//go:embed static
var static embed.FS

// URL returns the address at which a browser opens a session, by ShopPath or PlayPath.
func URL(storefront, page, credential string) string {
	return storefront + page + "#" + url.PathEscape(credential)
}

// Version is a digest of the page's files.
func Version() string {
	digest := sha256.New()
	for _, name := range names() {
		content, _ := static.ReadFile(name) // It was just listed.
		digest.Write(content)
	}
	return fmt.Sprintf("%.6x", digest.Sum(nil))
}

// Mount adds the page and its files to the storefront.
func Mount(mux *http.ServeMux) {
	mux.Handle("GET "+ShopPath, file("static/page.html"))
	mux.Handle("GET "+PlayPath, file("static/page.html"))
	for _, name := range names() {
		mux.Handle("GET "+filesPath+path.Base(name), file(name))
	}
}

// names lists the files of the page, in order.
func names() []string {
	list, _ := fs.Glob(static, "static/*") // The pattern is sound.
	return list
}

func file(name string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", policy)
		header.Set("Referrer-Policy", "no-referrer")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cross-Origin-Opener-Policy", "same-origin")
		header.Set("Cache-Control", "no-store")
		http.ServeFileFS(w, r, static, name)
	})
}
