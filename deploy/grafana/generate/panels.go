package main

import "fmt"

// panel is one question about the fleet.
type panel struct {
	title, about, unit string
	// stat shows one number, green at zero and red above; all else is drawn over time.
	stat    bool
	width   uint32
	queries []query
}

type query struct{ expr, legend string }

type row struct {
	title  string
	panels []panel
}

// series picks a metric on the chosen hosts.
func series(name, filter string) string {
	if filter != "" {
		filter = "," + filter
	}
	return fmt.Sprintf(`cartproof_%s{instance=~"$instance"%s}`, name, filter)
}

func rate(by, name, filter string) string {
	return fmt.Sprintf("sum by (%s) (rate(%s[$__rate_interval]))", by, series(name, filter))
}

func share(by, name, of, part string) string {
	if of != "" {
		part = of + "," + part
	}
	return rate(by, name, part) + " / " + rate(by, name, of)
}

func quantile(q float64, by, name string) string {
	return fmt.Sprintf("histogram_quantile(%g, %s)", q, rate(by+"le", name+"_bucket", ""))
}

func spread(name string) []query {
	return []query{{quantile(0.5, "", name), "p50"}, {quantile(0.99, "", name), "p99"}}
}

func one(expr, legend string) []query { return []query{{expr, legend}} }

// check returns the panels of VALID_UI or NO_CRASH. Its counts are the counters
// themselves, because increase() only estimates them.
func check(id, meaning string) []panel {
	rows := fmt.Sprintf("verifier_id=%q", id)
	fails := rows + `,status="FAIL"`
	return []panel{
		{title: id + " failures", about: meaning + " Counted since each server started.", unit: "short", stat: true, width: 4,
			queries: one("sum("+series("verifier_results_total", fails)+")", "failures")},
		{title: id + " pass rate", about: "The share of steps and resets that pass, on all devices.", unit: "percentunit", width: 10,
			queries: one(share("", "verifier_results_total", rows, `status="PASS"`), "all devices")},
		{title: id + " failures by device", about: "Only devices that have failed, counted since each server started.", unit: "short", width: 10,
			queries: one("sum by (instance, device) ("+series("device_checks_total", fails)+") > 0", "{{instance}} {{device}}")},
	}
}

func rows() []row {
	// A trainer that lets go of an episode is no fault of the fleet.
	voids, rewarded := rate("", "faults_total", `code!="RELEASED"`), rate("", "rewards_total", "")+" + "+rate("", "assisted_total", "")
	return []row{
		{"VALID_UI and NO_CRASH", append(
			check("VALID_UI", "Screens that could not be read or acted on. Advisory: it never changes a reward."),
			check("NO_CRASH", "Crashes and ANRs of the app. Each voids its episode.")...,
		)},
		{"Reward quality", []panel{
			{"Success rate", "Of the episodes with a reward and no prefix or hint, by family or tier.", "percentunit", false, 8,
				one(share("kind", "outcomes_total", "", `outcome="success"`), "{{kind}}")},
			{"Void rate", "Episodes lost to faults, which success rates leave out. Released ones do not count.", "percentunit", false, 8,
				one(voids+" / ("+voids+" + "+rewarded+")", "void")},
			{"Groups with equal rewards", "They give no gradient: the tasks are too easy or too hard.", "percentunit", false, 8,
				one(share("", "groups_total", `rewards!="too_few"`, `rewards="equal"`), "equal")},
			{"Rewards", "Episodes a second, by terminal reward.", "ops", false, 8, one(rate("reward", "rewards_total", ""), "{{reward}}")},
			{"Outcomes", "A disagreement between the witnesses should be rare.", "ops", false, 8, one(rate("outcome", "outcomes_total", ""), "{{outcome}}")},
			{"Failure codes", "Why episodes got reward -1.", "ops", false, 8, one(rate("code", "failure_codes_total", "")+" > 0", "{{code}}")},
			{"Faults by code", "Why episodes were void.", "ops", false, 8, one(rate("code", "faults_total", "")+" > 0", "{{code}}")},
			{"Faults by device", "One device far above the rest needs a restart.", "ops", false, 8,
				one(rate("instance, device", "faults_total", `code!="RELEASED"`)+" > 0", "{{instance}} {{device}}")},
			{"Expired leases", "Trainers that died, or think for longer than their lease.", "ops", false, 8, one(rate("", "leases_expired_total", ""), "expired")},
		}},
		{"Speed", []panel{
			{"Steps a second", "On each host.", "ops", false, 8, one(rate("instance", "step_seconds_count", ""), "{{instance}}")},
			{"Step time", "From an action to its observation.", "s", false, 8, spread("step_seconds")},
			{"Step time by phase, p99", "Noting the turn, acting, settling and the screenshot.", "s", false, 8,
				one(quantile(0.99, "phase, ", "step_phase_seconds"), "{{phase}}")},
			{"Settle time", "Until both witnesses could be judged.", "s", false, 8, spread("settle_seconds")},
			{"Reset time", "Clearing and starting the app, and proving its start.", "s", false, 8, spread("reset_seconds")},
			{"Queue wait", "How long resets wait for devices.", "s", false, 8, spread("queue_wait_seconds")},
			{"Devices", "By state, with the resets that are waiting.", "short", false, 8,
				[]query{{"sum by (state) (" + series("devices", "") + ")", "{{state}}"}, {"sum(" + series("queue_length", "") + ")", "waiting"}}},
			{"Snapshot bytes", "Fetched from databases, for each step or reset.", "bytes", false, 8,
				one(rate("", "snapshot_bytes_total", "")+" / "+rate("", "settle_seconds_count", ""), "a step")},
			{"Retries", "Copies and reads that had to be made again.", "ops", false, 8,
				[]query{{rate("", "snapshot_retries_total", ""), "snapshots"}, {rate("", "failed_reads_total", ""), "failed reads"}}},
		}},
	}
}
