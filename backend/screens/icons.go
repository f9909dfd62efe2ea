package screens

import "github.com/cartproof/cartproof/backend/wire"

// paths holds the points of strokes or of polygons, on wire.Shape's canvas.
type paths = [][]int64

// icon is a symbol in one colour. Its outline form is lines. Its solid form is
// areas and then marks; one without areas is solid by thicker lines alone.
type icon struct{ lines, areas, marks paths }

// iconStyle is how one shop draws all of its icons. The zero style is classic's.
type iconStyle int

const (
	outlineIcons iconStyle = iota
	thinIcons
	solidIcons
	iconStyles
)

func (i icon) in(color wire.Color) []wire.Shape { return i.styled(outlineIcons, color) }

func (i icon) styled(style iconStyle, color wire.Color) []wire.Shape {
	thickness := [...]int64{outlineIcons: 8, thinIcons: 6, solidIcons: 11}[style]
	shapes := make([]wire.Shape, 0, len(i.lines)+len(i.areas))
	lines := i.lines
	if style == solidIcons && i.areas != nil {
		for _, corners := range i.areas {
			shapes = append(shapes, append(wire.Shape{wire.Polygon, int64(color)}, corners...))
		}
		lines, thickness = i.marks, 9
	}
	for _, points := range lines {
		shapes = append(shapes, append(wire.Shape{wire.Stroke, int64(color), thickness}, points...))
	}
	return shapes
}

// shrunk scales an icon about its centre, for a box that is a whole touch target.
func shrunk(percent int64, art []wire.Shape) []wire.Shape {
	for _, shape := range art {
		points := shape[2:]
		if shape[0] == wire.Stroke {
			points[0], points = (points[0]*percent+50)/100, points[1:]
		}
		for i, n := range points {
			points[i] = (5000 + (n-50)*percent + 50) / 100
		}
	}
	return art
}

// ring returns a closed path of sixteen sides, which is round at an icon's size.
func ring(x, y, radius int64) []int64 {
	cosines := [...]int64{100, 92, 71, 38, 0, -38, -71, -92, -100, -92, -71, -38, 0, 38, 71, 92}
	points := make([]int64, 0, 34)
	for i := range 17 {
		points = append(points, (100*x+radius*cosines[i%16]+50)/100, (100*y+radius*cosines[(i+12)%16]+50)/100)
	}
	return points
}

// closed is an icon of one closed path, which its solid form fills.
func closed(points ...int64) icon {
	return icon{lines: paths{points}, areas: paths{points}, marks: paths{points}}
}

func strokes(lines ...[]int64) icon { return icon{lines: lines} }

// backIcon is small on its canvas, as its whole box is the touch target.
func backIcon(color wire.Color) []wire.Shape {
	return []wire.Shape{{wire.Stroke, int64(color), 6, 48, 32, 30, 50, 48, 68}, {wire.Stroke, int64(color), 6, 31, 50, 70, 50}}
}

func tickIcon(disc, tick wire.Color) []wire.Shape {
	return []wire.Shape{{wire.Ellipse, int64(disc), 0, 0, 100, 100}, {wire.Stroke, int64(tick), 9, 29, 52, 44, 67, 72, 36}}
}

func homeIcon() icon {
	return closed(16, 46, 50, 14, 84, 46, 84, 86, 61, 86, 61, 60, 39, 60, 39, 86, 16, 86, 16, 46)
}

func heartIcon() icon {
	return closed(50, 86, 15, 51, 10, 36, 16, 22, 30, 17, 42, 21, 50, 30, 58, 21, 70, 17, 84, 22, 90, 36, 85, 51, 50, 86)
}

func bookmarkIcon() icon { return closed(24, 13, 76, 13, 76, 87, 50, 67, 24, 87, 24, 13) }

func filterIcon() icon { return closed(13, 18, 87, 18, 59, 53, 59, 86, 41, 76, 41, 53, 13, 18) }

func parcelIcon() icon {
	return icon{
		lines: paths{{14, 30, 50, 12, 86, 30, 86, 71, 50, 90, 14, 71, 14, 30, 50, 48, 86, 30}, {50, 48, 50, 90}},
		areas: paths{{50, 7, 87, 26, 50, 44, 13, 26}, {10, 33, 46, 51, 46, 93, 10, 74}, {90, 33, 90, 74, 54, 93, 54, 51}},
	}
}

