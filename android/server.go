package android

import _ "embed"

//go:embed server.jar
var server string

// Server returns a copy of the device server's jar, which build-server.sh makes.
func Server() []byte { return []byte(server) }
