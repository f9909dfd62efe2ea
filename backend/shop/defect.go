package shop

import (
	"slices"
	"strings"

	"github.com/cartproof/cartproof/backend/catalog"
)

// Defect is a fault that a review can report.
type Defect string

// The defects. No text of one could be read as a report of another.
const (
	Leak     Defect = "leak"
	Overheat Defect = "overheating"
	Crack    Defect = "crack"
	Rattle   Defect = "rattle"
	Tear     Defect = "tear"
	Rust     Defect = "rust"
	Smell    Defect = "smell"
	Fade     Defect = "fading"
)

// Defects lists them.
func Defects() []Defect { return []Defect{Leak, Overheat, Crack, Rattle, Tear, Rust, Smell, Fade} }

// DefectsOf lists those that a kind could have: at least two.
func DefectsOf(kind *catalog.Kind) []Defect {
	return slices.DeleteFunc(Defects(), func(d Defect) bool { return !isAmong(kind, d.words().kinds) })
}

// Noun completes "no review reports ...".
func (d Defect) Noun() string { return d.words().noun }

// Clause completes "no review says that ...".
func (d Defect) Clause() string { return d.words().clause }

func (d Defect) reports(roundabout bool) []string {
	w := d.words()
	if !roundabout {
		return w.reports
	}
	return []string{
		"No sign of " + w.noun + " in the first month. Update: soon after I wrote that, " + w.story + ".",
		"Other buyers say they have seen no sign of " + w.noun + ". Lucky them: with mine, " + w.story + ".",
		"Support was friendly and quick to reply when " + w.story + ", so no complaints about them.",
	}
}

func (d Defect) denials(roundabout bool) []string {
	w := d.words()
	if !roundabout {
		return w.denials
	}
	return []string{
		"Last spring " + w.story + ", but that was my old one from another brand. This one has had no such trouble.",
		"My neighbor chose another brand, and " + w.story + ". Mine has been fine.",
		"I promised an update at the first sign of " + w.noun + ". A year on, there has been none.",
	}
}

// isAmong reports whether a list of names, set off by commas, has the kind's. The empty list has all.
func isAmong(kind *catalog.Kind, names string) bool {
	return names == "" || slices.Contains(strings.Split(names, ","), kind.Name)
}

// defectWords has reports with and without the defect's own word, and denials that use it.
// The story tells what happened, without that word.
type defectWords struct {
	noun, clause, story, kinds string
	reports, denials           []string
}

