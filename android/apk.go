package android

import _ "embed"

//go:embed store.apk
var apk string

// APK returns a copy of the signed, debuggable app.
func APK() []byte { return []byte(apk) }
