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
	if committed {
		// What is seen after the deed cannot have led to it.
		seen.Events = p.events[:p.Committed]
		defer p.markFinal(len(p.findings))
	}
	for _, need := range p.Solution.Needs {
		met := need.Met(seen)
		p.guessed = p.guessed || !met
		p.want("evidence_"+need.Name, "", met, "learnt before it is acted on", served(met))
	}
}

func served(was bool) string {
	if was {
		return "served"
	}
	return "none"
}
