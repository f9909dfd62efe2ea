package adb

// Disconnected reports whether a direct device has noticed that its connection is gone.
func (d *Device) Disconnected() bool {
	_, live := d.link.(*directLink).live()
	return !live
}
