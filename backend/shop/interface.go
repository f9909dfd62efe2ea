package shop

import "github.com/cartproof/cartproof/backend/catalog"

// Interface is how one shop looks and is worked. It changes which taps lead to an
// operation, never what the operation does. Package screens makes and draws them.
// The zero value is the classic shop.
type Interface struct {
	// Name is the value of the ui option that gives this interface, such as "varied:7".
	Name string `json:"name"`
	// Seed decides the look, and the order and place of controls.
	Seed   uint64 `json:"seed,string"`
	Unseen bool   `json:"unseen,omitempty"`
	// Choices has the name of one choice for each axis.
	Choices map[string]string `json:"choices"`
	// Rules are stored with the session, so that it replays whatever becomes of the choices.
	Rules Rules `json:"rules,omitzero"`
}

// IsClassic reports whether this is the zero Interface.
func (ui *Interface) IsClassic() bool { return ui.Name == "" }

// Draw returns a number below n that depends on the interface and the purpose alone.
func (ui *Interface) Draw(purpose string, n int) int {
	return int(catalog.Hash(ui.Seed, purpose) % uint64(n))
}

// Rules say how an interface is worked. The shop accepts operations by them, the
// painter's parts are drawn by them, and the expert finds its way by them.
type Rules struct {
	// Panels that hold the same operation nest, the first outermost.
	Panels []Panel `json:"panels,omitempty"`
	// Absent operations have no control on their screen.
	Absent  []Absence `json:"absent,omitempty"`
	Forms   []Form    `json:"forms,omitempty"`
	Popup   Popup     `json:"popup,omitzero"`
	Counter Counter   `json:"counter,omitempty"`
	Paging  Paging    `json:"paging,omitempty"`
	// PriceBands means that a price is chosen among Served.PriceSteps, and not typed.
	PriceBands bool `json:"price_bands,omitempty"`
	// Carousel means that the advertisements among results stand in one row.
	Carousel bool `json:"carousel,omitempty"`
}

// Pattern matches operations: a verb all of its own, "verb:arg" one, and the result
// of OptionPattern those that change one option of a product.
type Pattern string

// Part is content that a panel may hide. It is evidence only once it has been shown.
type Part string

// The parts.
const (
	// Specs are a product's specifications.
	Specs Part = "specs"
	// Overview is what a product's first tab says. No task depends on it.
	Overview Part = "overview"
	// Totals are the checkout's costs.
	Totals Part = "totals"
	// Offers, Deliveries and each OptionPart lie wherever their controls do.
	Offers     = Part(ApplyPromo)
	Deliveries = Part(Ship)
)

// OptionPart is the values of a product's option of that index.
func OptionPart(option int) Part { return Part(OptionPattern(option)) }

// PanelKind says how a panel opens and closes.
type PanelKind string

// The kinds of panel.
const (
	// Sheet covers the page, and takes all input: a drawer, a bottom sheet or a dialog.
	Sheet PanelKind = "sheet"
	// Menu is a drop-down that opens within the page. A choice closes it, as does another menu.
	Menu PanelKind = "menu"
	// Fold opens within the page, and stays open.
	Fold PanelKind = "fold"
	// Tab is one of a screen's tabs, of which exactly one is open: at first, the first.
	Tab PanelKind = "tab"
	// Step is a Tab that can be reached only from the one before it, or from a later one.
	Step PanelKind = "step"
)

// Panel hides controls and content until it is opened.
type Panel struct {
	Name string    `json:"name"`
	Kind PanelKind `json:"kind"`
	// On is empty for a panel that every screen has.
	On    Screen    `json:"on,omitempty"`
	Holds []Pattern `json:"holds,omitempty"`
	Shows []Part    `json:"shows,omitempty"`
	// Repeats are operations that a Sheet has a control for, although it does not hide them.
	Repeats []Pattern `json:"repeats,omitempty"`
	// Closes are the operations that close it. So does leaving the page.
	Closes []Pattern `json:"closes,omitempty"`
	// Stages means that a sort or filter chosen in it waits for Apply.
	Stages bool `json:"stages,omitempty"`
	// EachLine stands for a panel for each line of the cart, which holds its Recounts: see LinePanel.
	EachLine bool `json:"each_line,omitempty"`
}

// Absence takes controls off a screen or, if On is empty, off all.
type Absence struct {
	On  Screen    `json:"on,omitempty"`
	Ops []Pattern `json:"ops"`
}

// Form is an operation that only a button sends, with the text of its fields. Enter in one of them sends Fill.
type Form struct {
	Verb   Verb     `json:"verb"`
	Fields []string `json:"fields"`
}

// Popup interrupts the shopper the first time that a screen is served.
type Popup struct {
	On Screen `json:"on"`
	// Pages, if above one, is how many times it must be dismissed.
	Pages int `json:"pages,omitempty"`
	// Lures means that it also has a button which closes it and leads Home.
	Lures bool `json:"lures,omitempty"`
}
