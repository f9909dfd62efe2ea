package prompt

import (
	"net/http"

	"github.com/segmentio/asm/base64"
)

// Message is one message of a chat.
type Message struct {
	Role string `json:"role"`
	// Content is a string, or a []Part if there is a picture.
	Content any `json:"content"`
	// Weight is for training data: 0 keeps a message out of the loss.
	Weight *int `json:"weight,omitempty"`
}

// Part is a text or a picture.
type Part struct {
	Type  string `json:"type"`
	Text  string `json:"text,omitempty"`
	Image *Image `json:"image_url,omitempty"`
}

// Image names a picture.
type Image struct {
	URL string `json:"url"`
}

// DataURL holds a screenshot in a URL.
func DataURL(file []byte) string {
	head := "data:" + http.DetectContentType(file) + ";base64,"
	url := make([]byte, len(head)+base64.StdEncoding.EncodedLen(len(file)))
	base64.StdEncoding.Encode(url[copy(url, head):], file)
	return string(url)
}
