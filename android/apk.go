// Package android embeds the store's Android app, which build.sh makes from the
// sources in this folder.
package android

import _ "embed"

//go:embed store.apk
var apk string

// APK returns a copy of the signed, debuggable app.
func APK() []byte { return []byte(apk) }
