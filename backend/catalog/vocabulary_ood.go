package catalog

import "strings"

func oodVocabulary() vocabulary {
	return vocabulary{
		prefix: "XD",
		brands: strings.Fields(`Bimbako Chuzumi Dakoto Fumbari Gozumi Hikabo Jabuko Kuzabi Lokumi
			Mizabu Nabuko Pukami Rabizo Sukabo Tumiko Wakubi Yozaki Zubako`),
		series: strings.Fields(`Abbey Ballad Bramble Cameo Canto Clover Damask Dapple Elegy Fennel Finch Gable Garnet Hazel
			Heron Indigo Jasper Kismet Laurel Linnet Madrigal Minuet Nectar Opal Osprey Pippin Plover Quince
			Rondo Rowan Saffron Sonnet Sorrel Tansy Thistle Umber Verity Willow Wren Yarrow`),
		editions:    strings.Fields("Deluxe Select Signature Junior Grand"),
		colors:      strings.Fields("teal ivory maroon olive gold slate coral mint plum tan"),
		departments: oodDepartments(),
		forms:       oodForms(),
	}
}

func oodDepartments() []department {
	var none Option
	ounces := func(low, high int) specPlan { return specPlan{"Net weight", low, high, 1, "oz"} }
	inches := func(name string, low, high int) specPlan { return specPlan{name, low, high, 1, "inches"} }
	guarantee := specPlan{"Guarantee", 30, 720, 30, "days"}
	return []department{
		{"Music", []kindPlan{
			{"Guitar", "guitars", "Acoustic Classical Baritone Cutaway", 90, 900, option("Hand", "right,left"),
				specs{inches("Scale length", 22, 30), ounces(56, 140), guarantee}, guitar()},
			{"Drum", "drums", "Snare Marching Maple Brass", 45, 420, none,
				specs{inches("Head width", 8, 22), ounces(60, 260), guarantee}, drum()},
		}},
		{"Garden", []kindPlan{
			{"Planter", "planters", "Glazed Hanging Terracotta Ribbed", 9, 75, option("Base", "saucer,stand"),
				specs{inches("Rim width", 5, 26), ounces(10, 190), guarantee}, planter()},
			{"Wheelbarrow", "wheelbarrows", "Galvanized Tipping Narrow Contractor", 55, 260, none,
				specs{{"Payload", 120, 660, 10, "lb"}, inches("Wheel size", 10, 20), guarantee}, wheelbarrow()},
		}},
		{"Toys", []kindPlan{
			{"Kite", "kites", "Stunt Diamond Parafoil Beginner", 8, 65, none,
				specs{inches("Wingspan", 24, 96), {"Line length", 80, 500, 10, "feet"}, ounces(3, 30)}, kite()},
			{"Robot", "robots", "Dancing Programmable Talking Windup", 16, 170, none,
				specs{{"Play time", 25, 240, 5, "minutes"}, inches("Standing height", 4, 22), guarantee}, robot()},
		}},
		{"Luggage", []kindPlan{
			{"Suitcase", "suitcases", "Hardshell Spinner Expandable Underseat", 50, 340, option("Format", "cabin,checked,trunk"),
				specs{ounces(70, 210), inches("Handle reach", 34, 46), guarantee}, suitcase()},
			{"Umbrella", "umbrellas", "Windproof Golf Inverted Bubble", 10, 60, none,
				specs{inches("Canopy span", 36, 68), {"Wind limit", 25, 75, 1, "mph"}, ounces(7, 34)}, umbrella()},
		}},
		{"Decor", []kindPlan{
			{"Clock", "clocks", "Silent Mantel Nautical Luminous", 14, 130, option("Dial", "roman,arabic"),
				specs{inches("Face width", 6, 30), ounces(9, 110), guarantee}, clock()},
			{"Candle", "candles", "Scented Beeswax Pillar Soy", 7, 48, option("Scent", "fig,pine,amber"),
				specs{{"Burn time", 18, 130, 1, "hours"}, ounces(4, 36), inches("Standing height", 3, 12)}, candle()},
		}},
		{"Science", []kindPlan{
			{"Telescope", "telescopes", "Refractor Reflector Motorized Tracking", 70, 950, none,
				specs{{"Aperture", 50, 250, 2, "mm"}, {"Focal length", 360, 1500, 10, "mm"}, guarantee}, telescope()},
			{"Globe", "globes", "Antique Illuminated Relief Levitating", 22, 190, none,
				specs{inches("Sphere width", 5, 20), ounces(14, 150), guarantee}, globe()},
		}},
	}
}
