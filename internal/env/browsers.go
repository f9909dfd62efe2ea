package env

import (
	"context"
	"fmt"
	"slices"

	"github.com/cartproof/cartproof/internal/device/browser"
	"github.com/cartproof/cartproof/internal/rollout/profile"
)

// startChromium returns nil if no browser is asked for.
func (e *Env) startChromium(ctx context.Context) (*browser.Host, error) {
	if e.options.Browsers == 0 {
		return nil, nil
	}
	if !slices.ContainsFunc(e.options.Profiles, func(p *profile.Profile) bool { return browser.Supports(p) == nil }) {
		return nil, browser.Supports(e.options.Profiles[0])
	}
	host, err := browser.Start(ctx, e.options.Chromium)
	if err == nil {
		e.atClose(func(context.Context) error { host.Close(); return nil })
	}
	return host, err
}

func (e *Env) addBrowsers(host *browser.Host) {
	for i := range e.options.Browsers {
		e.browsers = append(e.browsers, e.NewWorker(host.NewBrowser(fmt.Sprintf("browser-%d", i))))
	}
}
