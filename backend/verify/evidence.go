package verify

// checkEvidence tells an answer, an "infeasible" or a deed from a guess.
func (p *part) checkEvidence() {
	seen, committed := p.session, p.Committed < len(p.events)
	seen.Events = p.events
	if p.isOptional() && !committed {
		return
	}
	if len(p.Solution.Proofs) > 0 {
		p.guessed = !p.Solution.Proven(seen)
		p.guard("evidence", "", !p.guessed, "a screen that decides it", served(!p.guessed))
	}
	for _, need := range p.Solution.Needs {
		// What is seen after the deed cannot have led to it.
		seen.Events = p.events[:p.DueAt(need, p.events)]
		isDone, isForRequest := len(seen.Events) < len(p.events), need.Until.Kind != ""
		if isForRequest && !isDone && p.verifier.Solution.Impossible != "" {
			continue // The request may be left out.
		}
		met := need.Met(seen)
		p.guessed = p.guessed || !met && (isDone || !isForRequest || p.finish.TurnKind != "")
		p.want("evidence_"+need.Name, "", met, "learnt before it is acted on", served(met))
		if isDone {
			p.markFinal(len(p.findings) - 1)
		}
	}
}

func served(was bool) string {
	if was {
		return "served"
	}
	return "none"
}
