package catalog

// The pictures of the main catalog's kinds, each drawn from back to front.

func headphones() []stroke {
	return []stroke{
		line(shade, 7, 22, 56, 22, 44, 24, 34, 29, 25, 36, 19, 45, 16, 55, 16, 64, 19, 71, 25, 76, 34, 78, 44, 78, 56),
		rect(dark, 26, 52, 11, 32, 5),
		rect(dark, 63, 52, 11, 32, 5), rect(body, 13, 50, 18, 36, 9), rect(body, 69, 50, 18, 36, 9),
	}
}

func speaker() []stroke {
	return []stroke{
		rect(body, 26, 10, 48, 80, 9), disc(dark, 50, 62, 18), disc(steel, 50, 62, 7), disc(dark, 50, 28, 9), disc(light, 50, 28, 4),
	}
}

func microphone() []stroke {
	return []stroke{
		line(dark, 4, 29, 42, 31, 57, 41, 67, 59, 67, 69, 57, 71, 42), line(dark, 5, 50, 68, 50, 86), rect(dark, 32, 84, 36, 6, 3),
		rect(body, 37, 10, 26, 50, 13), line(light, 3, 44, 22, 56, 22), line(light, 3, 44, 31, 56, 31),
	}
}

func laptop() []stroke {
	return []stroke{
		rect(dark, 17, 22, 66, 46, 4), rect(glass, 21, 26, 58, 38, 1), poly(light, 21, 64, 42, 40, 54, 54, 63, 46, 79, 64),
		poly(body, 15, 68, 85, 68, 94, 78, 6, 78), rect(shade, 40, 71, 20, 3, 1),
	}
}

func keyboard() []stroke {
	return []stroke{
		rect(body, 6, 30, 88, 42, 6), line(light, 6, 16, 41, 84, 41), line(light, 6, 16, 51, 84, 51), line(paper, 6, 32, 62, 68, 62),
		line(body, 2, 27, 36, 27, 56, 42, 56, 42, 36, 58, 36, 58, 56, 73, 56, 73, 36),
	}
}

func monitor() []stroke {
	return []stroke{
		rect(shade, 44, 66, 12, 16, 0), rect(body, 30, 80, 40, 6, 3), rect(body, 8, 16, 84, 52, 4), rect(glass, 12, 20, 76, 43, 1),
		poly(leaf, 12, 63, 36, 38, 52, 54, 64, 44, 88, 63), disc(glow, 72, 31, 5),
	}
}

func smartwatch() []stroke {
	return []stroke{
		rect(body, 36, 6, 28, 88, 9), rect(steel, 70, 42, 6, 12, 2), rect(dark, 27, 26, 46, 48, 13), disc(glass, 50, 50, 16),
		line(dark, 3, 50, 39, 50, 50, 58, 55),
	}
}

func camera() []stroke {
	return []stroke{
		rect(shade, 34, 20, 30, 14, 4), rect(body, 10, 29, 80, 50, 8), disc(dark, 50, 55, 20), disc(glass, 50, 55, 12),
		disc(paper, 46, 51, 3), rect(glow, 73, 35, 11, 7, 2),
	}
}

func powerBank() []stroke {
	return []stroke{
		rect(shade, 29, 12, 44, 78, 9), rect(body, 27, 10, 42, 78, 9), poly(paper, 52, 26, 38, 50, 47, 50, 44, 66, 58, 42, 49, 42),
		line(light, 3, 40, 77, 56, 77),
	}
}

func chair() []stroke {
	return []stroke{
		line(dark, 5, 50, 62, 50, 80), line(dark, 5, 28, 88, 50, 79, 72, 88), rect(body, 31, 8, 38, 44, 11),
		line(dark, 4, 23, 42, 24, 56, 76, 56, 77, 42), rect(shade, 26, 53, 48, 12, 6), line(light, 3, 41, 22, 59, 22),
	}
}

func notebook() []stroke {
	return []stroke{
		rect(paper, 28, 14, 50, 74, 4), rect(body, 22, 11, 52, 78, 4), rect(shade, 22, 11, 9, 78, 3), rect(paper, 38, 27, 24, 14, 2),
		line(dark, 2, 67, 12, 67, 88),
	}
}

func printer() []stroke {
	return []stroke{
		rect(glass, 28, 14, 44, 26, 1), rect(body, 11, 35, 78, 38, 7), rect(dark, 22, 57, 56, 8, 3), rect(paper, 28, 61, 44, 26, 1),
		line(steel, 2, 36, 71, 64, 71), disc(glow, 78, 45, 3),
	}
}