func cartIcon() icon {
	lines := paths{{8, 15, 21, 15, 33, 66, 78, 66, 89, 30, 26, 30}, {36, 85, 41, 85}, {70, 85, 75, 85}}
	return icon{lines, paths{{25, 30, 89, 30, 78, 66, 33, 66}}, lines}
}

func bagIcon() icon {
	bag, handle := []int64{22, 35, 78, 35, 84, 88, 16, 88, 22, 35}, []int64{36, 48, 36, 24, 41, 14, 50, 11, 59, 14, 64, 24, 64, 48}
	return icon{paths{bag, handle}, paths{bag}, paths{bag, handle}}
}

func basketIcon() icon {
	basket, left, right := []int64{10, 43, 90, 43, 79, 85, 21, 85, 10, 43}, []int64{28, 42, 42, 15}, []int64{72, 42, 58, 15}
	return icon{paths{basket, left, right, {41, 58, 42, 71}, {59, 58, 58, 71}}, paths{basket}, paths{basket, left, right}}
}

func binIcon() icon {
	can, lid := []int64{23, 28, 28, 88, 72, 88, 77, 28}, paths{{14, 27, 86, 27}, {37, 26, 40, 12, 60, 12, 63, 26}}
	return icon{append(paths{can, {42, 45, 43, 71}, {58, 45, 57, 71}}, lid...), paths{{21, 38, 79, 38, 74, 92, 26, 92}}, lid}
}

func truckIcon() icon {
	return icon{
		lines: paths{{60, 66, 8, 66, 8, 22, 60, 22, 60, 66, 92, 66, 92, 52, 80, 36, 60, 36}, ring(28, 76, 7), ring(74, 76, 7)},
		areas: paths{{5, 19, 60, 19, 60, 65, 5, 65}, {65, 33, 82, 33, 95, 50, 95, 65, 65, 65}, ring(27, 77, 10), ring(76, 77, 10)},
	}
}

func tagIcon() icon {
	return icon{
		lines: paths{{13, 13, 50, 13, 88, 52, 52, 88, 13, 50, 13, 13}, {32, 32, 34, 34}},
		// The path turns back on itself to leave the hole.
		areas: paths{{9, 9, 52, 9, 93, 52, 52, 93, 9, 52, 9, 9, 26, 26, 24, 32, 26, 38, 32, 40, 38, 38, 40, 32, 38, 26, 32, 24, 26, 26}},
	}
}

func searchIcon() icon {
	return strokes([]int64{63, 63, 43, 71, 23, 63, 15, 43, 23, 23, 43, 15, 63, 23, 71, 43, 63, 63, 86, 86})
}

// lensIcon is a rounder searchIcon, which holds up at larger sizes.
func lensIcon() icon { return strokes(ring(43, 43, 28), []int64{64, 64, 86, 86}) }

func historyIcon() icon {
	return strokes([]int64{50, 13, 76, 24, 87, 50, 76, 76, 50, 87, 24, 76, 13, 50, 24, 24, 50, 13}, []int64{50, 32, 50, 52, 64, 60})
}

func menuIcon() icon { return icon{lines: paths{{14, 25, 86, 25}, {14, 50, 86, 50}, {14, 75, 86, 75}}} }

func slidersIcon() icon {
	return icon{lines: paths{{12, 30, 88, 30}, {66, 16, 66, 44}, {12, 70, 88, 70}, {34, 56, 34, 84}}}
}

func arrowLeftIcon() icon { return icon{lines: paths{{46, 20, 16, 50, 46, 80}, {17, 50, 85, 50}}} }

func closeIcon() icon { return icon{lines: paths{{22, 22, 78, 78}, {78, 22, 22, 78}}} }

func checkIcon() icon { return icon{lines: paths{{16, 53, 39, 76, 85, 27}}} }

func chevronLeftIcon() icon { return icon{lines: paths{{65, 18, 33, 50, 65, 82}}} }

func chevronRightIcon() icon { return icon{lines: paths{{35, 18, 67, 50, 35, 82}}} }

func chevronUpIcon() icon { return icon{lines: paths{{18, 65, 50, 33, 82, 65}}} }

func chevronDownIcon() icon { return icon{lines: paths{{18, 35, 50, 67, 82, 35}}} }
