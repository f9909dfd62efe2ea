package wire

// TurnKind says what the agent did with a turn.
type TurnKind string

// The kinds of turn.
const (
	// TurnDevice comes just before an action is performed on the device.
	TurnDevice TurnKind = "device"
	TurnWait   TurnKind = "wait"
	// TurnInvalid is an action that was refused, and so not performed.
	TurnInvalid TurnKind = "mistake"
	TurnConfirm TurnKind = "needs_confirmation"
	// TurnAsk is a question to the shopper.
	TurnAsk TurnKind = "ask_user"
	// TurnComplete and TurnInfeasible finish the task; the primary verifier then decides.
	TurnComplete   TurnKind = "complete"
	TurnInfeasible TurnKind = "infeasible"
)

// Refunded is the text of a TurnDevice that is not charged: the typing or the Enter
// that follows a tap on a field. Whatever counts turns leaves it out.
const Refunded = "refunded"

// TurnKinds lists the kinds of turn.
func TurnKinds() []TurnKind {
	return []TurnKind{TurnDevice, TurnWait, TurnInvalid, TurnConfirm, TurnAsk, TurnComplete, TurnInfeasible}
}

// Finishes reports whether the turn ends the task.
func (k TurnKind) Finishes() bool { return k == TurnComplete || k == TurnInfeasible }

// Allowed reports whether a turn of this kind may follow so many used ones. Once
// maxTurns are used, only a turn that finishes may.
func (k TurnKind) Allowed(used, maxTurns int) bool { return used < maxTurns || k.Finishes() }
