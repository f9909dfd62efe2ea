// One screen: its screenshot, or else a drawing of its elements, with a gesture marked on it.

/** Returns a function that fetches an episode's screenshots, each once, for as long as a page lasts. */
function screenshots(signal, name) {
  const urls = new Map();
  signal.addEventListener("abort", () => urls.forEach((url) => url.then(URL.revokeObjectURL, () => {})));
  return (step) => {
    // An img cannot send the key, so the picture is fetched.
    if (!urls.has(step)) {
      urls.set(step, send(`dashboard/episodes/${encodeURIComponent(name)}/screens/${step}`, { signal })
        .then(async (response) => URL.createObjectURL(await response.blob())));
      urls.get(step).catch(() => urls.delete(step));
    }
    return urls.get(step);
  };
}

/** Shows what a step served. picture is the promise of a URL, and without it the elements are drawn. */
function screenView(step, picture, gesture) {
  const seen = step?.observation;
  if (!seen) return h("div.screen.blank", empty("No screen", "A fault struck before it could be read."));
  if (step.screen_dropped) return h("div.screen.blank", empty("Screen not kept", "This episode was recorded with --record compact."));
  // Gestures are in the device's pixels, and elements in the agent's coordinates.
  const pixels = step.pixels ?? seen.screen;
  const surface = h("div.surface");
  const draw = () => show(surface, seen.elements ? drawElements(seen, pixels) : empty("No screenshot", "Its file cannot be read."));
  if (picture) picture.then((src) => show(surface, h("img", { src, alt: `The screen after step ${step.step}`, error: draw })), draw);
  else draw();
  return h("div.screen", { style: `--shape: ${pixels.width / pixels.height}` }, surface, gesture && gestureMark(gesture, pixels));
}

function drawElements({ elements, screen }, pixels) {
  // Lengths are in hundredths of the screen's width. Type follows its shorter side.
  const tall = pixels.height / pixels.width, em = 4.1 * Math.min(1, tall * 0.6);
  const holds = (outer, inner) => outer !== inner && [0, 1].every((i) => outer.bounds[i] <= inner.bounds[i] && outer.bounds[i + 2] >= inner.bounds[i + 2]);
  return elements.map((element) => {
    const [left, top, right, bottom] = element.bounds.map((side, i) => (100 * side) / (i % 2 ? screen.height : screen.width));
    const width = right - left, height = (bottom - top) * tall;
    const isHolder = !element.text && elements.some((other) => other.text && holds(element, other));
    const role = roleOf(element, isHolder);
    const label = isHolder || role === "list" ? "" : element.text || element.hint || element.description;
    const padded = role !== "text" && role !== "link";
    const { size, lines } = fitLabel(label, width - (padded ? 3.5 : 0), height, em);
    return h("div.element", {
      "data-role": role, "data-on": element.checked || element.selected, "data-focused": element.focused, "data-off": element.disabled,
      title: [`${element.index}: ${element.class}`, element.resource_id, element.text, element.description].filter(Boolean).join("\n"),
      style: `left: ${left}%; top: ${top}%; width: ${width}%; height: ${bottom - top}%; font-size: ${size}cqw`,
      // A dump does not say how text is aligned, so its place has to.
      "data-trailing": !padded && left > 45 && right > 90,
      "data-centred": !padded && elements.some((other) => other.clickable && holds(other, element) && other.bounds[0] === element.bounds[0] && other.bounds[2] === element.bounds[2]),
    }, h("span", lines?.map((line) => h("span.line", `${line} `)) ?? label));
  });
}

function roleOf(element, isHolder) {
  if (element.editable) return "field";
  if (element.scrollable) return "list";
  if (isHolder) return "card";
  if (element.checkable) return "toggle";
  if (!element.text) return element.clickable ? "icon" : "picture";
  if (!element.clickable) return "text";
  return element.class.endsWith("TextView") ? "link" : "button";
}

const ruler = document.createElement("canvas").getContext("2d");

/**
 * Returns the largest type, up to em, in which a label fits its box with every word whole,
 * and the lines that it then has. A label that cannot fit has none, and is left to wrap.
 */
function fitLabel(label, width, height, em) {
  const LINE = 1.18, SMALLEST = em / 4;
  ruler.font = `600 100px ${getComputedStyle(document.body).fontFamily}`;
  const lengthOf = (text) => ruler.measureText(text).width / 100;
  const space = lengthOf(" "), words = label.trim().split(/\s+/).map((text) => ({ text, length: lengthOf(text) }));
  for (let size = em; size >= SMALLEST; size *= 0.95) {
    const lines = [];
    let left = -1;
    for (const { text, length } of words) {
      if (space + length <= left) {
        lines.push(`${lines.pop()} ${text}`);
        left -= space + length;
      } else {
        lines.push(text);
        left = width / size - length;
      }
    }
    if (lines.length * size * LINE <= height && words.every(({ length }) => length * size <= width)) return { size, lines };
  }
  return { size: SMALLEST };
}

function gestureMark({ at, to, target }, { width, height }) {
  const unit = Math.min(width, height) / 100;
  const shapes = () => [
    target && !to && svg("rect.target", around(target.bounds, 1.2 * unit)),
    at && to && svg("path.swipe", { d: arrow(at, to, 5 * unit) }),
    at && svg("circle.touch", { cx: at.x, cy: at.y, r: (to ? 3 : 4.5) * unit }),
  ];
  // Drawn twice: a white edge keeps it in sight on any screen.
  return svg("svg.gesture", { viewBox: `0 0 ${width} ${height}`, "aria-hidden": "true" },
    svg("g.edge", { "stroke-width": 1.5 * unit }, shapes()), svg("g.ink", { "stroke-width": 0.8 * unit }, shapes()));
}

const around = ([left, top, right, bottom], gap) =>
  ({ x: left - gap, y: top - gap, width: right - left + 2 * gap, height: bottom - top + 2 * gap, rx: 2 * gap });

function arrow(from, to, head) {
  const angle = Math.atan2(to.y - from.y, to.x - from.x);
  const barb = (turn) => `${to.x - head * Math.cos(angle + turn)} ${to.y - head * Math.sin(angle + turn)}`;
  return `M${from.x} ${from.y}L${to.x} ${to.y}M${barb(0.6)}L${to.x} ${to.y}L${barb(-0.6)}`;
}
