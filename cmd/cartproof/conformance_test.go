package main

import "testing"

func TestConformanceWantsADeviceAndTasks(t *testing.T) {
	mustRefuse(t, cartproofCommand(t, "conformance"), "--device SERIAL")
	mustRefuse(t, cartproofCommand(t, "conformance", "--device", "x", "-n", "0"), "-n must be at least 1")
}
