// The backend's rows beside the device's. The server has paired them.

/** Whether the step changed the table. Nearly every step adds to the outbox. */
const isNews = (table) => !!table.changed && table.name !== "outbox";

function witnessesView(step, opened) {
  if (!step.tables.length) {
    return h("p.muted.pad", step.fault ? "A fault struck before the witnesses could be compared."
      : "There is one witness here: the device's database was not evaluated.");
  }
  const tables = step.tables.toSorted((a, b) => a.agrees - b.agrees || isNews(b) - isNews(a));
  const first = tables[0].agrees ? null : tables[0].pairs.find((pair) => pair.differs);
  return [
    h("div.sides.heads", h("span", h("b", "Backend"), " the store's ledger"), h("span"), h("span", h("b", "Device"), " the app's database")),
    tables.map((table) => fold("mirror", opened, `table ${table.name}`, !table.agrees || isNews(table),
      [statusMark(table.agrees ? "PASS" : "FAIL", table.agrees ? "agrees" : "differs"), h("b.mono", table.name),
        isNews(table) && h("span.tag", "changed at this step"), table.subset && h("span.tag", "the device may hold a part"),
        h("span.tally", table.backend_rows === table.device_rows ? plural(table.device_rows, "row") : `${plural(table.backend_rows, "row")} in the backend, ${count(table.device_rows)} on the device`)],
      () => [table.pairs.map((pair) => pairView(pair, pair === first)), !table.pairs.length && h("p.muted.small", "Empty on both sides."),
        table.omitted > 0 && h("p.muted.small", `${count(table.omitted)} more are in steps.jsonl.`)])),
  ];
}

function pairView(pair, first) {
  const side = (cells, other) => (cells
    ? h("div.cells", Object.entries(cells).map(([column, value]) =>
      h("span", { "data-odd": !!other && other[column] !== value }, h("i", column), " ", value)))
    : h("div.cells.absent", "no such row"));
  return h("div.sides.pair", { "data-differs": pair.differs, "data-first": first, "data-new": pair.new },
    side(pair.backend, pair.device), h("span.sign", pair.differs ? "≠" : pair.device ? "=" : ""), side(pair.device, pair.backend));
}
