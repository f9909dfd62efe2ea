package phone

import (
	"cmp"
	"fmt"
	"image"
	"time"
)

// The default phone.
const (
	APILevel = 35
	Width    = 720
	Height   = 1600
)

// Every screen is widthDP density-independent pixels wide.
const (
	widthDP     = 360
	baseDensity = 160
)

// Spec says which phone to be. Each zero field is the default phone's.
type Spec struct {
	API           int
	Width, Height int
	// Cutout is how many pixels a camera takes from the top of the screen.
	Cutout int
	// KillDelay is how long after a stop API 34 kills the app's next process; a second on Android.
	KillDelay time.Duration
}

func (s Spec) withDefaults() Spec {
	return Spec{cmp.Or(s.API, APILevel), cmp.Or(s.Width, Width), cmp.Or(s.Height, Height), s.Cutout, cmp.Or(s.KillDelay, time.Second)}
}

// Check says why there can be no such phone.
func (s Spec) Check() error {
	const minSide, maxSide, firstWithCutout = 320, 4096, 28
	switch s = s.withDefaults(); {
	case s.release() == "":
		return fmt.Errorf("API %d is not simulated; choose 26, 30, 33, 34 or 35", s.API)
	case s.Width < minSide || s.Height > maxSide || s.Width > s.Height:
		return fmt.Errorf("a screen is upright, with sides of %d to %d pixels, not %dx%d", minSide, maxSide, s.Width, s.Height)
	case s.Cutout < 0 || s.Cutout > s.Height/8:
		return fmt.Errorf("a cutout on this screen is 0 to %d pixels high, not %d", s.Height/8, s.Cutout)
	case s.Cutout > 0 && s.API < firstWithCutout:
		return fmt.Errorf("API %d has no cutouts; they came with API %d", s.API, firstWithCutout)
	}
	return nil
}

func (s Spec) release() string {
	return map[int]string{26: "8.0.0", 30: "11", 33: "13", 34: "14", 35: "15"}[s.API]
}

// API is the phone's API level.
func (p *Phone) API() int { return p.spec.API }

// Release is Android's version, such as "15".
func (p *Phone) Release() string { return p.spec.release() }

// Density is in dots per inch.
func (p *Phone) Density() int { return p.spec.Width * baseDensity / widthDP }

// Screen is the whole display.
func (p *Phone) Screen() image.Rectangle { return image.Rect(0, 0, p.spec.Width, p.spec.Height) }

// Window is the part of the screen between the system bars.
func (p *Phone) Window() image.Rectangle {
	const firstWithGestures = 29
	statusBar, navigationBar := p.pixels(24), p.pixels(16)
	if p.API() < firstWithGestures {
		navigationBar = p.pixels(48)
	}
	return image.Rect(0, max(statusBar, p.spec.Cutout), p.spec.Width, p.spec.Height-navigationBar)
}

// AppSize is what Display.getSize returns: the screen without its navigation bar and its cutout.
func (p *Phone) AppSize() image.Point { return p.Window().Max.Sub(image.Pt(0, p.spec.Cutout)) }

func (p *Phone) pixels(dp int) int { return dp * p.spec.Width / widthDP }
