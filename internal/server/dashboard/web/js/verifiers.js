// A step's verifier_results, and the one finding that explains it.

const firstUnmet = (row) => row.checks?.find((check) => !check.passed);

/** Returns the rows. opened holds, by verifier, what the reader has opened or closed. */
function verifiersView(rows, opened = new Map()) {
  return inOrder(rows).map((row) => {
    const checks = row.checks ?? [], passed = checks.filter((check) => check.passed).length;
    // The database's checks are shown as the witnesses' rows.
    const matters = row.verifier_id !== "ROOM_DEVICE_DB" && (row.status === "FAIL" || row.type === "success_criteria");
    return fold("verifier", opened, row.verifier_id, matters,
      [statusMark(row.status), h("b.mono", row.verifier_id), h("span.status", { "data-tone": row.status }, row.status),
        row.failure_code && h("code.clip", row.failure_code), h("span.tally", `${passed} of ${plural(checks.length, "check")}`)],
      () => [addsToChecks(row) && h("p.explanation", row.explanation), checksView(row, opened), rewardLine(row)]);
  });
}

/** An explanation often only restates the first unmet check. */
function addsToChecks(row) {
  const check = firstUnmet(row);
  return row.explanation && row.explanation !== `${check?.name}: expected ${check?.expected}, found ${check?.actual}`;
}

/** A section that opens. Its body is made only when it does. */
function fold(kind, opened, key, byDefault, summary, body) {
  const open = opened.get(key) ?? byDefault;
  const content = h("div", open && body());
  const details = h(`details.${kind}`, { open, "data-name": key }, h("summary", {
    click() {
      opened.set(key, !details.open);
      show(content, body());
    },
  }, summary), content);
  return details;
}

/** The checks that are unmet, and folded away below them those that passed. */
function checksView(row, opened) {
  const { true: passed = [], false: unmet = [] } = Object.groupBy(row.checks ?? [], (check) => check.passed);
  return [
    unmet.length > 0 && checksTable(row, unmet),
    passed.length > 0 && (row.type === "success_criteria" || unmet.length > 0
      ? fold("passed", opened, `passed ${row.verifier_id}`, false,
        [h("b", `${passed.length} passed`), h("span.muted.clip", passed.map((check) => check.name).join(", "))], () => checksTable(row, passed))
      : checksTable(row, passed)),
  ];
}

function checksTable(row, checks) {
  const failed = row.status === "FAIL", first = firstUnmet(row);
  return h("table.checks", h("thead", h("tr", h("th", "Check"), h("th", "Expected"), h("th", "Found"))),
    h("tbody", checks.map((check) => h("tr", { "data-first": failed && check === first },
      h("th", { scope: "row" }, check.passed ? statusMark("PASS", "passed") : failed ? statusMark("FAIL", "failed") : statusMark("IN_PROGRESS", "not met yet"), check.name),
      h("td", check.expected), h("td", check.actual)))));
}

function rewardLine({ reward, progress, score }) {
  const parts = Object.entries(reward ?? {}).filter(([, value]) => value).map(([name, value]) => fact(name, signed(value, Number.isInteger(value) ? 0 : 2)));
  return h("dl.facts.inline", parts, fact("progress", progress?.toFixed(2)), fact("score", score?.toFixed(2)));
}

/** Picks out what went wrong at a step, most decisive first. ended is the episode's state, at its last step. */
function findings(step, ended) {
  const rows = inOrder(step.verifiers);
  const failed = rows.filter((row) => row.status === "FAIL").sort((a, b) => (b.verifier_id === "ROOM_DEVICE_DB") - (a.verifier_id === "ROOM_DEVICE_DB"));
  const primary = rows.find((row) => row.verifier_id === step.situation.primary);
  const zeroReward = ended === "truncated" || ended === "undecided";
  return [
    step.fault && callout("void", `Fault: ${step.fault.code}`, h("p", step.fault.message)),
    failed.map((row) => failedRow(row)),
    zeroReward && callout(ended, STATES.get(ended)[1], primary?.explanation && h("p", primary.explanation), primary && contrast(firstUnmet(primary))),
    ended === "success" && callout("success", step.situation.has_database ? STATES.get(ended)[1] : "The goal was met."),
    step.mistake && callout("truncated", "The action was invalid.", h("p", step.mistake)),
  ];
}

function failedRow(row) {
  if (row.verifier_id === "ROOM_DEVICE_DB") return callout("disagreement", "The witnesses disagree.", row.explanation && h("p", `${capital(row.explanation)}.`));
  const advisory = row.verifier_id === "VALID_UI";
  return callout(advisory ? "truncated" : "failure",
    [`${row.verifier_id} failed`, row.failure_code && `: ${row.failure_code}`, advisory && ". This changes no reward."], contrast(firstUnmet(row)));
}

const contrast = (check) => check && h("dl.facts.contrast", fact("First unmet check", check.name), fact("Expected", check.expected), fact("Found", check.actual));