func kettle() []stroke {
	return []stroke{
		line(dark, 6, 68, 32, 84, 36, 84, 58, 74, 68), poly(shade, 12, 32, 33, 37, 28, 58), disc(dark, 50, 20, 5),
		poly(body, 34, 24, 66, 24, 77, 78, 23, 78), rect(dark, 20, 77, 60, 8, 4), line(light, 4, 40, 36, 36, 66),
	}
}

func blender() []stroke {
	return []stroke{
		line(steel, 5, 68, 22, 80, 25, 77, 45, 64, 48), poly(glass, 29, 16, 71, 16, 63, 60, 37, 60),
		poly(glow, 33, 36, 67, 36, 63, 60, 37, 60), rect(dark, 27, 10, 46, 8, 3), poly(body, 35, 60, 65, 60, 73, 90, 27, 90),
		disc(paper, 50, 76, 6),
	}
}

func toaster() []stroke {
	return []stroke{
		rect(wood, 28, 18, 42, 26, 9), rect(dark, 20, 74, 58, 8, 3), rect(body, 13, 35, 72, 43, 13), rect(dark, 83, 46, 9, 6, 2),
		disc(paper, 68, 63, 5), line(light, 4, 24, 48, 24, 64),
	}
}

func lamp() []stroke {
	return []stroke{
		disc(glow, 50, 48, 10), line(dark, 4, 50, 56, 50, 84), poly(body, 36, 12, 64, 12, 77, 48, 23, 48),
		rect(shade, 32, 82, 36, 8, 4), line(light, 3, 41, 20, 35, 41),
	}
}

func fan() []stroke {
	return []stroke{
		line(shade, 6, 50, 66, 50, 88), rect(body, 31, 85, 38, 7, 3), disc(body, 50, 39, 32), disc(paper, 50, 39, 28),
		poly(light, 50, 39, 40, 15, 60, 15), poly(light, 50, 39, 76, 43, 66, 60), poly(light, 50, 39, 34, 60, 24, 43),
		disc(shade, 50, 39, 6),
	}
}

func pillow() []stroke {
	return []stroke{
		poly(shade, 8, 24, 50, 31, 92, 24, 86, 50, 92, 77, 50, 70, 8, 77, 14, 50), rect(body, 12, 26, 76, 48, 20),
		line(light, 3, 30, 41, 50, 38, 70, 41),
	}
}

func drill() []stroke {
	return []stroke{
		line(steel, 4, 8, 31, 24, 31), rect(dark, 20, 24, 14, 15, 3), poly(shade, 54, 42, 73, 42, 78, 78, 61, 78),
		rect(body, 31, 18, 54, 27, 9), rect(dark, 50, 75, 35, 13, 4), line(light, 3, 60, 28, 76, 28),
	}
}

func flashlight() []stroke {
	return []stroke{
		poly(glow, 68, 38, 95, 22, 95, 78, 68, 62), rect(body, 6, 41, 48, 18, 5),
		poly(shade, 50, 41, 62, 33, 71, 33, 71, 67, 62, 67, 50, 59), rect(dark, 30, 37, 11, 5, 2),
	}
}

func ladder() []stroke {
	return []stroke{
		line(steel, 4, 39, 26, 61, 26), line(steel, 4, 37, 43, 63, 43), line(steel, 4, 34, 60, 66, 60),
		line(steel, 4, 32, 77, 68, 77), line(body, 6, 28, 90, 40, 11, 60, 11, 72, 90),
	}
}

func feeder() []stroke {
	return []stroke{
		disc(wood, 38, 46, 9), disc(wood, 51, 42, 10), disc(wood, 63, 47, 9), poly(body, 21, 47, 79, 47, 91, 78, 9, 78),
		rect(shade, 18, 44, 64, 7, 3), line(paper, 6, 41, 65, 59, 65),
	}
}

func leash() []stroke {
	return []stroke{
		line(dark, 3, 44, 52, 22, 58, 15, 70, 25, 80), disc(steel, 29, 83, 6), rect(shade, 54, 22, 38, 42, 14),
		disc(body, 52, 42, 24), rect(paper, 77, 33, 8, 21, 4), disc(light, 52, 42, 9),
	}
}

func aquarium() []stroke {
	return []stroke{
		rect(glass, 11, 26, 78, 52, 3), line(leaf, 4, 23, 74, 20, 60, 25, 46), oval(glow, 44, 44, 22, 14),
		poly(glow, 62, 51, 75, 43, 75, 59), rect(body, 8, 20, 84, 9, 3), rect(shade, 8, 74, 84, 8, 3),
	}
}

