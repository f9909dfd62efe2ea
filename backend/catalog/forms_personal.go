package catalog

// personalForms draws Clothing, Outdoors, Fitness and Beauty.
func personalForms() map[string]forms {
	return map[string]forms{
		"Jacket": {
			"Waterproof": {
				line(shade, 12, 30, 32, 18, 48, 15, 78), line(shade, 12, 70, 32, 82, 48, 85, 78), rect(body, 35, 4, 30, 28, 14),
				oval(dark, 41, 11, 18, 17), poly(body, 28, 27, 72, 27, 75, 92, 25, 92), line(trim, 2, 50, 28, 50, 91),
				maybe(rect(shade, 31, 68, 13, 12, 2)), maybe(rect(shade, 56, 68, 13, 12, 2)),
			},
			"Quilted": {
				line(shade, 17, 28, 30, 16, 48, 14, 72), line(shade, 17, 72, 30, 84, 48, 86, 72), rect(body, 26, 20, 48, 66, 12),
				rect(shade, 36, 11, 28, 13, 5), line(shade, 2, 28, 38, 72, 38), line(shade, 2, 28, 54, 72, 54),
				line(shade, 2, 28, 70, 72, 70), line(steel, 3, 50, 14, 50, 84),
			},
			"Fleece": {
				line(body, 13, 30, 27, 18, 46, 16, 76), line(body, 13, 70, 27, 82, 46, 84, 76), rect(body, 28, 20, 44, 64, 6),
				poly(shade, 28, 22, 38, 10, 62, 10, 72, 22, 72, 40, 28, 40), line(steel, 2, 50, 12, 50, 46),
				rect(trim, 28, 80, 44, 6, 2), maybe(rect(trim, 56, 45, 11, 10, 2)),
			},
		},
		"Shirt": {
			"Linen": {
				line(shade, 11, 30, 24, 17, 44, 14, 78), line(shade, 11, 70, 24, 83, 44, 86, 78),
				poly(body, 28, 19, 42, 14, 58, 14, 72, 19, 72, 84, 50, 90, 28, 84),
				poly(light, 42, 10, 50, 24, 58, 10, 64, 18, 57, 31, 50, 24, 43, 31, 36, 18), line(shade, 2, 50, 26, 50, 88),
				maybe(rect(shade, 57, 40, 10, 11, 1)),
			},
			"Merino": {
				line(body, 12, 30, 24, 17, 46, 13, 78), line(body, 12, 70, 24, 83, 46, 87, 78), rect(body, 28, 17, 44, 68, 5),
				bowl(shade, 50, 17, 12, 10), maybe(line(light, 4, 31, 44, 69, 44)), maybe(line(light, 4, 31, 55, 69, 55)),
				rect(shade, 28, 81, 44, 6, 2),
			},
			"Athletic": {
				poly(body, 32, 10, 40, 10, 44, 24, 56, 24, 60, 10, 68, 10, 69, 30, 76, 42, 74, 90, 26, 90, 24, 42, 31, 30),
				maybe(line(trim, 4, 28, 46, 29, 87)), maybe(line(trim, 4, 72, 46, 71, 87)), line(light, 4, 41, 46, 50, 54, 59, 46),
			},
		},
		"Sneakers": {
			"Canvas": {
				poly(body, 12, 18, 38, 16, 44, 40, 62, 52, 84, 56, 88, 72, 10, 72), dome(paper, 80, 72, 14, 17),
				rect(paper, 8, 68, 87, 11, 4), line(trim, 2, 11, 74, 92, 74), maybe(disc(light, 24, 36, 6)),
				line(paper, 3, 36, 30, 42, 28), line(paper, 3, 40, 43, 47, 39), line(paper, 3, 50, 51, 55, 46),
			},
			"Knit": {
				poly(body, 14, 26, 34, 24, 44, 40, 70, 50, 90, 58, 92, 66, 10, 66, 16, 46), maybe(line(trim, 3, 14, 28, 10, 20)),
				poly(paper, 6, 62, 40, 66, 94, 62, 88, 76, 10, 78), line(trim, 3, 12, 78, 86, 76),
				maybe(line(light, 2, 30, 56, 40, 46, 48, 58, 56, 50)),
			},
			"Leather": {
				poly(body, 8, 36, 26, 42, 42, 32, 62, 46, 86, 52, 94, 66, 8, 66), poly(trim, 8, 36, 20, 40, 20, 66, 8, 66),
				maybe(poly(shade, 72, 49, 86, 52, 94, 66, 68, 66)), rect(paper, 6, 63, 90, 9, 3), rect(wood, 7, 71, 88, 4, 2),
				line(paper, 3, 43, 42, 48, 38), line(paper, 3, 52, 48, 57, 44), maybe(line(light, 4, 30, 60, 38, 50)),
			},
		},
		"Tent": {
			"Dome": {
				dome(body, 50, 78, 44, 52), dome(shade, 50, 78, 26, 52), dome(dark, 50, 78, 14, 32), rect(trim, 4, 76, 92, 5, 2),
			},
			"Family": {
				poly(shade, 36, 28, 82, 28, 96, 48, 96, 76, 50, 76), poly(body, 4, 76, 8, 46, 34, 26, 58, 46, 62, 76),
				rect(dark, 22, 48, 22, 28, 4), rect(glass, 68, 46, 18, 13, 3), rect(trim, 2, 75, 96, 4, 2),
			},
			"Instant": {
				line(trim, 3, 8, 80, 26, 30, 50, 18, 74, 30, 92, 80), poly(body, 13, 79, 29, 33, 50, 23, 71, 33, 87, 79),
				maybe(poly(shade, 29, 33, 50, 20, 71, 33, 75, 43, 25, 43)), poly(dark, 40, 47, 60, 47, 66, 79, 34, 79),
				poly(light, 40, 47, 48, 47, 34, 79),
			},
		},
		"Backpack": {
			"Hiking": {
				rect(shade, 20, 50, 60, 30, 6), rect(body, 28, 18, 44, 66, 10), rect(shade, 27, 8, 46, 24, 10),
				line(trim, 3, 40, 26, 40, 52), line(trim, 3, 60, 26, 60, 52), maybe(rect(light, 38, 58, 24, 16, 3)),
				rect(trim, 22, 80, 56, 13, 6),
			},
			"Commuter": {
				line(trim, 4, 42, 16, 44, 9, 56, 9, 58, 16), line(dark, 5, 28, 28, 18, 56, 24, 80), rect(body, 26, 15, 50, 74, 7),
				poly(shade, 26, 20, 76, 20, 76, 44, 26, 44), rect(steel, 46, 38, 10, 11, 2), maybe(line(dark, 2, 36, 66, 66, 66)),
				maybe(rect(trim, 26, 79, 50, 10, 4)),
			},
			"Waterproof": {
				line(dark, 5, 68, 32, 82, 56, 74, 82), poly(body, 28, 18, 72, 18, 76, 82, 70, 90, 30, 90, 24, 82),
				rect(shade, 24, 10, 52, 14, 7), line(trim, 4, 50, 12, 50, 42), rect(steel, 45, 38, 10, 8, 2),
				maybe(line(light, 2, 36, 58, 64, 68, 36, 76)),
			},
		},
		"Bottle": {
			"Collapsible": {
				maybe(arc(trim, 3, 50, 14, 9, 8, 9, 15)), rect(trim, 40, 14, 20, 12, 3), rect(shade, 36, 30, 28, 56, 4),
				rect(body, 31, 25, 38, 18, 9), rect(body, 31, 45, 38, 13, 6), rect(body, 31, 60, 38, 13, 6),
				rect(body, 31, 75, 38, 16, 7),
			},
			"Stainless": {
				rect(steel, 43, 6, 14, 13, 3), poly(body, 44, 18, 56, 18, 58, 30, 66, 44, 66, 60, 34, 60, 34, 44, 42, 30),
				rect(body, 34, 44, 32, 50, 6), maybe(line(light, 3, 41, 50, 41, 82)), maybe(rect(trim, 34, 88, 32, 6, 2)),
			},
			"Filtered": {
				line(steel, 4, 52, 20, 56, 8, 64, 6), line(trim, 4, 66, 28, 78, 30, 78, 48, 66, 50),
				poly(body, 30, 28, 70, 28, 65, 92, 35, 92), rect(trim, 29, 19, 42, 11, 4), maybe(rect(light, 45, 38, 10, 40, 4)),
			},
		},
		"Dumbbell": {
			"Neoprene": {
				line(body, 13, 28, 68, 72, 32), line(shade, 24, 16, 64, 30, 80), line(shade, 24, 70, 20, 84, 36),
				line(body, 20, 15, 63, 28, 78), line(body, 20, 69, 19, 82, 34), maybe(line(paper, 3, 73, 24, 78, 30)),
			},
			"Hex": {
				line(steel, 9, 30, 50, 70, 50), poly(body, 4, 40, 11, 28, 29, 28, 36, 40, 36, 60, 29, 72, 11, 72, 4, 60),
				poly(body, 64, 40, 71, 28, 89, 28, 96, 40, 96, 60, 89, 72, 71, 72, 64, 60), rect(shade, 4, 42, 32, 16, 0),
				rect(shade, 64, 42, 32, 16, 0), maybe(line(trim, 10, 45, 50, 55, 50)),
			},
			"Chrome": {
				line(steel, 8, 24, 56, 76, 44), disc(shade, 18, 58, 17), disc(body, 23, 57, 17), line(steel, 8, 26, 56, 70, 46),
				disc(shade, 74, 45, 19), disc(body, 79, 44, 19), disc(steel, 80, 44, 6),
			},
		},
		"Yoga Mat": {
			"Cork": {
				poly(body, 24, 34, 74, 34, 94, 80, 6, 80), maybe(poly(wood, 28, 40, 71, 40, 85, 75, 15, 75)),
				rect(shade, 20, 20, 60, 18, 9), oval(light, 70, 20, 14, 18), oval(body, 74, 25, 6, 8),
			},
			"Cushioned": {
				rect(body, 32, 14, 34, 76, 8), oval(shade, 32, 7, 34, 16), oval(light, 42, 11, 14, 7), rect(trim, 32, 34, 34, 5, 0),
				rect(trim, 32, 68, 34, 5, 0), maybe(line(trim, 3, 66, 37, 80, 46, 80, 60, 66, 70)),
			},
			"Travel": {
				line(trim, 3, 30, 42, 38, 22, 62, 22, 70, 42), rect(body, 8, 40, 84, 26, 10), oval(shade, 76, 40, 18, 26),
				oval(light, 81, 47, 8, 12), rect(trim, 27, 40, 5, 26, 0), rect(trim, 66, 40, 5, 26, 0),
			},
		},
		"Helmet": {
			"Vented": {
				line(trim, 3, 34, 58, 46, 82, 62, 58), poly(body, 4, 48, 20, 32, 44, 22, 68, 24, 86, 38, 92, 58, 56, 60, 26, 58),
				line(dark, 5, 26, 42, 40, 33), line(dark, 5, 46, 42, 58, 33), line(dark, 5, 66, 44, 73, 37),
				maybe(line(shade, 4, 28, 57, 90, 57)),
			},
			"Commuter": {
				line(trim, 3, 28, 60, 44, 86, 60, 60), dome(body, 46, 62, 36, 44), poly(trim, 60, 54, 82, 52, 97, 64, 60, 63),
				maybe(line(light, 4, 22, 44, 34, 30, 50, 26)), maybe(rect(glow, 10, 52, 9, 6, 2)),
			},
			"Skate": {
				line(trim, 3, 30, 62, 48, 88, 64, 56), dome(body, 50, 54, 36, 40), poly(body, 14, 53, 86, 53, 54, 58, 40, 70, 16, 68),
				maybe(disc(dark, 38, 30, 3)), maybe(disc(dark, 56, 27, 3)), disc(steel, 42, 58, 3),
				maybe(line(shade, 3, 17, 68, 40, 69, 54, 58, 85, 54)),
			},
		},
		"Hair Dryer": {
			"Ionic": {
				line(trim, 2, 56, 84, 58, 94, 74, 94), rect(body, 49, 36, 14, 50, 6), rect(body, 22, 12, 54, 28, 9),
				rect(trim, 14, 16, 11, 20, 3), oval(steel, 68, 12, 14, 28), oval(dark, 72, 19, 7, 14), maybe(disc(light, 56, 54, 3)),
			},
			"Travel": {
				line(body, 13, 60, 52, 44, 78), disc(steel, 61, 54, 5), rect(trim, 14, 26, 14, 22, 3), rect(body, 24, 20, 56, 32, 16),
				maybe(line(light, 3, 66, 30, 66, 42)), maybe(line(light, 3, 73, 32, 73, 40)),
			},
			"Salon": {
				line(dark, 2, 70, 86, 74, 94, 88, 92), poly(trim, 4, 14, 22, 24, 22, 40, 4, 50), line(body, 13, 62, 44, 69, 80),
				rect(body, 20, 20, 48, 25, 5), disc(body, 68, 32, 17), rect(steel, 78, 21, 10, 22, 5),
				maybe(rect(dark, 54, 54, 5, 12, 2)),
			},
		},
		"Toothbrush": {
			"Whitening": {
				line(body, 5, 46, 52, 72, 14), line(glass, 9, 64, 12, 58, 21), line(body, 16, 46, 52, 24, 84),
				line(steel, 3, 40, 47, 53, 56), maybe(disc(paper, 37, 65, 3)),
			},
			"Rechargeable": {
				line(light, 5, 50, 12, 50, 40), disc(glass, 45, 12, 7), rect(body, 41, 36, 18, 50, 7), rect(trim, 46, 46, 8, 20, 4),
				maybe(disc(glow, 50, 74, 2)), rect(steel, 33, 83, 34, 10, 4),
			},
			"Travel": {
				rect(shade, 54, 24, 24, 68, 11), maybe(line(light, 2, 58, 50, 74, 50)), line(steel, 4, 34, 16, 34, 50),
				rect(glass, 21, 12, 11, 16, 2), rect(body, 27, 44, 15, 48, 6), maybe(disc(trim, 34, 58, 3)),
			},
		},
		"Mirror": {
			"Lighted": {
				line(trim, 6, 50, 72, 50, 86), rect(body, 30, 84, 40, 7, 3), rect(body, 22, 8, 56, 68, 7),
				rect(glow, 26, 12, 48, 60, 4), rect(glass, 31, 17, 38, 50, 2), line(paper, 3, 39, 38, 53, 25),
			},
			"Magnifying": {
				line(body, 10, 58, 58, 78, 88), disc(body, 42, 36, 29), disc(glass, 42, 36, 23), line(paper, 3, 30, 36, 42, 24),
				maybe(disc(paper, 50, 46, 6)),
			},
			"Vanity": {
				line(trim, 4, 32, 78, 26, 90), line(trim, 4, 68, 78, 74, 90), rect(body, 24, 6, 52, 76, 26),
				rect(body, 24, 46, 52, 36, 3), rect(glass, 29, 11, 42, 60, 21), rect(glass, 29, 46, 42, 31, 1),
				line(paper, 3, 38, 42, 54, 26), maybe(line(paper, 3, 44, 52, 60, 36)),
			},
		},
	}
}
