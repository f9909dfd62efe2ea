// The figures above the list of episodes. Rates leave out void episodes and those with a
// prefix or a hint, and the void rate stands beside them.

const MOST_CODES = 7;

function totalsView(totals, params, refined) {
  const { states, rewarded, assisted } = totals;
  const all = sum(Object.values(states)), voided = states.void ?? 0;
  const kinds = Object.entries(totals.kinds);
  const successes = sum(kinds.map(([, counts]) => counts.success ?? 0));
  const codes = Object.entries(totals.codes).sort((a, b) => b[1] - a[1]);
  const toggle = (name, value) => ({ href: refined({ [name]: params[name] === value ? "" : value }), title: value });
  const half = Math.ceil(kinds.length / 2);
  function kindBar([kind, counts]) {
    const judged = { ...counts, void: 0, running: 0 };
    return h("a", toggle("kind", kind), h("span.clip", kind), stateBar(judged), h("b", percent(counts.success ?? 0, sum(Object.values(judged)))));
  }
  return [
    h("section.card.stats",
      stat("Episodes", count(all), `${count(states.running ?? 0)} running`),
      stat("Success rate", percent(successes, rewarded), `of ${count(rewarded)} rewarded${assisted ? `, ${count(assisted)} assisted apart` : ""}`),
      stat("Mean reward", rewarded ? signed(totals.reward / rewarded, 2) : "–", "from −1 to +1"),
      stat("Mean score", rewarded ? (totals.score / rewarded).toFixed(2) : "–", "from 0 to 1"),
      stat("Disagreements", count(states.disagreement ?? 0), "device against ledger", states.disagreement > 0 && "disagreement"),
      stat("Void rate", percent(voided, rewarded + assisted + voided), `${count(voided)} with no reward`)),
    all > 0 && h("div.beside",
      h("section.card", h("h2", "Success by kind of task"), h("div.halves", [kinds.slice(0, half), kinds.slice(half)].map((some) => h("div.bars.kinds", some.map(kindBar))))),
      h("section.card", h("h2", "Commonest failure and fault codes"), h("div.bars.codes", codes.slice(0, MOST_CODES).map(([code, n]) =>
        h("a", { ...toggle("code", code), style: `--share: ${(100 * n) / codes[0][1]}%` }, h("code.clip", code), h("b", count(n)))),
      !codes.length && h("p.muted.small", "None.")))),
  ];
}
