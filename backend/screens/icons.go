package screens

import "github.com/cartproof/cartproof/backend/wire"

// icon is line art: each entry is the points of one stroke.
type icon [][]int64

func (i icon) in(color wire.Color) []wire.Shape {
	const thickness = 8
	shapes := make([]wire.Shape, len(i))
	for n, points := range i {
		shapes[n] = append(wire.Shape{wire.Stroke, int64(color), thickness}, points...)
	}
	return shapes
}

// backIcon is small on its canvas, as its whole box is the touch target.
func backIcon(color wire.Color) []wire.Shape {
	return []wire.Shape{{wire.Stroke, int64(color), 6, 48, 32, 30, 50, 48, 68}, {wire.Stroke, int64(color), 6, 31, 50, 70, 50}}
}

func homeIcon() icon {
	return icon{{16, 46, 50, 14, 84, 46, 84, 86, 61, 86, 61, 60, 39, 60, 39, 86, 16, 86, 16, 46}}
}

func heartIcon() icon {
	return icon{{50, 86, 15, 51, 10, 36, 16, 22, 30, 17, 42, 21, 50, 30, 58, 21, 70, 17, 84, 22, 90, 36, 85, 51, 50, 86}}
}

func parcelIcon() icon {
	return icon{{14, 30, 50, 12, 86, 30, 86, 71, 50, 90, 14, 71, 14, 30, 50, 48, 86, 30}, {50, 48, 50, 90}}
}

func cartIcon() icon {
	return icon{{8, 15, 21, 15, 33, 66, 78, 66, 89, 30, 26, 30}, {36, 85, 41, 85}, {70, 85, 75, 85}}
}

func searchIcon() icon {
	return icon{{63, 63, 43, 71, 23, 63, 15, 43, 23, 23, 43, 15, 63, 23, 71, 43, 63, 63, 86, 86}}
}

func historyIcon() icon {
	return icon{{50, 13, 76, 24, 87, 50, 76, 76, 50, 87, 24, 76, 13, 50, 24, 24, 50, 13}, {50, 32, 50, 52, 64, 60}}
}

func tickIcon(disc, tick wire.Color) []wire.Shape {
	return []wire.Shape{{wire.Ellipse, int64(disc), 0, 0, 100, 100}, {wire.Stroke, int64(tick), 9, 29, 52, 44, 67, 72, 36}}
}
