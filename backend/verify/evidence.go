package verify

// checkEvidence tells an answer, or an "infeasible", from a guess.
func (v *verifier) checkEvidence() {
	untilFinish := v.session
	untilFinish.Events = v.events
	proven, actual := v.Solution.Proven(untilFinish), "none"
	if proven {
		actual = "served"
	}
	v.guard("evidence", "", proven, "a screen that decides it", actual)
}