func jacket() []stroke {
	return []stroke{
		line(shade, 13, 30, 27, 17, 44, 14, 76), line(shade, 13, 70, 27, 83, 44, 86, 76), rect(body, 27, 18, 46, 68, 8),
		poly(dark, 37, 12, 63, 12, 50, 30), line(paper, 2, 50, 30, 50, 85), line(light, 3, 35, 60, 41, 69),
		line(light, 3, 65, 60, 59, 69),
	}
}

func shirt() []stroke {
	return []stroke{
		poly(shade, 30, 18, 7, 37, 19, 51, 32, 42), poly(shade, 70, 18, 93, 37, 81, 51, 68, 42),
		poly(body, 30, 18, 40, 15, 45, 23, 55, 23, 60, 15, 70, 18, 72, 86, 28, 86), rect(light, 55, 36, 10, 10, 2),
	}
}

func sneakers() []stroke {
	return []stroke{
		poly(body, 10, 30, 24, 38, 40, 27, 60, 48, 86, 55, 92, 68, 9, 68), rect(steel, 7, 65, 87, 11, 5),
		line(paper, 3, 40, 42, 47, 37), line(paper, 3, 48, 50, 55, 45), line(light, 4, 20, 58, 36, 58),
	}
}

func tent() []stroke {
	return []stroke{
		poly(body, 50, 18, 94, 78, 6, 78), poly(shade, 50, 18, 94, 78, 50, 78), poly(dark, 50, 42, 66, 78, 34, 78),
		line(leaf, 4, 5, 80, 95, 80),
	}
}

func backpack() []stroke {
	return []stroke{
		line(dark, 4, 41, 20, 43, 10, 57, 10, 59, 20), rect(shade, 16, 50, 68, 32, 7), rect(body, 24, 17, 52, 72, 18),
		rect(light, 33, 56, 34, 25, 6), line(dark, 2, 39, 64, 61, 64), line(shade, 3, 35, 36, 65, 36),
	}
}

func bottle() []stroke {
	return []stroke{
		rect(dark, 40, 8, 20, 12, 4), rect(steel, 42, 19, 16, 8, 0), rect(body, 33, 25, 34, 67, 11), rect(shade, 33, 52, 34, 16, 0),
		line(light, 3, 41, 35, 41, 46),
	}
}

func dumbbell() []stroke {
	return []stroke{
		line(steel, 8, 8, 50, 92, 50), rect(shade, 11, 35, 12, 30, 4), rect(shade, 77, 35, 12, 30, 4), rect(body, 21, 26, 14, 48, 5),
		rect(body, 65, 26, 14, 48, 5),
	}
}

func yogaMat() []stroke {
	return []stroke{
		poly(light, 30, 58, 78, 58, 94, 78, 26, 78), rect(body, 12, 30, 70, 34, 14), oval(shade, 8, 30, 28, 34),
		oval(light, 15, 39, 14, 16), rect(dark, 56, 30, 5, 34, 0),
	}
}

func helmet() []stroke {
	return []stroke{
		line(dark, 3, 32, 60, 48, 84, 66, 60), poly(body, 10, 62, 14, 43, 27, 28, 48, 21, 68, 25, 82, 38, 88, 62),
		rect(shade, 8, 56, 87, 9, 4), line(paper, 4, 30, 45, 36, 36), line(paper, 4, 48, 43, 51, 32), line(paper, 4, 65, 45, 64, 35),
	}
}

func hairDryer() []stroke {
	return []stroke{
		line(shade, 13, 64, 46, 69, 84), poly(dark, 8, 22, 26, 26, 26, 44, 8, 48), poly(body, 24, 24, 64, 15, 64, 55, 24, 46),
		disc(body, 66, 35, 20), disc(light, 67, 35, 10),
	}
}

func toothbrush() []stroke {
	return []stroke{
		line(steel, 5, 50, 10, 50, 46), rect(glass, 35, 8, 13, 17, 3), rect(body, 41, 40, 18, 53, 8), disc(paper, 50, 56, 4),
		line(light, 3, 50, 68, 50, 80),
	}
}

func mirror() []stroke {
	return []stroke{
		line(shade, 6, 50, 64, 50, 86), rect(body, 31, 84, 38, 7, 3), disc(body, 50, 38, 30), disc(glass, 50, 38, 24),
		line(paper, 3, 38, 38, 50, 26), line(paper, 3, 45, 46, 58, 33),
	}
}
