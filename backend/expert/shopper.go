package expert

// AskShopper puts a question. It is never met: a plan drops it once it has been answered.
type AskShopper struct{ Question string }

func (AskShopper) isAim() {}
