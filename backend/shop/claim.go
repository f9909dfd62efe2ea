package shop

import (
	"slices"

	"github.com/cartproof/cartproof/backend/catalog"
)

// Claim is something about a product that only the answer to a question tells.
type Claim string

// The claims.
const (
	StorageCase    Claim = "storage_case"
	Recycled       Claim = "recycled"
	SpareParts     Claim = "spare_parts"
	DishwasherSafe Claim = "dishwasher_safe"
	Washable       Claim = "machine_washable"
	AutoOff        Claim = "auto_off"
)

// Claims lists them.
func Claims() []Claim {
	return []Claim{StorageCase, Recycled, SpareParts, DishwasherSafe, Washable, AutoOff}
}

// ClaimsOf lists those that could be made of a kind: at least two.
func ClaimsOf(kind *catalog.Kind) []Claim {
	return slices.DeleteFunc(Claims(), func(c Claim) bool { return !isAmong(kind, c.words().kinds) })
}

// Clause completes "the seller says that ...".
func (c Claim) Clause() string { return c.words().clause }

// claimWords has questions that any of its answers fits.
type claimWords struct {
	clause, kinds          string
	questions, yeses, noes []string
}

func (c Claim) words() claimWords {
	switch c {
	case StorageCase:
		return claimWords{"it comes with a storage case",
			"Headphones,Speaker,Microphone,Laptop,Keyboard,Smartwatch,Camera,Power Bank,Notebook,Drill,Flashlight,Tent,Dumbbell,Yoga Mat,Helmet," +
				"Hair Dryer,Toothbrush,Mirror,Guitar,Drum,Kite,Robot,Umbrella,Candle,Telescope,Globe",
			[]string{"Does it come with a storage case?", "Is a case to store it in included?"},
			[]string{"Yes, one is in the box.", "It does ship with one, so there is no need to buy a case."},
			[]string{"No, the case is sold separately.", "Some of our other models include one, but this one does not."}}
	case Recycled:
		return claimWords{"it is made with recycled materials", "",
			[]string{"Is it made with recycled materials?", "Are recycled materials used in the item itself?"},
			[]string{"Yes, over half of it is recycled.", "Not only the box: the item is made with recycled materials too."},
			[]string{"No, we use only new materials.", "The box is recycled, but the item is not."}}
	case SpareParts:
		return claimWords{"spare parts are sold for it",
			"Headphones,Laptop,Keyboard,Camera,Chair,Printer,Blender,Fan,Drill,Ladder,Aquarium,Clock,Tent,Helmet,Guitar,Drum,Wheelbarrow,Robot,Suitcase,Telescope",
			[]string{"Can I buy spare parts for it?", "Are spare parts available if something wears out?"},
			[]string{"Yes, we stock all of them.", "No need to worry: we sell spares for this model."},
			[]string{"No, we sell none for this model.", "We used to sell them, but have stopped."}}
	case DishwasherSafe:
		return claimWords{"it is dishwasher safe", "Blender,Bottle,Feeder,Planter",
			[]string{"Is it dishwasher safe?", "Can it go in the dishwasher?"},
			[]string{"Yes, on either rack.", "No need to wash it by hand: the dishwasher is fine."},
			[]string{"No, please wash it by hand.", "Other models are dishwasher safe, but this one is not."}}
	case Washable:
		return claimWords{"it is machine washable", "Pillow,Leash,Jacket,Shirt,Sneakers,Backpack,Yoga Mat",
			[]string{"Is it machine washable?", "Can it go in the washing machine?"},
			[]string{"Yes, on a cool cycle.", "No need to wash it by hand: the machine is fine."},
			[]string{"No, wipe it clean only.", "Other models are machine washable, but this one is not."}}
	default:
		return claimWords{"it switches itself off", "Headphones,Speaker,Monitor,Printer,Kettle,Toaster,Lamp,Fan,Flashlight,Hair Dryer,Toothbrush,Robot",
			[]string{"Does it switch itself off?", "Does it have an automatic shut-off?"},
			[]string{"Yes, it does so by itself.", "No need to remember: it turns off on its own."},
			[]string{"No, you have to turn it off yourself.", "That is planned for the next model. This one stays on."}}
	}
}
