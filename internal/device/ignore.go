package device

import "github.com/cartproof/cartproof/internal/rollout/action"

// Ignores reports whether a gesture asks for what is so already: open_app in the app,
// or Home or Back on the launcher.
func (b *Bridge) Ignores(g action.Gesture) bool {
	if b.shown.place == onLauncher {
		return !b.opensApp(g)
	}
	return g.Type == action.OpenApp
}
