// Package storeapp is the store's app on the simulated phone. It follows the
// contract in package wire, as the Android app does, and holds no shop rules.
package storeapp

import (
	"context"
	"image"
	"path/filepath"

	"github.com/cartproof/cartproof/backend/wire"
	"github.com/cartproof/cartproof/internal/sim/app"
	"github.com/cartproof/cartproof/internal/sim/paint"
	"github.com/cartproof/cartproof/internal/sim/roomdb"
)

const logTag = "CartproofStore"

type storeApp struct {
	apk    []byte
	fonts  *paint.Fonts
	opener *roomdb.Opener
}

// New returns the app, with the file that stands for it on the phone, which may
// be nil. Phones that share one App share its glyphs too.
func New(apk []byte) app.App {
	return &storeApp{apk: apk, fonts: paint.NewFonts(), opener: roomdb.NewOpener([]byte(wire.RoomSchema))}
}

func (a *storeApp) Manifest() app.Manifest {
	return app.Manifest{
		Package: wire.Package, Activity: wire.Activity, Label: wire.Label,
		Debuggable: true, VersionCode: wire.AppVersion, VersionName: "2.0", APK: a.apk, Icon: a.drawIcon,
	}
}

func (a *storeApp) Start(ctx context.Context, sys app.System) (app.Process, error) {
	db, err := a.opener.Open(filepath.Join(sys.DataDir, "databases", wire.Database))
	if err != nil {
		return nil, err
	}
	return newProcess(ctx, sys, db, a.fonts), nil
}

func (a *storeApp) drawIcon(dst paint.Frame, square image.Rectangle) {
	const teal, white = 0xFF0F766E, 0xFFFFFFFF
	paint.NewCanvas(dst, a.fonts).Art(square, []wire.Shape{
		{wire.RoundRect, teal, 0, 0, 100, 100, 24},
		{wire.Stroke, white, 6, 18, 27, 28, 27, 38, 62, 71, 62, 79, 37, 32, 37},
		{wire.Ellipse, white, 36, 69, 11, 11},
		{wire.Ellipse, white, 62, 69, 11, 11},
	})
}
