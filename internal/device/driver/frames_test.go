package driver

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestFramesAreReadInEachLevelsWords(t *testing.T) {
	const upright = "init=1080x2400 420dpi cur=1080x2400 app=1080x2209 rng=1080x1017-2209x2209\n"
	const none = "[0,0][0,0]"
	for said, want := range map[string][2]string{
		upright + "mStable=(0,63)-(1080,2274)\nmCur=(0,63)-(1080,1500)":                                   {"[0,63][1080,2274]", "[0,1500][1080,2274]"},
		upright + "mStable=[0,128][1080,2337]\nmStableFullscreen=[0,0][1,1]\nmCurrent=[0,128][1080,2337]": {"[0,128][1080,2337]", none},
		upright + `InsetsSource type=ITYPE_STATUS_BAR frame=[0,0][1080,128] visible=true insetsRoundedCornerFrame=false
			InsetsSource type=ITYPE_NAVIGATION_BAR frame=[0,2337][1080,2400] visible=true
			InsetsSource type=ITYPE_LEFT_GESTURES frame=[0,0][78,2400] visible=true
			InsetsSource type=ITYPE_IME frame=[0,1500][1080,2400] visibleFrame=[0,1500][1080,2400] visible=true`: {"[0,128][1080,2337]", "[0,1500][1080,2400]"},
		`cur=2400x1080 app=2274x1080
			InsetsSource id=5a0 type=statusBars frame=[0,0][2400,63] visible=false flags= sideHint=TOP
			InsetsSource id=5a1 type=navigationBars frame=[2274,0][2400,1080] visible=true flags=
			InsetsSource id=3 type=ime frame=[0,500][2400,1080] visible=false`: {"[0,0][2274,1080]", none},
		"Can't find service: window": {none, none},
	} {
		f := parseFrames(said)
		assert.Equal(t, want, [2]string{f.Usable.String(), f.Keyboard.String()}, said)
	}
}
