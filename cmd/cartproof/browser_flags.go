package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/cartproof/cartproof/internal/device/browser"
	"github.com/cartproof/cartproof/internal/env"
)

// maxBrowsers turns a slip of the finger into a message: each is a process.
const maxBrowsers = 1000

// browserFlags ask for episodes in Chromium.
type browserFlags struct {
	count    int
	chromium string
}

func (f *browserFlags) register(cmd *cobra.Command) {
	cmd.Flags().IntVar(&f.count, "browser", 0, "play the web storefront in `N` contexts of a headless Chromium")
	cmd.Flags().StringVar(&f.chromium, "chromium", "", "the `program or URL` of that Chromium or a remote CDP endpoint (default: "+browser.Variable+", or else from PATH)")
}

func (f *browserFlags) apply(options *env.Options) error {
	if f.count < 0 || f.count > maxBrowsers {
		return fmt.Errorf("--browser must be from 1 to %d", maxBrowsers)
	}
	if f.count == 0 && f.chromium != "" {
		return errors.New("--chromium does nothing alone; add --browser N")
	}
	options.Browsers, options.Chromium = f.count, cmp.Or(f.chromium, os.Getenv(browser.Variable))
	return nil
}
