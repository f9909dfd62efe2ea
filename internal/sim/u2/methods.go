package u2

import (
	"bytes"
	"context"
	"errors"
	"image/jpeg"
	"slices"
	"strings"
	"time"

	"github.com/cartproof/cartproof/internal/sim/app"
	"github.com/cartproof/cartproof/internal/sim/failures"
	"github.com/cartproof/cartproof/internal/sim/hierarchy"
	"github.com/cartproof/cartproof/internal/sim/paint"
	"github.com/cartproof/cartproof/internal/sim/phone"
)

// stepTime is how long each step of a swipe stands for: a frame, and a pause of 5 ms.
const stepTime = 20 * time.Millisecond

type service struct{ os *phone.Phone }

func (s service) call(ctx context.Context, method string, args params) (any, error) {
	switch method {
	case "deviceInfo":
		return s.deviceInfo(), args.scan(0)
	case "dumpWindowHierarchy":
		return s.dump(ctx, args)
	case "takeScreenshot":
		return s.screenshot(ctx, args)
	case "click", "swipe", "drag", "swipePoints", "injectInputEvent":
		events, err := touches(method, args)
		if err == nil {
			s.os.Touch(events...)
		}
		return true, err
	case "pressKey", "pressKeyCode":
		return s.press(method, args)
	case "getClipboard":
		return s.os.Clipboard(), args.scan(0)
	case "setClipboard":
		var label, text string
		err := args.scan(2, &label, &text)
		if err == nil {
			s.os.SetClipboard(text)
		}
		return nil, err
	case "pasteClipboard":
		s.os.Keys(phone.Press(app.KeyPaste, 0)...)
		return nil, nil
	case "clearInputText":
		_, err := s.onObject(ctx, "clearTextField", selector{"focused": true}, "")
		return nil, err
	case "exist", "count", "objInfo", "objInfoOfAllInstances", "getText", "setText", "clearTextField":
		var sel selector
		var text string
		if err := args.scan(1, &sel, &text); err != nil {
			return nil, err
		}
		return s.onObject(ctx, method, sel, text)
	case "waitForExists", "waitUntilGone":
		return s.await(ctx, args, method == "waitForExists")
	}
	return nil, &rpcError{-32601, "method not found"}
}

func (s service) deviceInfo() map[string]any {
	const baseDensity = 160
	size := s.os.Screen().Size()
	return map[string]any{
		"currentPackageName": s.os.Focus().Package.Package, "productName": phone.Product, "sdkInt": s.os.API(),
		"displayWidth": size.X, "displayHeight": size.Y, "displayRotation": 0,
		"displaySizeDpX": size.X * baseDensity / s.os.Density(), "displaySizeDpY": size.Y * baseDensity / s.os.Density(),
		"naturalOrientation": true, "screenOn": true,
	}
}

func (s service) dump(ctx context.Context, args params) (any, error) {
	style, activeOnly := hierarchy.Style{Resident: true}, false
	if err := args.scan(1, &style.Compressed, &style.MaxDepth, &activeOnly); err != nil {
		return nil, err
	}
	if s.os.Failures.Fires(failures.DumpCrash) {
		return nil, errors.New("java.lang.NullPointerException")
	}
	if s.os.Failures.Fires(failures.DumpUnwritten) {
		return "", nil
	}
	xml, err := s.os.Dump(ctx, style, !activeOnly)
	if errors.Is(err, phone.ErrNullRoot) {
		xml, err = hierarchy.Append(nil, style)
	}
	return string(xml), err
}

// screenshot returns a JPEG, which JSON carries as Base64. It ignores the scale.
func (s service) screenshot(ctx context.Context, args params) (any, error) {
	var scale float64
	var options jpeg.Options
	err := args.scan(2, &scale, &options.Quality)
	if err != nil {
		return nil, err
	}
	var picture bytes.Buffer
	s.os.Screenshot(ctx, func(frame paint.Frame) { err = jpeg.Encode(&picture, frame.Picture(), &options) })
	return picture.Bytes(), err
}

func touches(method string, args params) ([]app.TouchEvent, error) {
	var from, to phone.Point
	var count int32
	switch method {
	case "click":
		err := args.scan(2, &from.X, &from.Y, &count)
		return phone.Stroke(time.Duration(count)*time.Millisecond, from), err
	case "injectInputEvent":
		var event app.TouchEvent
		err := args.scan(4, &event.Action, &event.X, &event.Y, new(app.Meta))
		return []app.TouchEvent{event}, err
	case "swipePoints":
		var flat []float64
		if err := args.scan(2, &flat, &count); err != nil {
			return nil, err
		}
		if len(flat) == 0 || len(flat)%2 != 0 {
			return nil, errors.New("java.lang.IllegalArgumentException: points need an x and a y")
		}
		var path []phone.Point
		for pair := range slices.Chunk(flat, 2) {
			path = append(path, phone.Point{X: pair[0], Y: pair[1]})
		}
		return phone.Stroke(time.Duration(int(count)*(len(path)-1))*stepTime, path...), nil
	}
	err := args.scan(5, &from.X, &from.Y, &to.X, &to.Y, &count)
	return phone.Stroke(time.Duration(count)*stepTime, from, to), err
}

func (s service) press(method string, args params) (any, error) {
	var code app.KeyCode
	var meta app.Meta
	if method == "pressKeyCode" {
		if err := args.scan(1, &code, &meta); err != nil {
			return nil, err
		}
	} else {
		var name string
		if err := args.scan(1, &name); err != nil {
			return nil, err
		}
		switch name = strings.ToUpper(name); name {
		case "LEFT", "RIGHT", "UP", "DOWN", "CENTER":
			name = "DPAD_" + name
		case "DELETE":
			name = "DEL"
		case "RECENT":
			name = "APP_SWITCH"
		}
		if code = phone.ParseKey("KEYCODE_" + name); code == 0 {
			return false, nil
		}
	}
	s.os.Keys(phone.Press(code, meta)...)
	return true, nil
}
