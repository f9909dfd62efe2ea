// Draws a wire.Screen as elements. Text is set as text, and styles through the
// object model, so nothing that a screen holds is ever parsed as markup.
import { familyOf } from "./fonts.js";
import { listen, MAX_FIELD_LENGTH } from "./input.js";

const WIDTH = 360;
const ROLES = { check: "checkbox", radio: "radio", switch: "switch" };
const BUTTONS = ["button", "toggle", "select", ...Object.keys(ROLES)];

/**
 * @param {object} screen
 * @param {import("./input.js").Send} send
 * @returns {HTMLElement}
 */
export function draw(screen, send) {
  const frame = create("div", screen.rigid ? "window rigid" : "window bands");
  if (screen.face) {
    frame.classList.add("faced");
    frame.style.setProperty("--face", familyOf(screen.face));
  }
  const root = drawNode(screen.root, WIDTH, send);
  root.classList.add("root", "layer");
  frame.append(root);
  if (screen.overlay) {
    const popup = drawNode(screen.overlay, WIDTH, send);
    popup.classList.add("layer");
    Object.assign(popup, { role: "dialog", ariaModal: "true", tabIndex: -1 });
    popup.ariaLabel = popup.querySelector("h2")?.textContent;
    root.inert = true;
    const dim = frame.appendChild(create("div", screen.undimmed ? "dim clear" : "dim"));
    dim.append(popup);
    dim.addEventListener("click", ({ target }) => {
      if (target === dim && screen.outside) send(screen.outside, "", false);
    });
  }
  return frame;
}

/** Gives 0xAARRGGBB as CSS. */
export function color(argb = 0) {
  const hex = argb.toString(16).padStart(8, "0");
  return `#${hex.slice(2)}${hex.slice(0, 2)}`;
}

function create(tag, className) {
  return Object.assign(document.createElement(tag), { className });
}

function takesInput(node) {
  return Boolean(node.tap || node.kind === "field" || node.children?.some(takesInput));
}

// A card that opens a product is no button, as it holds buttons; its title does the same.
function tagOf(node) {
  if (node.kind === "field") return "input";
  if (BUTTONS.includes(node.kind)) return "button";
  if (node.tap && !node.children?.some(takesInput)) return "button";
  return node.heading ? "h2" : "div";
}

function drawNode(node, parentWidth, send) {
  const element = create(tagOf(node), `node ${node.kind}`);
  const [x, y, w, h] = node.box;
  setNumbers(element, { x: x / parentWidth, share: w / parentWidth, y, w, h, radius: node.radius });
  element.style.setProperty("--border", color(node.border));
  element.style.backgroundColor = color(node.fill);
  if (node.id) element.dataset.id = node.id;
  if (node.name) element.dataset.name = node.name;
  setState(element, node);
  if (node.art) element.append(drawArt(node));
  if (node.size) drawWords(element, node);
  element.append(...(node.children ?? []).map((child) => drawNode(child, w, send)));
  if (node.kind === "scroll") {
    Object.assign(element, { tabIndex: 0, role: "region", ariaLabel: "Page content" });
    const bottoms = (node.children ?? []).map(({ box }) => box[1] + box[3]);
    setNumbers(element, { content: Math.max(0, ...bottoms) });
    // In heights of the node, since only the style knows how many pixels a unit has.
    if (node.least_offset) element.dataset.leastOffset = node.least_offset / h;
  }
  if (node.kind === "strip") Object.assign(element, { tabIndex: 0, role: "group" });
  name(element, node);
  listen(element, node, send);
  return element;
}

function setState(element, node) {
  const checked = String(Boolean(node.checked));
  if (node.kind === "toggle") element.ariaPressed = checked;
  if (node.kind in ROLES) Object.assign(element, { role: ROLES[node.kind], ariaChecked: checked });
  if (node.kind === "select") element.ariaHasPopup = "dialog";
  if (node.selected) element.ariaCurrent = "true";
  if (node.disabled) element.disabled = true;
}

function setNumbers(element, numbers) {
  for (const [key, value] of Object.entries(numbers)) element.style.setProperty(`--${key}`, value ?? 0);
}

function drawWords(element, node) {
  element.classList.add("words");
  setNumbers(element, { size: node.size, pad: node.pad, start: node.pad_start, end: node.pad_end, lines: node.lines || 1 });
  Object.assign(element.style, {
    color: color(node.ink),
    fontWeight: node.bold ? "bold" : "normal",
    textAlign: node.align || "start",
  });
  if (node.kind === "field") {
    Object.assign(element, {
      defaultValue: node.text ?? "", placeholder: node.hint ?? "", maxLength: MAX_FIELD_LENGTH,
      autocomplete: "off", autocapitalize: "off", spellcheck: false, enterKeyHint: "go",
    });
    element.toggleAttribute("data-focused", Boolean(node.focused));
    element.toggleAttribute("data-replace", Boolean(node.replace));
    return;
  }
  const words = element.appendChild(create("span", ""));
  words.textContent = node.text ?? "";
  if (node.strike) words.style.textDecoration = "line-through";
}

// name keeps what can be seen in the accessible name, for those who go by either.
function name(element, node) {
  if (node.desc) element.title = node.desc;
  const seen = node.kind === "field" ? node.hint : element.textContent;
  if (!node.desc && node.kind !== "field") return;
  const parts = node.desc?.includes(seen ?? "") ? [node.desc] : [seen, node.desc];
  element.ariaLabel = parts.filter(Boolean).join(", ");
  if (element.localName === "div") element.role = "group";
}

function svg(tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  return element;
}

// In the order of wire's forms.
const FORMS = [
  (fill, [x, y, width, height, rx]) => svg("rect", { fill, x, y, width, height, rx }),
  (fill, [x, y, w, h]) => svg("ellipse", { fill, cx: x + w / 2, cy: y + h / 2, rx: w / 2, ry: h / 2 }),
  (fill, points) => svg("polygon", { fill, points }),
  (stroke, [thickness, ...points]) => svg("polyline", {
    stroke, points, fill: "none", "stroke-width": thickness, "stroke-linecap": "round", "stroke-linejoin": "round",
  }),
];

function drawArt({ art, art_box: at, box }) {
  const canvas = svg("svg", { viewBox: "0 0 100 100", "aria-hidden": "true" });
  canvas.append(...art.map(([form, argb, ...numbers]) => FORMS[form](color(argb), numbers)));
  const [x, y, w, h] = at ?? [0, 0, box[2], box[3]];
  setNumbers(canvas, { x: x / box[2], share: w / box[2], y, h });
  return canvas;
}
