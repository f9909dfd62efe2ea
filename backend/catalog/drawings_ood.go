package catalog

// The pictures of the out-of-distribution catalog's kinds.

func guitar() []stroke {
	return []stroke{
		disc(body, 50, 72, 22), disc(body, 50, 47, 16), line(wood, 6, 50, 12, 50, 50), rect(dark, 44, 4, 12, 13, 3),
		disc(dark, 50, 56, 7), rect(shade, 40, 75, 20, 5, 2),
	}
}

func drum() []stroke {
	return []stroke{
		line(wood, 3, 20, 14, 48, 36), line(wood, 3, 80, 14, 56, 35), oval(shade, 16, 64, 68, 22), rect(body, 16, 44, 68, 31, 0),
		line(paper, 2, 18, 52, 30, 78, 42, 56, 56, 80, 68, 55, 81, 74), oval(light, 16, 33, 68, 22),
	}
}

func planter() []stroke {
	return []stroke{
		line(leaf, 3, 50, 54, 50, 26), oval(leaf, 25, 26, 25, 14), oval(leaf, 50, 13, 26, 15),
		poly(body, 28, 54, 72, 54, 65, 90, 35, 90), rect(shade, 24, 48, 52, 11, 3),
	}
}

func wheelbarrow() []stroke {
	return []stroke{
		line(wood, 4, 27, 68, 72, 54, 94, 36), line(dark, 4, 66, 57, 72, 79), poly(body, 10, 32, 80, 36, 68, 60, 28, 60),
		disc(dark, 27, 71, 12), disc(steel, 27, 71, 5),
	}
}

func kite() []stroke {
	return []stroke{
		line(dark, 2, 48, 68, 40, 80, 56, 85, 50, 94), poly(body, 50, 6, 78, 32, 48, 70, 22, 32), poly(light, 50, 6, 78, 32, 49, 32),
		poly(shade, 22, 32, 49, 32, 48, 70),
	}
}

func robot() []stroke {
	return []stroke{
		line(steel, 6, 18, 70, 26, 52, 74, 52, 82, 70), line(dark, 9, 41, 88, 41, 72, 59, 72, 59, 88), rect(body, 30, 44, 40, 33, 6),
		rect(shade, 33, 16, 34, 25, 7), line(glow, 6, 43, 28, 57, 28), line(steel, 3, 50, 8, 50, 15), disc(light, 50, 60, 7),
	}
}

func suitcase() []stroke {
	return []stroke{
		line(steel, 4, 40, 28, 40, 9, 60, 9, 60, 28), disc(dark, 36, 88, 5), disc(dark, 64, 88, 5), rect(body, 25, 26, 50, 60, 8),
		line(light, 3, 40, 38, 40, 74), line(light, 3, 60, 38, 60, 74),
	}
}

func umbrella() []stroke {
	return []stroke{
		line(dark, 4, 50, 10, 50, 82, 45, 89, 37, 87, 35, 81), poly(body, 8, 52, 15, 33, 30, 19, 50, 14, 70, 19, 85, 33, 92, 52),
		poly(light, 50, 14, 62, 30, 66, 52, 34, 52, 38, 30),
	}
}

func clock() []stroke {
	return []stroke{
		disc(body, 50, 50, 39), disc(paper, 50, 50, 31), line(dark, 4, 50, 28, 50, 50, 65, 59), disc(shade, 50, 50, 4),
	}
}

func candle() []stroke {
	return []stroke{
		oval(glow, 43, 10, 14, 24), line(dark, 2, 50, 29, 50, 40), rect(body, 32, 38, 36, 48, 5), rect(paper, 38, 55, 24, 17, 2),
		rect(shade, 24, 84, 52, 6, 3),
	}
}

func telescope() []stroke {
	return []stroke{
		line(dark, 4, 30, 90, 50, 50, 70, 90), line(steel, 7, 12, 57, 28, 50), poly(body, 22, 44, 72, 18, 82, 39, 28, 59),
		line(shade, 7, 74, 17, 85, 39),
	}
}

func globe() []stroke {
	return []stroke{
		line(wood, 4, 72, 14, 83, 40, 73, 65, 50, 75, 50, 86), rect(shade, 32, 84, 36, 7, 3), disc(body, 48, 40, 28),
		poly(light, 30, 28, 46, 20, 51, 33, 41, 42, 42, 56, 33, 44), oval(light, 54, 36, 15, 20),
	}
}
