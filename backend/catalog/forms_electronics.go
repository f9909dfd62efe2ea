package catalog

import "maps"

func mainForms() map[string]forms {
	all := electronicForms()
	maps.Copy(all, homeForms())
	maps.Copy(all, personalForms())
	return all
}

// electronicForms draws Audio, Computers, Gadgets and Office, each picture from back to front.
func electronicForms() map[string]forms {
	return map[string]forms{
		"Headphones": {
			"Studio": {
				arc(steel, 3, 50, 46, 31, 32, 9, 15), arc(body, 9, 50, 46, 31, 32, 10, 14), oval(dark, 24, 46, 16, 40),
				oval(dark, 60, 46, 16, 40), oval(body, 10, 44, 24, 44), oval(body, 66, 44, 24, 44),
				maybe(line(trim, 4, 19, 58, 19, 74)), maybe(line(trim, 4, 81, 58, 81, 74)),
			},
			"Foldable": {
				arc(body, 6, 46, 44, 26, 32, 9, 15), line(steel, 3, 20, 44, 26, 60), line(steel, 3, 72, 44, 66, 60),
				disc(dark, 32, 70, 17), disc(body, 28, 70, 16), disc(dark, 62, 72, 18), disc(body, 66, 72, 18),
				maybe(disc(trim, 66, 72, 8)),
			},
			"Gaming": {
				arc(body, 9, 50, 44, 29, 29, 9, 15), rect(dark, 25, 46, 12, 30, 4), rect(dark, 63, 46, 12, 30, 4),
				poly(body, 10, 48, 20, 40, 30, 44, 30, 78, 20, 80, 10, 70), poly(body, 90, 48, 80, 40, 70, 44, 70, 78, 80, 80, 90, 70),
				line(trim, 3, 19, 72, 26, 88, 46, 90), rect(dark, 44, 86, 13, 8, 4), maybe(line(light, 3, 83, 52, 83, 66)),
			},
		},
		"Speaker": {
			"Portable": {
				maybe(line(trim, 3, 72, 36, 76, 22, 86, 24, 82, 40)), rect(trim, 6, 38, 88, 28, 12), rect(body, 13, 33, 74, 38, 10),
				disc(shade, 33, 52, 12), disc(shade, 67, 52, 12), disc(steel, 33, 52, 4), disc(steel, 67, 52, 4),
				maybe(line(light, 2, 44, 38, 56, 38)),
			},
			"Waterproof": {
				maybe(arc(trim, 4, 50, 22, 12, 14, 9, 15)), rect(body, 18, 20, 64, 66, 22), disc(shade, 50, 53, 25),
				disc(dark, 50, 53, 20), disc(steel, 50, 53, 7), maybe(line(trim, 4, 42, 86, 58, 86)),
			},
			"Party": {
				line(trim, 5, 28, 32, 32, 18, 68, 18, 72, 32), rect(body, 6, 30, 88, 50, 8), disc(dark, 28, 58, 16),
				disc(dark, 72, 58, 16), disc(steel, 28, 58, 6), disc(steel, 72, 58, 6), maybe(rect(scene, 40, 35, 20, 7, 2)),
			},
		},
		"Microphone": {
			"Dynamic": {
				line(shade, 9, 42, 58, 20, 86), line(body, 15, 54, 44, 32, 72), disc(steel, 66, 30, 19), line(trim, 5, 48, 28, 68, 47),
				maybe(line(paper, 2, 64, 19, 76, 29)), maybe(line(dark, 3, 44, 56, 40, 61)),
			},
			"Podcast": {
				line(trim, 4, 16, 88, 12, 52, 34, 20, 58, 34), rect(trim, 6, 86, 28, 6, 2), disc(steel, 12, 52, 4),
				line(shade, 22, 74, 62, 80, 72), line(body, 24, 58, 36, 70, 56), maybe(line(light, 3, 58, 48, 68, 42)),
			},
			"Streaming": {
				dome(trim, 50, 92, 22, 10), line(steel, 5, 50, 70, 50, 84),
				line(steel, 4, 28, 44, 28, 66, 36, 73, 64, 73, 72, 66, 72, 44), rect(body, 34, 8, 32, 60, 8),
				rect(shade, 34, 8, 32, 26, 8), maybe(disc(light, 50, 50, 6)), maybe(line(light, 2, 41, 20, 59, 20)),
			},
		},
		"Laptop": {
			"Slim": {
				rect(body, 15, 22, 70, 48, 4), rect(scene, 18, 25, 64, 41, 1), maybe(disc(paper, 66, 38, 6)),
				poly(light, 18, 66, 38, 46, 56, 60, 66, 53, 82, 66), rect(body, 4, 70, 92, 6, 3), rect(shade, 40, 70, 20, 3, 1),
			},
			"Convertible": {
				poly(shade, 66, 22, 92, 78, 58, 78), poly(body, 16, 22, 68, 22, 60, 80, 6, 80),
				poly(scene, 19, 26, 63, 26, 56, 75, 11, 75), maybe(line(light, 3, 20, 62, 30, 44, 40, 58, 50, 40)),
				maybe(line(trim, 3, 68, 86, 90, 82)),
			},
			"Gaming": {
				poly(body, 14, 16, 86, 16, 84, 62, 16, 62), rect(dark, 19, 20, 62, 38, 1),
				poly(scene, 19, 58, 40, 30, 52, 46, 60, 38, 81, 58), poly(body, 16, 62, 84, 62, 96, 82, 4, 82),
				poly(dark, 21, 65, 79, 65, 85, 75, 15, 75), maybe(line(glow, 2, 24, 70, 76, 70)), rect(shade, 4, 81, 92, 4, 1),
			},
		},
		"Keyboard": {
			"Backlit": {
				rect(body, 4, 32, 92, 38, 4), rect(dark, 8, 36, 84, 30, 2), line(scene, 4, 14, 42, 86, 42),
				line(glow, 4, 14, 51, 86, 51), line(scene, 4, 30, 60, 70, 60),
				line(dark, 3, 22, 38, 22, 55, 36, 55, 36, 38, 50, 38, 50, 55, 64, 55, 64, 38, 78, 38, 78, 55),
			},
			"Ergonomic": {
				poly(trim, 4, 60, 50, 66, 96, 60, 92, 74, 50, 78, 8, 74), poly(body, 8, 28, 50, 36, 92, 28, 97, 62, 50, 69, 3, 62),
				line(light, 5, 15, 38, 43, 43), line(light, 5, 13, 47, 43, 52), line(light, 5, 57, 43, 85, 38),
				line(light, 5, 57, 52, 87, 47), line(paper, 5, 34, 60, 50, 62, 66, 60),
				line(body, 2, 25, 36, 23, 54, 33, 55, 35, 38, 65, 38, 67, 55, 77, 54, 75, 36),
			},
			"Compact": {
				maybe(line(trim, 2, 50, 30, 52, 20, 66, 18)), rect(body, 12, 30, 76, 44, 8), rect(light, 19, 36, 62, 9, 2),
				rect(light, 19, 48, 62, 9, 2), rect(paper, 32, 60, 36, 8, 2), rect(trim, 19, 60, 10, 8, 2),
				rect(trim, 71, 60, 10, 8, 2), line(body, 3, 30, 35, 30, 57, 43, 57, 43, 35, 57, 35, 57, 57, 70, 57, 70, 35),
			},
		},
		"Monitor": {
			"Curved": {
				line(trim, 4, 30, 84, 50, 74, 70, 84), line(trim, 7, 50, 62, 50, 74),
				poly(body, 4, 18, 28, 23, 50, 24, 72, 23, 96, 18, 96, 68, 72, 64, 50, 63, 28, 64, 4, 68),
				poly(scene, 8, 23, 28, 27, 50, 28, 72, 27, 92, 23, 92, 63, 72, 60, 50, 59, 28, 60, 8, 63),
				maybe(disc(paper, 68, 40, 6)),
			},
			"Frameless": {
				poly(steel, 43, 64, 57, 64, 62, 84, 38, 84), rect(body, 10, 14, 80, 54, 3), rect(scene, 12, 16, 76, 42, 2),
				maybe(poly(light, 12, 58, 40, 28, 62, 58)), maybe(disc(paper, 72, 28, 5)),
			},
			"Touchscreen": {
				line(trim, 5, 66, 50, 82, 82), poly(body, 14, 20, 86, 20, 80, 80, 6, 80), poly(dark, 18, 25, 80, 25, 76, 74, 12, 74),
				rect(scene, 23, 32, 22, 16, 2), rect(glow, 50, 32, 22, 16, 2), rect(glass, 20, 53, 50, 14, 2),
			},
		},
		"Smartwatch": {
			"Rugged": {
				rect(body, 35, 4, 30, 92, 5), maybe(line(shade, 2, 39, 12, 61, 12)), maybe(line(shade, 2, 39, 88, 61, 88)),
				rect(steel, 20, 44, 60, 12, 2), poly(shade, 37, 22, 63, 22, 76, 36, 76, 64, 63, 78, 37, 78, 24, 64, 24, 36),
				disc(dark, 50, 50, 20), line(scene, 5, 41, 46, 59, 46), line(paper, 3, 44, 56, 56, 56),
			},
			"Hybrid": {
				rect(body, 38, 4, 24, 92, 7), rect(steel, 72, 46, 7, 8, 2), disc(steel, 50, 50, 25), disc(paper, 50, 50, 21),
				maybe(disc(light, 50, 60, 6)), line(dark, 3, 40, 42, 50, 50, 62, 38),
			},
			"Slim": {
				rect(body, 37, 6, 26, 88, 12), rect(dark, 39, 26, 22, 48, 10), arc(scene, 3, 50, 44, 6, 6, 0, 9),
				line(paper, 2, 45, 59, 55, 59), maybe(line(trim, 2, 47, 65, 53, 65)),
			},
		},
		"Camera": {
			"Instant": {
				rect(paper, 32, 66, 36, 26, 1), rect(scene, 36, 72, 28, 14, 0), rect(body, 18, 14, 64, 60, 13),
				disc(light, 50, 47, 19), disc(dark, 50, 47, 12), disc(glass, 47, 44, 4), rect(trim, 24, 20, 13, 9, 3),
				maybe(disc(glow, 72, 25, 4)),
			},
			"Compact": {
				rect(trim, 66, 26, 14, 6, 2), rect(body, 10, 30, 80, 44, 5), maybe(rect(trim, 10, 42, 80, 20, 0)),
				disc(steel, 56, 52, 18), disc(dark, 56, 52, 12), disc(glass, 53, 49, 4), rect(paper, 17, 34, 14, 6, 1),
			},
			"Vlogging": {
				line(trim, 5, 34, 92, 46, 72, 58, 92), line(trim, 7, 46, 62, 46, 74), rect(dark, 72, 30, 24, 22, 2),
				rect(scene, 75, 33, 18, 16, 1), maybe(rect(steel, 34, 10, 26, 11, 5)), line(dark, 3, 46, 20, 46, 28),
				rect(body, 16, 26, 58, 38, 6), disc(dark, 45, 45, 14), disc(glass, 45, 45, 7),
			},
		},
		"Power Bank": {
			"Magnetic": {
				rect(body, 25, 10, 50, 80, 12), disc(light, 50, 40, 17), disc(body, 50, 40, 13), line(light, 4, 50, 63, 50, 70),
				maybe(line(trim, 3, 42, 81, 58, 81)),
			},
			"Solar": {
				maybe(arc(trim, 4, 50, 14, 9, 8, 9, 15)), rect(body, 25, 14, 50, 78, 8), rect(dark, 31, 22, 38, 52, 2),
				line(scene, 1, 50, 23, 50, 73), line(scene, 1, 32, 39, 68, 39, 68, 57, 32, 57), line(glow, 3, 42, 83, 58, 83),
			},
			"Pocket": {
				line(trim, 3, 74, 50, 88, 50, 92, 36, 84, 24, 66, 22), rect(steel, 56, 19, 12, 6, 1), rect(body, 8, 36, 70, 32, 13),
				poly(paper, 44, 41, 33, 54, 41, 54, 38, 63, 51, 50, 43, 50), maybe(line(light, 3, 64, 46, 64, 58)),
			},
		},
		"Chair": {
			"Mesh": {
				line(steel, 5, 50, 64, 50, 82), line(steel, 4, 28, 90, 50, 81, 72, 90), poly(body, 30, 8, 70, 8, 66, 52, 34, 52),
				poly(light, 35, 13, 65, 13, 62, 46, 38, 46), maybe(line(shade, 4, 36, 37, 64, 37)),
				line(trim, 4, 22, 44, 30, 44, 30, 58, 70, 58, 70, 44, 78, 44), rect(body, 26, 55, 48, 11, 5),
			},
			"Reclining": {
				line(trim, 4, 46, 66, 46, 84), rect(trim, 28, 83, 38, 5, 2), line(body, 16, 18, 22, 32, 58),
				line(shade, 14, 32, 60, 66, 57), line(body, 11, 70, 59, 88, 74), line(trim, 5, 28, 44, 56, 43, 58, 54),
				maybe(line(light, 7, 24, 18, 28, 28)),
			},
			"Executive": {
				line(steel, 5, 50, 70, 50, 84), line(steel, 4, 26, 92, 50, 83, 74, 92), rect(body, 29, 4, 42, 58, 10),
				rect(shade, 35, 9, 30, 11, 5), maybe(line(shade, 2, 36, 32, 64, 32)), maybe(line(shade, 2, 36, 43, 64, 43)),
				rect(shade, 24, 58, 52, 14, 6), rect(trim, 18, 46, 10, 22, 4), rect(trim, 72, 46, 10, 22, 4),
			},
		},
		"Notebook": {
			"Ruled": {
				rect(body, 4, 22, 92, 58, 4), rect(paper, 9, 25, 40, 50, 2), rect(paper, 51, 25, 40, 50, 2),
				line(glass, 2, 15, 36, 43, 36), line(glass, 2, 15, 48, 43, 48), line(glass, 2, 15, 60, 36, 60),
				maybe(line(trim, 4, 62, 66, 84, 34)), maybe(line(shade, 3, 50, 76, 50, 87)),
			},
			"Hardcover": {
				maybe(poly(trim, 56, 84, 64, 84, 64, 96, 60, 92, 56, 96)), rect(shade, 24, 14, 54, 74, 4),
				rect(paper, 28, 76, 48, 8, 1), rect(body, 24, 8, 54, 70, 4), rect(trim, 24, 8, 10, 70, 3),
				line(steel, 3, 45, 28, 67, 28), maybe(line(steel, 2, 49, 37, 63, 37)),
			},
			"Spiral": {
				rect(paper, 29, 13, 50, 78, 3), rect(body, 25, 10, 51, 78, 3), line(steel, 3, 20, 21, 31, 21),
				line(steel, 3, 20, 35, 31, 35), line(steel, 3, 20, 49, 31, 49), line(steel, 3, 20, 63, 31, 63),
				line(steel, 3, 20, 77, 31, 77), maybe(disc(light, 54, 38, 11)), maybe(rect(trim, 42, 66, 25, 6, 1)),
			},
		},
		"Printer": {
			"Laser": {
				rect(paper, 32, 12, 36, 18, 1), rect(body, 18, 24, 64, 60, 7), rect(dark, 26, 24, 48, 10, 2),
				rect(shade, 24, 62, 52, 16, 2), line(trim, 3, 42, 70, 58, 70), rect(scene, 58, 42, 16, 9, 2),
				maybe(disc(light, 30, 46, 3)),
			},
			"Duplex": {
				poly(trim, 20, 22, 66, 12, 70, 22), rect(shade, 12, 21, 76, 11, 3), rect(body, 14, 32, 72, 52, 4),
				rect(dark, 24, 44, 52, 14, 2), rect(paper, 30, 51, 40, 7, 0), rect(scene, 66, 34, 16, 7, 1),
				line(shade, 2, 18, 68, 82, 68), maybe(line(trim, 3, 43, 76, 57, 76)),
			},
			"Photo": {
				rect(body, 14, 22, 72, 36, 14), rect(dark, 26, 44, 48, 5, 2), poly(paper, 30, 47, 70, 47, 76, 84, 24, 84),
				poly(scene, 34, 51, 66, 51, 70, 76, 30, 76), poly(leaf, 30, 76, 44, 60, 58, 76), maybe(disc(glow, 59, 59, 4)),
				maybe(disc(trim, 72, 33, 4)),
			},
		},
	}
}
