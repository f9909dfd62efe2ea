package env

import (
	"context"
	"fmt"
	"slices"

	"github.com/cartproof/cartproof/internal/device/browser"
	"github.com/cartproof/cartproof/internal/rollout/profile"
)

// startChromium returns nil if no browser is asked for.
func (r *Env) startChromium(ctx context.Context) (*browser.Host, error) {
	if r.options.Browsers == 0 {
		return nil, nil
	}
	if !slices.ContainsFunc(r.options.Profiles, func(p *profile.Profile) bool { return browser.Supports(p) == nil }) {
		return nil, browser.Supports(r.options.Profiles[0])
	}
	host, err := browser.Start(ctx, r.options.Chromium)
	if err == nil {
		r.atClose(func(context.Context) error { host.Close(); return nil })
	}
	return host, err
}

func (r *Env) addBrowsers(host *browser.Host) {
	for i := range r.options.Browsers {
		r.browsers = append(r.browsers, r.NewWorker(host.NewBrowser(fmt.Sprintf("browser-%d", i))))
	}
}