func (d Defect) words() defectWords {
	switch d {
	case Leak:
		return defectWords{"a leak", "it leaks", "water started dripping through one of the joins", "Kettle,Blender,Bottle,Aquarium,Tent,Umbrella", []string{
			"Mine started to leak in the second week.", "It leaks a little every time, so I keep a towel close by.",
			"Water drips through where it should be watertight.", "I did not expect it to leak, but it does.",
			"No complaints at first, then water began seeping through the join.", "Sadly the leak that others warn of is real on mine too.",
		}, []string{
			"It never leaks, however I use it.", "My last one, from another brand, leaked badly. This one does not.",
			"I was worried about leaks, but there has not been a drop.", "I checked it for leaks and found none.",
			"I thought it was leaking once, but I had knocked over a glass.", "Six months in and still no leak.",
		}}
	case Overheat:
		return defectWords{"overheating", "it overheats", "it began to get far too hot to touch",
			"Headphones,Speaker,Laptop,Monitor,Smartwatch,Camera,Power Bank,Printer,Blender,Lamp,Fan,Drill,Flashlight,Hair Dryer,Robot", []string{
				"It overheats after about twenty minutes.", "Mine gets far too hot to touch and has to cool down.",
				"It shut itself off twice from overheating.", "I did not think it would overheat, but it does most days.",
				"No trouble at first, but now it runs dangerously hot.", "The overheating is real, at least on mine.",
			}, []string{
				"It never overheats, even after hours.", "My old one from another maker overheated. This one stays cool.",
				"I was warned about overheating and have seen none.", "I tried to make it overheat and could not.",
				"No overheating at all, even in summer.", "People ask whether it overheats. Mine does not.",
			}}
	case Crack:
		return defectWords{"cracking", "it cracks", "the body fractured down one side",
			"Headphones,Laptop,Keyboard,Monitor,Smartwatch,Power Bank,Kettle,Blender,Lamp,Feeder,Aquarium,Bottle,Helmet,Toothbrush,Mirror," +
				"Guitar,Drum,Planter,Suitcase,Clock,Candle,Globe,Robot", []string{
				"Mine cracked within a month of normal use.", "There is now a crack running down one side.",
				"The body fractured although I never dropped it.", "I did not expect it to crack so soon, but it has.",
				"No trouble for weeks, then a hairline crack appeared.", "This is my second, and it has cracked like the first.",
			}, []string{
				"It has taken a few knocks and has not cracked.", "The one it replaces, another brand, cracked. This has not.",
				"I looked it over for cracks and found none.", "What I took for a crack was a hair, and it wiped off.",
				"A year on, there is not a single crack.", "I feared it would crack, but it is tougher than it looks.",
			}}
	case Rattle:
		return defectWords{"rattling", "it rattles", "a loose part began clattering about inside it",
			"Speaker,Microphone,Keyboard,Camera,Chair,Printer,Toaster,Fan,Drill,Ladder,Dumbbell,Hair Dryer,Toothbrush,Guitar,Wheelbarrow,Telescope,Clock,Suitcase", []string{
				"It rattles whenever I move it.", "Something loose clatters about inside mine.", "An annoying rattle set in after two weeks.",
				"I did not notice the rattle at first, but now I cannot ignore it.", "No amount of tightening stops it rattling.",
				"Mine has the rattle that I had hoped to avoid.",
			}, []string{
				"Nothing rattles, even when I shake it.", "My previous one, a different make, rattled. This one does not.",
				"I listened for a rattle and heard none.", "The rattle I heard turned out to be my window, not this.",
				"No rattling after months of use.", "I expected it to rattle at this price, and was wrong.",
			}}
	case Tear:
		return defectWords{"tearing", "it tears", "the material ripped open along one side",
			"Chair,Notebook,Pillow,Leash,Jacket,Shirt,Sneakers,Tent,Backpack,Yoga Mat,Kite,Umbrella", []string{
				"Mine tore along one edge within weeks.", "There is already a tear in it after light use.", "The material ripped the third time I used it.",
				"I did not think it would tear so easily, but it did.", "No trouble for a month, and then it ripped.", "It has torn in two places so far.",
			}, []string{
				"Not one tear, although I am rough with it.", "My last one, from another brand, tore. This one has held.",
				"I was sure it would rip, but it has not.", "I checked all over for tears and found none.",
				"The wrapping was torn, but the item inside was perfect.", "No rips or tears after a year.",
			}}
	case Rust:
		return defectWords{"rust", "it rusts", "the metal corroded into flaky orange patches",
			"Microphone,Mirror,Kettle,Toaster,Ladder,Dumbbell,Leash,Flashlight,Wheelbarrow,Drum,Telescope", []string{
				"Spots of rust showed up within a month.", "Mine is rusting already.", "The metal has corroded and turned orange in places.",
				"I did not leave it wet, and it still rusted.", "No trouble until the screws began to rust.", "I keep having to scrub rust off it.",
			}, []string{
				"No rust at all, even in a damp house.", "My old one from another maker rusted. This one has not.",
				"I keep checking for rust and never find any.", "What looked like rust was only dirt, and it wiped off.",
				"It has not rusted in a year.", "I was told it might rust, but mine is spotless.",
			}}
	case Smell:
		return defectWords{"a bad smell", "it smells bad", "it began to stink, however much it was aired",
			"Chair,Kettle,Blender,Pillow,Feeder,Jacket,Shirt,Sneakers,Tent,Backpack,Bottle,Yoga Mat,Helmet,Suitcase", []string{
				"It has a strong chemical smell that will not go away.", "Mine stinks, even after weeks of airing.",
				"There is a nasty odor whenever I use it.", "I did not expect it to smell this bad.",
				"No amount of cleaning gets rid of the foul smell.", "The whole room reeks of it.",
			}, []string{
				"There was no bad smell, even straight from the box.", "Another brand I tried smelled awful. This one does not.",
				"I am sensitive to chemical smells and noticed none.", "I had read about bad odors, but mine has none.",
				"The bad smell I blamed on it was really my drain.", "It does not smell bad at all.",
			}}
	default:
		return defectWords{"fading", "its color fades", "it lost most of its color and went pale",
			"Chair,Notebook,Pillow,Leash,Jacket,Shirt,Sneakers,Tent,Backpack,Yoga Mat,Helmet,Planter,Kite,Umbrella,Candle,Globe", []string{
				"The color faded badly within two months.", "Mine has faded in patches.", "It has lost most of its color already.",
				"I did not leave it in the sun, and it still faded.", "No trouble except that the color keeps fading.", "It is now several shades paler than when it came.",
			}, []string{
				"The color has not faded at all.", "My last one, another brand, faded fast. This one has not.",
				"I expected some fading and have seen none.", "It has had plenty of sun and shows no fading.",
				"I thought it had faded, but it was only dusty.", "No fading after a year.",
			}}
	}
}
