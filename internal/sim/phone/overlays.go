package phone

import (
	"image"
	"time"
)

// clipboardPreviewTime is how long System UI shows what was copied.
const clipboardPreviewTime = 6 * time.Second

// Keyboard returns where the soft keyboard is, which is empty while it is hidden.
// Like Android's, it is not in the active window's tree.
func (p *Phone) Keyboard() image.Rectangle {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.front == nil || p.typing != p.front {
		return image.Rectangle{}
	}
	return image.Rect(0, p.spec.Height*3/5, p.spec.Width, p.spec.Height)
}

func (pr *process) showKeyboard() {
	pr.phone.mu.Lock()
	defer pr.phone.mu.Unlock()
	pr.phone.typing = pr
}

func (p *Phone) hideKeyboard() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.typing = nil
}

// clipboardPreview returns where System UI shows what was just copied, if it does.
func (p *Phone) clipboardPreview() image.Rectangle {
	const firstWithPreview = 33
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.API() < firstWithPreview || time.Since(p.copied) > clipboardPreviewTime {
		return image.Rectangle{}
	}
	bottom := p.Window().Max.Y
	return image.Rect(0, bottom-p.pixels(120), p.pixels(200), bottom)
}

// overlays are the windows that lie over the app, take its touches, and never have the focus.
func (p *Phone) overlays() [2]image.Rectangle {
	return [...]image.Rectangle{p.Keyboard(), p.clipboardPreview()}
}
