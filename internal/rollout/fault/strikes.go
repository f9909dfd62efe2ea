package fault

// MaxStrikes is how many faults in a row take a device out of use.
const MaxStrikes = 3

// Strikes counts one device's faults in a row. A failure of the agent or the backend
// says nothing of the device, so it neither counts nor clears the count.
type Strikes int

// Add records how an episode ended: with a fault, or with a reward if cause is nil.
// It reports whether that episode is a reason to take the device out of use.
func (s *Strikes) Add(cause *Fault) (out bool) {
	switch {
	case cause == nil:
		*s = 0
	case cause.Code.BlamesDevice():
		*s++
		return *s >= MaxStrikes
	}
	return false
}
