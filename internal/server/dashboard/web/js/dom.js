// Building the page. A string only ever becomes a text node or an attribute's
// value, and the page's policy refuses every way of parsing one as markup.

const byId = (id) => document.getElementById(id);

/** Makes an element from "tag.class.class", optional attributes, and children. */
function h(name, ...parts) {
  const [tag, ...classes] = name.split(".");
  return fill(document.createElement(tag), classes, parts);
}

function svg(name, ...parts) {
  const [tag, ...classes] = name.split(".");
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), classes, parts);
}

function fill(element, classes, parts) {
  if (classes.length) element.classList.add(...classes);
  const attributes = parts[0]?.constructor === Object ? parts.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== false && value != null) setAttribute(element, name, value === true ? "" : value);
  }
  element.append(...nodesOf(parts));
  return element;
}

function setAttribute(element, name, value) {
  // The policy allows styles from a script, but not as an attribute.
  if (name === "style") element.style.cssText = value;
  else element.setAttribute(name, value);
}

/** Flattens children, and drops the false and empty ones that `a && b` leaves. */
function nodesOf(parts) {
  return parts.flat(Infinity).filter((part) => part || part === 0)
    .map((part) => (part instanceof Node ? part : document.createTextNode(part)));
}

function show(parent, ...children) {
  parent.replaceChildren(...nodesOf(children));
}

/** Like show, but keeps the nodes that are there, and so focus and selection. It carries no listeners over. */
function morph(parent, ...children) {
  const wanted = nodesOf(children);
  wanted.forEach((next, i) => {
    const old = parent.childNodes[i];
    if (!old) parent.append(next);
    else if (old.isEqualNode(next)) return;
    else if (old.nodeName !== next.nodeName || !(old instanceof Element)) old.replaceWith(next);
    else {
      for (const name of old.getAttributeNames()) if (!next.hasAttribute(name)) old.removeAttribute(name);
      for (const { name, value } of next.attributes) if (old.getAttribute(name) !== value) setAttribute(old, name, value);
      morph(old, [...next.childNodes]);
    }
  });
  while (parent.childNodes.length > wanted.length) parent.lastChild.remove();
}
