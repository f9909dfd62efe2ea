// The three columns of a rollout's page: its steps, one step's screen, and what was judged.

const lastStep = (rollout) => rollout.steps.length - 1;
const leftTheWay = (rollout, number) => number > 0 && rollout.expert?.left_at === number;

function stepList(rollout, chosen, linkTo) {
  let charged = 0;
  return rollout.steps.map((step) => {
    if (step.step > 0 && !step.refunded) charged++;
    const note = step.refunded ? "shares the tap's turn" : step.situation.truncated ? `${step.mistake ? "refused" : "not performed"}: no turns left` : charged > rollout.metadata.max_turns && "after the last turn";
    const notes = [step.prefix && (rollout.metadata.from ? "the parent's" : "the expert's"), step.hinted && "after a hint", note, leftTheWay(rollout, step.step) && "left the expert's way"].filter(Boolean).join("; ");
    const trouble = step.fault ? "void" : step.verifiers.some((row) => row.status === "FAIL") ? "failure" : step.mistake ? "truncated" : null;
    const [, verb, object] = step.caption.match(/^(an invalid action|\S+)(.*)$/s);
    return h("a", { href: linkTo(step.step), "aria-current": step.step === chosen && "step", "data-tone": trouble, "data-prefix": step.prefix && "true", title: step.caption },
      h("span.number", step.step), h("span.caption", h("b", verb), object, notes && h("small", notes)), lights(step.verifiers));
  });
}

/** Shows the screen that the agent acted on, with its gesture, or the one that came of it. */
function screenPanel(rollout, number, { after, drawn }, pictureOf, linkTo) {
  const step = rollout.steps[number];
  const isAfter = !!after || number === 0;
  const shown = isAfter ? step : rollout.steps[number - 1];
  const choice = (label, on, change) => h("a", { href: linkTo(number, change), "aria-current": on && "true" }, label);
  const hasBoth = shown.screenshot_file && shown.observation?.elements;
  return [
    h("div.segments", number === 0 ? choice("After the reset", true, {})
      : [choice("Acted on", !isAfter, { after: "" }), choice("Result", isAfter, { after: 1 })]),
    screenView(shown, shown.screenshot_file && !(drawn && hasBoth) && pictureOf(shown.step), !isAfter && step.gesture),
    hasBoth ? h("div.segments", choice("Screenshot", !drawn, { drawn: "" }), choice("Elements", !!drawn, { drawn: 1 }))
      : shown.observation?.elements && h("p.muted.small", "Drawn from the elements that the agent was given."),
  ];
}

function stepDetail(rollout, number, opened) {
  const step = rollout.steps[number], seen = step.observation, { seconds, cost } = step;
  const isLast = number === lastStep(rollout), fault = rollout.metadata.fault;
  const witnesses = h("section.card.flush", h("h2", "The two witnesses"), witnessesView(step, opened));
  const verifiers = step.verifiers.length > 0 && h("section.card.flush", h("h2", "Verifier results"), verifiersView(step.verifiers, opened));
  return [
    isLast && fault && !step.fault && callout("void", `Void after this step: ${fault.code}`, h("p", fault.message)),
    leftTheWay(rollout, number) && callout("truncated", "The first step that brought the goal no nearer", h("p", `The expert's next move: ${rollout.expert.reason}`)),
    findings(step, isLast && rollout.state),
    h("section.card.action",
      h("h2", number ? `Step ${number}` : "Reset", h("span.muted", [
        duration(sum(Object.values(seconds))), cost.tries > 0 && `settled in ${plural(cost.tries, "read")}`,
      ].filter(Boolean).join(" · "))),
      number > 0 ? h("pre.sent", step.sent) : h("p.muted", "The reset checks the task's start state before the first observation."),
      seen?.message && !step.mistake && h("p.told", h("span.label", "The agent was told"), seen.message)),
    step.tables.some((table) => !table.agrees) ? [witnesses, verifiers] : [verifiers, witnesses],
    h("section.card.flush",
      seen?.text && fold("source", opened, "observation", false, h("b", "The observation's text"), () => h("pre", seen.text)),
      fold("source", opened, "task", false, h("b", "The task, with its answer"), () => h("pre", JSON.stringify(rollout.task, null, 2))),
      fold("source", opened, "metadata", false, h("b", "Metadata and versions"), () => h("pre", JSON.stringify(rollout.metadata, null, 2)))),
  ];
}
