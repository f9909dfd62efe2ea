package catalog

// oodForms draws the out-of-distribution catalog.
func oodForms() map[string]forms {
	return map[string]forms{
		"Guitar": {
			"Classical": {
				disc(body, 32, 70, 23), disc(body, 49, 51, 16), line(trim, 6, 48, 52, 82, 16), line(wood, 9, 81, 17, 88, 10),
				disc(steel, 45, 55, 8), disc(dark, 45, 55, 6), line(dark, 4, 21, 69, 33, 81),
			},
			"Baritone": {
				line(trim, 6, 50, 10, 50, 60), poly(body, 46, 2, 58, 4, 56, 18, 46, 18), oval(body, 29, 64, 42, 32),
				poly(body, 32, 44, 38, 44, 44, 56, 56, 56, 62, 48, 68, 50, 65, 76, 35, 76),
				maybe(poly(paper, 50, 60, 62, 60, 64, 82, 50, 80)), line(dark, 3, 45, 68, 55, 68), line(steel, 3, 44, 82, 56, 82),
			},
			"Cutaway": {
				disc(body, 50, 74, 22), poly(body, 34, 44, 40, 35, 50, 34, 52, 46, 60, 48, 66, 42, 66, 62, 36, 62),
				line(trim, 6, 48, 12, 48, 54), rect(shade, 42, 2, 12, 14, 2), disc(dark, 49, 60, 7),
				maybe(poly(shade, 57, 58, 64, 66, 56, 72)), rect(dark, 40, 79, 20, 4, 2),
			},
		},
		"Drum": {
			"Marching": {
				maybe(line(wood, 3, 70, 46, 92, 18)), maybe(disc(paper, 92, 18, 5)), oval(shade, 24, 18, 58, 66),
				disc(body, 42, 51, 33), disc(paper, 42, 51, 26), disc(light, 42, 51, 9), line(trim, 4, 26, 82, 20, 90),
				line(trim, 4, 64, 82, 70, 90),
			},
			"Maple": {
				poly(body, 36, 54, 64, 54, 72, 90, 28, 90), bowl(body, 50, 24, 27, 42), rect(trim, 38, 58, 24, 6, 2),
				maybe(line(light, 2, 28, 30, 40, 56, 50, 32, 60, 56, 72, 30)), oval(trim, 22, 13, 56, 19), oval(paper, 26, 15, 48, 13),
			},
			"Brass": {
				line(steel, 3, 30, 92, 50, 72, 70, 92), line(steel, 4, 50, 54, 50, 74), oval(steel, 14, 42, 72, 18),
				rect(body, 14, 28, 72, 23, 0), line(steel, 3, 28, 34, 28, 54), line(steel, 3, 50, 36, 50, 57),
				line(steel, 3, 72, 34, 72, 54), oval(steel, 14, 18, 72, 20), oval(paper, 18, 20, 64, 15),
			},
		},
		"Planter": {
			"Glazed": {
				poly(leaf, 44, 54, 32, 14, 48, 36, 52, 6, 58, 36, 72, 18, 58, 54), oval(body, 24, 46, 52, 44),
				rect(shade, 32, 44, 36, 8, 3), maybe(line(light, 4, 33, 62, 34, 72)), maybe(rect(trim, 32, 86, 36, 5, 2)),
			},
			"Hanging": {
				line(trim, 2, 24, 56, 50, 6, 76, 56), oval(leaf, 28, 40, 24, 18), oval(leaf, 48, 36, 24, 22),
				bowl(body, 50, 54, 30, 28), line(leaf, 4, 72, 54, 82, 66, 78, 88), maybe(line(leaf, 4, 28, 54, 18, 66, 20, 78)),
			},
			"Ribbed": {
				line(trim, 4, 36, 74, 30, 94), line(trim, 4, 64, 74, 70, 94), rect(leaf, 44, 8, 13, 42, 6),
				line(leaf, 7, 46, 34, 34, 32, 34, 20), maybe(line(leaf, 7, 55, 28, 66, 26, 66, 16)), rect(body, 28, 44, 44, 36, 5),
				line(shade, 2, 39, 49, 39, 75), line(shade, 2, 50, 49, 50, 75), line(shade, 2, 61, 49, 61, 75),
			},
		},
		"Wheelbarrow": {
			"Tipping": {
				line(trim, 4, 30, 72, 66, 66, 92, 42), line(trim, 4, 66, 66, 70, 82), poly(body, 6, 50, 58, 14, 68, 46, 32, 68),
				line(shade, 5, 6, 50, 58, 14), disc(dark, 32, 73, 12), disc(steel, 32, 73, 5),
			},
			"Narrow": {
				line(steel, 4, 22, 68, 66, 56, 96, 42), line(steel, 3, 56, 60, 66, 78, 72, 54), bowl(body, 46, 38, 34, 24),
				rect(shade, 9, 34, 74, 6, 3), disc(dark, 22, 69, 10), disc(trim, 22, 69, 4),
			},
			"Contractor": {
				maybe(dome(wood, 44, 32, 26, 16)), line(trim, 5, 70, 50, 96, 34), line(trim, 4, 68, 58, 76, 82),
				poly(body, 6, 30, 82, 30, 72, 62, 22, 62), rect(shade, 4, 27, 80, 7, 2), disc(dark, 42, 70, 12),
				disc(dark, 28, 72, 13), disc(steel, 28, 72, 6),
			},
		},
		"Kite": {
			"Stunt": {
				line(dark, 1, 34, 54, 50, 90, 66, 54), poly(body, 50, 14, 96, 64, 66, 52, 50, 66, 34, 52, 4, 64),
				poly(shade, 50, 14, 66, 52, 50, 66, 34, 52), maybe(poly(light, 50, 14, 96, 64, 78, 57)),
				maybe(poly(light, 50, 14, 4, 64, 22, 57)),
			},
			"Parafoil": {
				line(dark, 1, 12, 48, 50, 90, 88, 48), line(dark, 1, 36, 32, 50, 90, 64, 32), arc(body, 17, 50, 54, 40, 32, 10, 14),
				arc(light, 17, 50, 54, 40, 32, 11, 13), line(shade, 17, 49, 22, 51, 22), maybe(line(trim, 4, 40, 90, 60, 90)),
			},
			"Beginner": {
				line(trim, 2, 40, 60, 26, 68, 30, 80, 12, 90), poly(body, 80, 8, 84, 50, 40, 62, 40, 18),
				poly(light, 80, 8, 84, 50, 62, 34), poly(light, 40, 18, 62, 34, 40, 62),
				maybe(poly(shade, 20, 62, 34, 74, 34, 62, 20, 74)),
			},
		},
		"Robot": {
			"Dancing": {
				line(steel, 6, 14, 28, 28, 48, 68, 48, 84, 64), line(trim, 9, 30, 88, 42, 68, 56, 68, 68, 78, 64, 90),
				rect(body, 34, 42, 32, 30, 9), disc(body, 50, 24, 17), rect(dark, 38, 18, 24, 11, 5), line(scene, 3, 44, 23, 56, 23),
				maybe(disc(glow, 50, 56, 5)),
			},
			"Programmable": {
				line(steel, 5, 50, 34, 50, 48), line(steel, 5, 14, 44, 20, 58, 80, 58, 86, 44), rect(body, 26, 44, 48, 32, 4),
				rect(body, 28, 14, 44, 22, 8), disc(paper, 40, 25, 6), disc(paper, 60, 25, 6), maybe(rect(scene, 38, 52, 24, 12, 2)),
				rect(dark, 18, 74, 64, 16, 8), line(trim, 6, 27, 82, 73, 82),
			},
			"Talking": {
				maybe(line(steel, 3, 50, 6, 50, 18)), line(shade, 9, 30, 60, 20, 76), line(shade, 9, 70, 60, 80, 76),
				oval(body, 30, 48, 40, 44), rect(body, 22, 16, 56, 38, 18), rect(dark, 29, 23, 42, 24, 11), disc(scene, 41, 34, 4),
				disc(scene, 59, 34, 4), maybe(disc(trim, 50, 70, 5)),
			},
		},
		"Suitcase": {
			"Hardshell": {
				line(trim, 5, 38, 32, 40, 21, 60, 21, 62, 32), rect(body, 8, 30, 84, 52, 8), rect(trim, 24, 30, 7, 52, 0),
				rect(trim, 69, 30, 7, 52, 0), maybe(line(shade, 2, 10, 46, 90, 46)), rect(steel, 45, 42, 10, 8, 2),
			},
			"Expandable": {
				line(steel, 4, 41, 22, 41, 6, 59, 6, 59, 22), disc(dark, 34, 90, 4), disc(dark, 66, 90, 4),
				rect(shade, 30, 20, 50, 68, 7), rect(body, 22, 20, 52, 68, 7), rect(shade, 30, 52, 36, 28, 4),
				line(trim, 2, 32, 36, 64, 36), maybe(line(steel, 2, 35, 59, 61, 59)),
			},
			"Underseat": {
				line(steel, 3, 42, 44, 42, 12, 58, 12, 58, 44), rect(trim, 38, 9, 24, 6, 3), disc(dark, 30, 86, 5),
				disc(dark, 70, 86, 5), rect(body, 20, 42, 60, 43, 13), rect(light, 30, 58, 40, 20, 5),
				maybe(line(trim, 2, 36, 64, 64, 64)),
			},
		},
		"Umbrella": {
			"Golf": {
				line(steel, 3, 50, 8, 50, 80), line(trim, 7, 50, 76, 50, 92), dome(body, 50, 46, 47, 32), dome(paper, 50, 46, 29, 32),
				dome(body, 50, 46, 11, 32),
			},
			"Inverted": {
				line(steel, 3, 78, 8, 30, 76), poly(body, 76, 12, 62, 60, 50, 52, 36, 44), poly(shade, 76, 12, 62, 60, 50, 52),
				line(trim, 6, 32, 73, 24, 85, 16, 86, 12, 78), maybe(line(paper, 3, 53, 34, 65, 43)),
			},
			"Bubble": {
				line(trim, 4, 50, 6, 50, 84, 45, 91, 38, 89, 36, 84), dome(body, 50, 62, 33, 50), dome(light, 50, 62, 16, 50),
				rect(shade, 16, 58, 68, 6, 2),
			},
		},
		"Clock": {
			"Mantel": {
				dome(body, 50, 72, 30, 54), poly(body, 4, 72, 24, 58, 76, 58, 96, 72), rect(trim, 3, 70, 94, 9, 2),
				disc(steel, 50, 47, 19), disc(paper, 50, 47, 16), line(dark, 3, 42, 41, 50, 47, 59, 37),
			},
			"Nautical": {
				line(trim, 5, 50, 6, 50, 94), line(trim, 5, 6, 50, 94, 50), line(trim, 5, 19, 19, 81, 81),
				line(trim, 5, 81, 19, 19, 81), disc(body, 50, 50, 33), disc(paper, 50, 50, 22), line(dark, 3, 50, 35, 50, 50, 39, 56),
			},
			"Luminous": {
				line(trim, 5, 32, 76, 24, 90), line(trim, 5, 68, 76, 76, 90), disc(steel, 27, 24, 12), disc(steel, 73, 24, 12),
				disc(body, 50, 54, 32), disc(dark, 50, 54, 25), line(glow, 4, 50, 37, 50, 54, 63, 60),
			},
		},
		"Candle": {
			"Scented": {
				oval(glow, 44, 16, 12, 22), line(dark, 2, 50, 34, 50, 44), rect(body, 24, 42, 52, 44, 9), rect(trim, 23, 40, 54, 6, 2),
				rect(paper, 35, 56, 30, 18, 2), maybe(line(shade, 2, 42, 65, 58, 65)),
			},
			"Beeswax": {
				oval(glow, 33, 6, 9, 17), oval(glow, 58, 16, 9, 17), rect(body, 33, 24, 9, 52, 2), rect(body, 58, 34, 9, 42, 2),
				line(steel, 4, 37, 74, 40, 82, 60, 82, 63, 74), dome(trim, 50, 94, 18, 12),
			},
			"Pillar": {
				oval(glow, 32, 10, 12, 20), oval(glow, 61, 38, 11, 18), rect(body, 22, 32, 32, 54, 4), rect(shade, 52, 58, 29, 28, 4),
				maybe(line(light, 4, 30, 36, 30, 50)), rect(trim, 12, 84, 78, 6, 3),
			},
		},
		"Telescope": {
			"Reflector": {
				line(body, 24, 36, 60, 68, 24), line(dark, 5, 60, 14, 79, 31), maybe(line(steel, 5, 54, 24, 46, 16)),
				poly(trim, 34, 52, 56, 52, 64, 86, 26, 86), disc(steel, 45, 58, 6), rect(dark, 20, 84, 50, 7, 3),
			},
			"Motorized": {
				line(steel, 4, 28, 92, 48, 66, 68, 92), line(steel, 4, 48, 66, 48, 92), rect(trim, 38, 40, 18, 28, 5),
				poly(body, 18, 32, 68, 10, 80, 38, 30, 60), line(dark, 6, 69, 10, 81, 37), line(dark, 6, 12, 52, 22, 47),
				maybe(disc(scene, 47, 60, 3)),
			},
			"Tracking": {
				line(trim, 3, 32, 92, 52, 54, 72, 92), line(steel, 3, 52, 52, 34, 66), disc(dark, 32, 67, 6),
				line(body, 12, 20, 50, 70, 26), line(shade, 17, 70, 26, 82, 20), line(dark, 5, 8, 50, 14, 53),
				maybe(line(steel, 4, 34, 32, 48, 25)),
			},
		},
		"Globe": {
			"Antique": {
				line(trim, 4, 20, 48, 28, 90), line(trim, 4, 80, 48, 72, 90), line(trim, 3, 27, 80, 73, 80), disc(body, 50, 42, 28),
				poly(light, 34, 24, 50, 20, 54, 32, 44, 42, 34, 36), oval(light, 52, 50, 16, 14), rect(wood, 14, 44, 72, 6, 3),
			},
			"Illuminated": {
				poly(trim, 40, 68, 60, 68, 68, 90, 32, 90), disc(glow, 50, 40, 33), disc(body, 50, 40, 30),
				poly(light, 28, 28, 44, 18, 50, 30, 40, 42, 44, 60, 32, 48), poly(light, 56, 26, 72, 26, 76, 44, 64, 58, 58, 42),
			},
			"Levitating": {
				arc(trim, 8, 52, 48, 36, 38, 6, 12), rect(trim, 34, 82, 42, 9, 4), disc(body, 56, 47, 24),
				poly(light, 42, 36, 54, 28, 58, 40, 50, 48, 52, 62, 42, 52), maybe(oval(light, 62, 42, 12, 16)),
			},
		},
	}
}
