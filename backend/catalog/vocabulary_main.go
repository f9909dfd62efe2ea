package catalog

import "strings"

func mainVocabulary() vocabulary {
	return vocabulary{
		prefix: "CP",
		brands: strings.Fields(`Norvel Quillon Tavrin Orvane Zelmar Kestrix Brevan Dovrik Halvex Jorvane Lumvik Marnow
			Pelvane Rivtan Sorlen Tolvik Ulmora Vantrel Wexlor Yarvik Ashvel Belmik Corvane Drelka
			Elvort Fenlor Galdren Hestrel Ivrano Jantel Korvel Lorvik Mavrel Neskin Ostrel Pravik`),
		series: strings.Fields(`Aero Alto Apex Arc Aspen Astra Beacon Breeze Cedar Cobalt Comet Crest Dawn Delta Drift Ember
			Fable Fjord Flint Glide Halo Haven Helix Juno Lark Lyric Meridian Mesa Nimbus Nova Onyx Orbit
			Pulse Quest Ridge Sierra Summit Terra Vista Zephyr`),
		editions:    strings.Fields("Pro Max Plus Lite Ultra"),
		colors:      strings.Fields("black blue red gray green white navy pink orange purple"),
		departments: append(electronicDepartments(), append(homeDepartments(), personalDepartments()...)...),
		forms:       mainForms(),
	}
}

func electronicDepartments() []department {
	var none Option
	return []department{
		{"Audio", []kindPlan{
			{"Headphones", "headphones", "Wireless Studio Foldable Gaming", 25, 260, none,
				specs{battery(14, 80), {"Driver size", 30, 53, 1, "mm"}, grams(160, 390)}, headphones()},
			{"Speaker", "speakers", "Portable Waterproof Bookshelf Party", 20, 220, none,
				specs{watts(5, 90, 1), battery(6, 40), grams(280, 2400)}, speaker()},
			{"Microphone", "microphones", "Condenser Dynamic Podcast Streaming", 22, 180, option("Connector", "USB,XLR"),
				specs{{"Sample rate", 44, 192, 4, "kHz"}, centimeters("Cable length", 100, 320), grams(180, 950)}, microphone()},
		}},
		{"Computers", []kindPlan{
			{"Laptop", "laptops", "Slim Convertible Gaming Business", 380, 1700, option("Storage", "256GB,512GB,1TB"),
				specs{battery(6, 26), {"Memory", 8, 64, 4, "GB"}, grams(950, 2600)}, laptop()},
			{"Keyboard", "keyboards", "Mechanical Backlit Ergonomic Compact", 18, 150, option("Layout", "US,UK"),
				specs{battery(30, 240), {"Key count", 61, 110, 1, "keys"}, grams(380, 1300)}, keyboard()},
			{"Monitor", "monitors", "Curved Widescreen Frameless Touchscreen", 110, 620, none,
				specs{{"Refresh rate", 60, 240, 5, "Hz"}, {"Brightness", 220, 700, 10, "nits"}, warranty()}, monitor()},
		}},
		{"Gadgets", []kindPlan{
			{"Smartwatch", "smartwatches", "Rugged Hybrid Solar Slim", 45, 340, option("Band", "S,M,L"),
				specs{battery(24, 330), {"Case size", 38, 49, 1, "mm"}, warranty()}, smartwatch()},
			{"Camera", "cameras", "Mirrorless Instant Compact Vlogging", 90, 1100, none,
				specs{{"Resolution", 12, 61, 1, "MP"}, battery(2, 14), grams(240, 880)}, camera()},
			{"Power Bank", "power banks", "Magnetic Solar Pocket Rugged", 14, 85, none,
				specs{{"Capacity", 5000, 30000, 500, "mAh"}, {"Output", 10, 100, 1, "W"}, grams(110, 620)}, powerBank()},
		}},
		{"Office", []kindPlan{
			{"Chair", "chairs", "Ergonomic Mesh Reclining Executive", 70, 420, none,
				specs{maxLoad(95, 180), centimeters("Seat width", 42, 60), warranty()}, chair()},
			{"Notebook", "notebooks", "Dotted Ruled Hardcover Spiral", 5, 26, option("Size", "A5,A4,B5"),
				specs{{"Page count", 80, 400, 8, "pages"}, {"Paper density", 70, 160, 5, "gsm"}, grams(140, 620)}, notebook()},
			{"Printer", "printers", "Laser Inkjet Duplex Photo", 70, 380, none,
				specs{{"Print speed", 8, 48, 1, "ppm"}, {"Tray capacity", 60, 500, 10, "sheets"}, warranty()}, printer()},
		}},
	}
}

