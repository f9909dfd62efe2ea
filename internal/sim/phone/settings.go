package phone

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

type setting struct{ namespace, key string }

func defaultSettings() map[setting]string {
	return map[setting]string{
		{"global", "airplane_mode_on"}:           "0",
		{"global", "transition_animation_scale"}: "1.0",
		{"global", "window_animation_scale"}:     "1.0",
		{"system", "screen_brightness"}:          "102",
		{"system", "screen_off_timeout"}:         "60000",
	}
}

// Setting returns a value of the namespace global, secure or system.
func (p *Phone) Setting(namespace, key string) (value string, found bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	value, found = p.settings[setting{namespace, key}]
	return value, found
}

// PutSetting stores a value. Only hide_error_dialogs and the animation scales have an effect.
func (p *Phone) PutSetting(namespace, key, value string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.settings[setting{namespace, key}] = value
	if strings.HasSuffix(key, "_scale") {
		p.scales[key] = value
	}
}

// AnimationScale returns the value in force. Deleting the setting does not change it.
func (p *Phone) AnimationScale(key string) string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return cmp.Or(p.scales[key], "1.0")
}

// DeleteSetting reports whether there was a value to delete.
func (p *Phone) DeleteSetting(namespace, key string) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	_, found := p.settings[setting{namespace, key}]
	delete(p.settings, setting{namespace, key})
	return found
}

// Settings lists a namespace as KEY=VALUE, sorted.
func (p *Phone) Settings(namespace string) []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	var pairs []string
	for name, value := range p.settings {
		if name.namespace == namespace {
			pairs = append(pairs, name.key+"="+value)
		}
	}
	slices.Sort(pairs)
	return pairs
}

// Clipboard returns the text that the Paste key inserts.
func (p *Phone) Clipboard() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.clipboard
}

// SetClipboard replaces that text.
func (p *Phone) SetClipboard(text string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.clipboard, p.copied = text, time.Now()
}
