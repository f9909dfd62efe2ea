package httpapi

import (
	"net/http"
	"strconv"

	"github.com/cartproof/cartproof/backend/typeface"
)

// fonts serves the files of the typefaces, which say nothing of any session.
func fonts(missing http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		file := typeface.File(r.PathValue("name"))
		if file == nil {
			missing.ServeHTTP(w, r)
			return
		}
		w.Header().Set("Content-Type", "font/sfnt")
		w.Header().Set("Content-Length", strconv.Itoa(len(file)))
		w.Header().Set("Cache-Control", "max-age=86400")
		_, _ = w.Write(file) // The front end asks again.
	})
}
