package adb

// Disconnected reports whether a direct device has noticed that its connection is gone.
func (d *Device) Disconnected() bool { return d.link.down(d.epoch.Load()) }