func homeDepartments() []department {
	var none Option
	return []department{
		{"Kitchen", []kindPlan{
			{"Kettle", "kettles", "Cordless Gooseneck Glass Insulated", 18, 95, none,
				specs{milliliters(800, 2000, 50), watts(900, 2400, 50), warranty()}, kettle()},
			{"Blender", "blenders", "Countertop Personal Quiet Smoothie", 24, 190, none,
				specs{watts(300, 1800, 25), milliliters(500, 2200, 50), warranty()}, blender()},
			{"Toaster", "toasters", "Retro Digital Compact Stainless", 19, 110, option("Slots", "2-slice,4-slice"),
				specs{watts(700, 1800, 25), centimeters("Cord length", 60, 130), warranty()}, toaster()},
		}},
		{"Household", []kindPlan{
			{"Lamp", "lamps", "Dimmable Bedside Reading Rechargeable", 15, 120, none,
				specs{{"Brightness", 250, 1600, 10, "lumens"}, centimeters("Height", 24, 72), warranty()}, lamp()},
			{"Fan", "fans", "Oscillating Quiet Pedestal Tabletop", 20, 140, none,
				specs{{"Airflow", 300, 2400, 20, "CFM"}, decibels(22, 62), watts(18, 90, 1)}, fan()},
			{"Pillow", "pillows", "Cooling Bamboo Contour Feather", 14, 80, option("Firmness", "soft,medium,firm"),
				specs{centimeters("Length", 50, 92), centimeters("Thickness", 8, 22), grams(600, 2200)}, pillow()},
		}},
		{"Tools", []kindPlan{
			{"Drill", "drills", "Cordless Brushless Impact Compact", 35, 210, none,
				specs{{"Torque", 20, 130, 1, "Nm"}, {"Top speed", 900, 3200, 50, "rpm"}, grams(900, 2300)}, drill()},
			{"Flashlight", "flashlights", "Rechargeable Tactical Pocket Waterproof", 9, 70, none,
				specs{{"Brightness", 200, 4000, 50, "lumens"}, {"Beam distance", 60, 520, 5, "m"}, battery(3, 60)}, flashlight()},
			{"Ladder", "ladders", "Telescoping Folding Aluminum Fiberglass", 45, 230, none,
				specs{centimeters("Height", 120, 480), maxLoad(100, 190), warranty()}, ladder()},
		}},
		{"Pets", []kindPlan{
			{"Feeder", "feeders", "Automatic Elevated Ceramic Gravity", 12, 110, none,
				specs{milliliters(600, 6000, 100), centimeters("Height", 10, 42), warranty()}, feeder()},
			{"Leash", "leashes", "Retractable Reflective Padded Braided", 8, 42, option("Size", "S,M,L"),
				specs{centimeters("Length", 120, 800), maxLoad(10, 70), grams(90, 480)}, leash()},
			{"Aquarium", "aquariums", "Rimless Planted Desktop Panoramic", 35, 260, none,
				specs{{"Volume", 12, 160, 2, "liters"}, centimeters("Width", 25, 100), warranty()}, aquarium()},
		}},
	}
}

func personalDepartments() []department {
	var none Option
	sizes := option("Size", "S,M,L,XL")
	return []department{
		{"Clothing", []kindPlan{
			{"Jacket", "jackets", "Waterproof Quilted Fleece Packable", 35, 210, sizes,
				specs{grams(260, 1200), centimeters("Back length", 62, 90), {"Pocket count", 2, 9, 1, "pockets"}}, jacket()},
			{"Shirt", "shirts", "Cotton Linen Merino Athletic", 11, 60, sizes,
				specs{{"Fabric density", 110, 260, 5, "gsm"}, centimeters("Back length", 64, 82), grams(110, 320)}, shirt()},
			{"Sneakers", "sneakers", "Running Canvas Knit Leather", 32, 160, option("Size", "8,9,10,11"),
				specs{grams(190, 460), {"Sole height", 18, 42, 1, "mm"}, warranty()}, sneakers()},
		}},
		{"Outdoors", []kindPlan{
			{"Tent", "tents", "Dome Ultralight Family Instant", 55, 380, none,
				specs{centimeters("Peak height", 95, 210), {"Water resistance", 1200, 6000, 100, "mm"}, grams(1100, 7500)}, tent()},
			{"Backpack", "backpacks", "Hiking Commuter Waterproof Packable", 22, 170, none,
				specs{{"Volume", 14, 70, 1, "liters"}, grams(320, 2100), warranty()}, backpack()},
			{"Bottle", "bottles", "Insulated Collapsible Stainless Filtered", 9, 44, option("Lid", "straw,flip,screw"),
				specs{milliliters(350, 1900, 25), {"Cold retention", 6, 48, 1, "hours"}, grams(90, 560)}, bottle()},
		}},
		{"Fitness", []kindPlan{
			{"Dumbbell", "dumbbells", "Adjustable Neoprene Hex Chrome", 14, 190, none,
				specs{{"Weight", 2, 40, 1, "kg"}, {"Grip diameter", 25, 40, 1, "mm"}, warranty()}, dumbbell()},
			{"Yoga Mat", "yoga mats", "Cork Cushioned Travel Textured", 14, 90, none,
				specs{{"Thickness", 3, 15, 1, "mm"}, centimeters("Length", 168, 215), grams(700, 3100)}, yogaMat()},
			{"Helmet", "helmets", "Cycling Vented Commuter Skate", 24, 150, option("Size", "S,M,L"),
				specs{grams(210, 520), {"Vent count", 6, 28, 1, "vents"}, warranty()}, helmet()},
		}},
		{"Beauty", []kindPlan{
			{"Hair Dryer", "hair dryers", "Ionic Travel Salon Ceramic", 19, 170, none,
				specs{watts(1000, 2400, 25), decibels(55, 88), grams(320, 840)}, hairDryer()},
			{"Toothbrush", "toothbrushes", "Sonic Whitening Rechargeable Travel", 15, 130, option("Bristles", "soft,medium"),
				specs{{"Battery life", 10, 120, 1, "days"}, decibels(38, 66), warranty()}, toothbrush()},
			{"Mirror", "mirrors", "Lighted Magnifying Vanity Swivel", 13, 95, none,
				specs{centimeters("Diameter", 14, 42), grams(300, 1900), warranty()}, mirror()},
		}},
	}
}
