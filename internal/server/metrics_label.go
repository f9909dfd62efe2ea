package server

import "sync"

const (
	maxLabelValues      = 64
	maxLabelValueLength = 64
)

// boundedLabel keeps a label's values few. Its zero value is ready to use.
type boundedLabel struct {
	mu   sync.Mutex
	seen map[string]bool
}

// value returns the value, or "other" once there are too many.
func (b *boundedLabel) value(value string) string {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.seen[value] {
		return value
	}
	if value == "" || len(value) > maxLabelValueLength || len(b.seen) >= maxLabelValues {
		return "other"
	}
	if b.seen == nil {
		b.seen = map[string]bool{}
	}
	b.seen[value] = true
	return value
}
