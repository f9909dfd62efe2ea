package catalog

// homeForms draws Kitchen, Household, Tools and Pets.
func homeForms() map[string]forms {
	return map[string]forms{
		"Kettle": {
			"Gooseneck": {
				line(body, 5, 34, 70, 22, 66, 19, 40, 10, 32), line(trim, 7, 68, 38, 86, 36, 90, 60), disc(trim, 50, 27, 5),
				rect(shade, 37, 30, 26, 6, 2), poly(body, 35, 35, 65, 35, 74, 76, 26, 76), rect(dark, 18, 76, 66, 8, 3),
				maybe(disc(steel, 74, 80, 2)),
			},
			"Glass": {
				line(body, 7, 66, 24, 84, 26, 84, 60, 70, 66), poly(glass, 18, 20, 68, 20, 72, 70, 28, 70, 30, 34),
				maybe(poly(scene, 29, 46, 70, 46, 72, 70, 28, 70)), rect(body, 28, 14, 42, 10, 4), rect(body, 26, 66, 48, 15, 3),
				rect(trim, 23, 81, 54, 6, 3), maybe(line(paper, 3, 37, 32, 36, 58)),
			},
			"Insulated": {
				arc(trim, 6, 50, 42, 23, 26, 9, 15), line(shade, 9, 28, 60, 12, 44), disc(trim, 50, 32, 5), dome(body, 50, 80, 34, 46),
				rect(steel, 15, 78, 70, 7, 3), maybe(line(light, 4, 62, 48, 70, 60)),
			},
		},
		"Blender": {
			"Personal": {
				rect(glass, 35, 8, 30, 52, 12), rect(scene, 35, 28, 30, 32, 0), rect(trim, 33, 56, 34, 7, 2),
				rect(body, 32, 62, 36, 30, 7), maybe(disc(light, 50, 77, 5)), maybe(line(paper, 3, 42, 16, 42, 44)),
			},
			"Quiet": {
				rect(shade, 24, 8, 52, 54, 10), rect(glass, 29, 13, 42, 47, 6), poly(scene, 37, 30, 63, 30, 59, 58, 41, 58),
				rect(trim, 35, 22, 30, 6, 2), rect(body, 22, 58, 56, 32, 6), rect(dark, 36, 68, 28, 12, 3),
				maybe(line(glass, 2, 42, 74, 58, 74)),
			},
			"Smoothie": {
				maybe(line(trim, 3, 54, 18, 60, 4, 70, 4)), line(glass, 5, 32, 26, 18, 30, 22, 48, 36, 52),
				poly(glass, 30, 18, 70, 18, 64, 64, 36, 64), poly(scene, 32, 32, 68, 32, 64, 64, 36, 64), rect(body, 28, 14, 44, 7, 3),
				dome(body, 50, 90, 26, 30), rect(body, 35, 60, 30, 10, 2), disc(steel, 50, 78, 6),
			},
		},
		"Toaster": {
			"Retro": {
				rect(wood, 32, 16, 36, 24, 8), rect(trim, 22, 74, 56, 8, 3), rect(body, 14, 30, 72, 46, 22),
				rect(steel, 14, 66, 72, 10, 4), disc(steel, 50, 52, 7), maybe(line(light, 4, 26, 50, 32, 41)),
			},
			"Digital": {
				maybe(rect(wood, 16, 24, 30, 18, 6)), rect(wood, 52, 24, 30, 18, 6), rect(body, 6, 36, 88, 40, 5),
				rect(trim, 8, 75, 84, 5, 2), rect(dark, 36, 48, 28, 16, 2), line(scene, 3, 43, 56, 57, 56),
				line(steel, 4, 16, 50, 24, 50), line(steel, 4, 76, 50, 84, 50),
			},
			"Compact": {
				maybe(rect(wood, 36, 12, 28, 22, 8)), rect(trim, 30, 82, 40, 6, 2), rect(body, 26, 28, 48, 56, 11),
				line(dark, 3, 50, 40, 50, 62), rect(steel, 41, 43, 18, 6, 3), disc(trim, 50, 73, 4),
			},
		},
		"Lamp": {
			"Dimmable": {
				disc(glow, 50, 46, 8), rect(trim, 43, 48, 14, 38, 3), dome(body, 50, 46, 36, 34), oval(trim, 32, 82, 36, 9),
				maybe(arc(light, 3, 50, 46, 27, 26, 10, 11)),
			},
			"Reading": {
				line(trim, 4, 30, 86, 16, 48, 48, 20), disc(steel, 16, 48, 4), disc(glow, 72, 42, 8),
				poly(body, 44, 14, 56, 10, 90, 30, 56, 54), rect(body, 14, 83, 40, 8, 4),
			},
			"Rechargeable": {
				arc(trim, 3, 50, 26, 17, 18, 9, 15), rect(glow, 35, 34, 30, 42, 4), maybe(oval(paper, 44, 44, 12, 20)),
				dome(body, 50, 38, 22, 18), line(body, 4, 33, 38, 33, 74), line(body, 4, 67, 38, 67, 74),
				rect(body, 27, 72, 46, 18, 5),
			},
		},
		"Fan": {
			"Quiet": {
				oval(trim, 32, 85, 36, 9), rect(body, 37, 6, 26, 83, 11), rect(shade, 43, 24, 14, 52, 4),
				line(light, 2, 46, 34, 54, 34), line(light, 2, 46, 50, 54, 50), line(light, 2, 46, 66, 54, 66),
				maybe(disc(steel, 50, 15, 3)),
			},
			"Pedestal": {
				line(trim, 4, 50, 48, 50, 90), line(body, 4, 30, 94, 50, 86, 70, 94), disc(body, 50, 28, 24), disc(paper, 50, 28, 21),
				oval(body, 44, 9, 12, 19), oval(body, 44, 28, 12, 19), oval(body, 31, 22, 19, 12), oval(body, 50, 22, 19, 12),
				disc(steel, 50, 28, 5),
			},
			"Tabletop": {
				line(trim, 5, 30, 86, 42, 66, 58, 66, 70, 86), rect(body, 16, 10, 68, 68, 16), disc(dark, 50, 44, 28),
				oval(light, 41, 19, 18, 25), oval(light, 41, 44, 18, 25), oval(light, 25, 35, 25, 18), oval(light, 50, 35, 25, 18),
				disc(steel, 50, 44, 7),
			},
		},
		"Pillow": {
			"Bamboo": {
				poly(shade, 14, 14, 50, 20, 86, 14, 80, 50, 86, 86, 50, 80, 14, 86, 20, 50), rect(body, 17, 17, 66, 66, 22),
				maybe(line(light, 3, 34, 30, 34, 70)), maybe(line(light, 3, 66, 30, 66, 70)), disc(trim, 50, 50, 3),
			},
			"Contour": {
				rect(shade, 6, 56, 88, 16, 7), oval(body, 6, 32, 40, 36), oval(body, 60, 40, 34, 28),
				poly(body, 26, 32, 40, 36, 54, 46, 76, 40, 80, 66, 24, 66), maybe(line(light, 3, 18, 46, 28, 41, 38, 45)),
				maybe(rect(trim, 78, 66, 9, 8, 1)),
			},
			"Feather": {
				poly(shade, 8, 50, 50, 54, 92, 50, 88, 66, 92, 82, 50, 79, 8, 82, 12, 66), oval(shade, 10, 48, 80, 36),
				poly(body, 12, 22, 50, 26, 88, 22, 84, 40, 88, 58, 50, 55, 12, 58, 16, 40), oval(body, 14, 20, 72, 40),
				maybe(line(light, 3, 32, 35, 50, 31, 68, 35)),
			},
		},
		"Drill": {
			"Brushless": {
				line(steel, 3, 4, 28, 20, 28), poly(trim, 16, 23, 30, 19, 30, 37, 16, 33), line(dark, 14, 60, 42, 66, 74),
				rect(body, 28, 14, 56, 27, 12), rect(dark, 46, 42, 8, 8, 2), rect(body, 46, 70, 36, 9, 3),
				rect(trim, 44, 78, 40, 11, 3), maybe(rect(dark, 58, 22, 18, 9, 3)),
			},
			"Impact": {
				line(steel, 4, 2, 36, 20, 36), line(trim, 9, 32, 44, 30, 70), rect(dark, 16, 29, 14, 14, 2),
				rect(steel, 27, 25, 16, 22, 3), line(body, 13, 78, 40, 84, 74), rect(body, 40, 22, 50, 27, 7),
				maybe(line(dark, 2, 58, 31, 74, 31)), maybe(line(dark, 2, 58, 39, 74, 39)),
				maybe(line(dark, 2, 85, 80, 84, 88, 68, 90)),
			},
			"Compact": {
				line(steel, 3, 12, 30, 28, 30), rect(trim, 24, 23, 14, 14, 4), line(body, 17, 62, 36, 72, 76),
				rect(body, 35, 18, 42, 24, 11), rect(dark, 49, 42, 7, 9, 2), rect(dark, 62, 74, 22, 13, 5),
				maybe(line(light, 3, 46, 27, 64, 27)),
			},
		},
		"Flashlight": {
			"Tactical": {
				line(body, 15, 20, 80, 56, 44), line(trim, 15, 16, 84, 20, 80), poly(shade, 46, 42, 58, 20, 82, 44, 58, 54),
				line(glow, 6, 62, 20, 82, 40), maybe(line(dark, 3, 30, 62, 38, 70)), maybe(line(dark, 3, 37, 55, 45, 63)),
			},
			"Pocket": {
				poly(glow, 42, 26, 30, 6, 70, 6, 58, 26), rect(body, 41, 30, 18, 58, 5), rect(steel, 39, 24, 22, 12, 3),
				line(trim, 3, 60, 48, 64, 50, 64, 74), disc(dark, 50, 48, 4), maybe(rect(trim, 44, 87, 12, 6, 2)),
			},
			"Waterproof": {
				line(trim, 6, 22, 42, 26, 24, 56, 24, 60, 40), rect(body, 10, 38, 58, 38, 9),
				poly(shade, 60, 38, 80, 28, 80, 84, 60, 76), oval(glow, 74, 28, 14, 56), maybe(line(light, 3, 20, 57, 48, 57)),
			},
		},
		"Ladder": {
			"Telescoping": {
				line(steel, 4, 34, 16, 66, 16), line(steel, 4, 34, 33, 66, 33), line(steel, 4, 34, 50, 66, 50),
				line(steel, 4, 34, 67, 66, 67), line(steel, 4, 34, 82, 66, 82), line(shade, 5, 34, 6, 34, 50),
				line(shade, 5, 66, 6, 66, 50), line(body, 8, 34, 46, 34, 92), line(body, 8, 66, 46, 66, 92),
			},
			"Folding": {
				line(shade, 5, 58, 34, 80, 90), line(body, 5, 18, 90, 38, 12, 60, 12, 44, 90), rect(trim, 28, 44, 36, 6, 2),
				rect(trim, 22, 67, 32, 6, 2), maybe(line(steel, 2, 52, 70, 72, 70)),
			},
			"Aluminum": {
				line(steel, 4, 47, 20, 71, 24), line(steel, 4, 41, 38, 65, 42), line(steel, 4, 35, 56, 59, 60),
				line(steel, 4, 29, 74, 53, 78), line(body, 6, 51, 6, 24, 90), line(body, 6, 76, 10, 50, 92),
				maybe(line(trim, 7, 24, 90, 25, 87)), maybe(line(trim, 7, 50, 92, 51, 89)),
			},
		},
		"Feeder": {
			"Automatic": {
				rect(body, 24, 12, 44, 72, 8), rect(trim, 22, 8, 48, 9, 4), rect(dark, 36, 28, 20, 11, 2),
				maybe(line(scene, 2, 41, 33, 51, 33)), rect(shade, 40, 56, 28, 14, 3), oval(wood, 52, 66, 30, 14),
				poly(steel, 42, 73, 92, 73, 86, 88, 48, 88),
			},
			"Elevated": {
				line(trim, 5, 18, 54, 12, 80), line(trim, 5, 82, 54, 88, 80), oval(wood, 18, 30, 26, 14), oval(glass, 56, 32, 26, 12),
				poly(steel, 14, 38, 48, 38, 44, 50, 18, 50), poly(steel, 52, 38, 86, 38, 82, 50, 56, 50), rect(body, 6, 46, 88, 18, 4),
			},
			"Gravity": {
				rect(glass, 20, 12, 38, 50, 9), rect(wood, 23, 30, 32, 32, 4), rect(body, 24, 7, 30, 8, 3), oval(wood, 54, 62, 30, 14),
				poly(body, 18, 56, 58, 56, 62, 69, 90, 69, 94, 88, 14, 88), maybe(line(light, 4, 30, 76, 46, 76)),
			},
		},
		"Leash": {
			"Reflective": {
				line(body, 7, 30, 36, 34, 62, 50, 76, 66, 66, 70, 40, 82, 36, 86, 60),
				line(body, 6, 30, 38, 14, 22, 18, 10, 32, 10, 36, 22, 30, 38), maybe(line(paper, 2, 34, 60, 50, 76, 66, 66, 70, 44)),
				line(steel, 4, 86, 62, 86, 72), arc(steel, 3, 86, 79, 6, 7, 0, 10),
			},
			"Padded": {
				line(body, 6, 42, 40, 74, 52, 76, 66, 30, 68, 28, 82, 66, 86),
				line(shade, 11, 42, 38, 20, 34, 12, 20, 24, 12, 38, 22, 42, 38), rect(trim, 42, 36, 10, 12, 2),
				arc(steel, 3, 78, 86, 8, 6, 10, 20),
			},
			"Braided": {
				arc(shade, 6, 46, 42, 30, 26, 0, 12), arc(body, 6, 52, 46, 30, 26, 0, 12), line(trim, 9, 50, 14, 50, 24),
				line(body, 6, 70, 66, 74, 80), arc(steel, 3, 76, 88, 6, 6, 0, 10),
			},
		},
		"Aquarium": {
			"Rimless": {
				rect(glass, 20, 18, 60, 58, 1), rect(scene, 20, 66, 60, 10, 0), maybe(line(leaf, 4, 68, 68, 72, 52, 67, 38)),
				oval(glow, 32, 38, 20, 12), poly(glow, 50, 44, 60, 37, 60, 51), line(body, 4, 84, 74, 84, 10, 44, 10),
				rect(body, 16, 74, 68, 14, 2),
			},
			"Desktop": {
				disc(glass, 50, 48, 34), rect(body, 30, 12, 40, 9, 4), maybe(line(leaf, 4, 36, 74, 32, 62, 36, 52)),
				oval(glow, 46, 40, 20, 13), poly(glow, 48, 46, 38, 39, 38, 53), maybe(disc(paper, 68, 32, 3)),
				poly(body, 32, 74, 68, 74, 76, 90, 24, 90),
			},
			"Panoramic": {
				rect(glass, 4, 22, 92, 36, 8), line(leaf, 4, 80, 56, 84, 44, 80, 34), maybe(line(leaf, 4, 16, 56, 14, 42)),
				oval(glow, 30, 34, 16, 10), poly(glow, 44, 39, 53, 33, 53, 45), maybe(oval(scene, 56, 44, 13, 7)),
				rect(body, 3, 17, 94, 8, 4), rect(body, 6, 56, 88, 28, 2), line(shade, 2, 50, 60, 50, 81),
				maybe(line(steel, 3, 44, 68, 44, 73)),
			},
		},
	}
}
