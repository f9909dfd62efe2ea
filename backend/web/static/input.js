// Turns what is done to a node's element into operations, as package wire says.

export const MAX_FIELD_LENGTH = 200;
const TYPES_DELETE = "\b";
const TYPES_ENTER = "\n";

/** @typedef {(op: string, text: string, byKeyboard: boolean) => void} Send */

/** @param {Send} send */
export function listen(element, node, send) {
  if (node.more) listenForEnd(element, node, send);
  if (node.tap || node.types) element.classList.add("taps");
  if (node.types || node.repeats) element.classList.add("repeats");
  if (node.disabled) return;
  if (node.tap || node.types || node.kind === "field") {
    element.addEventListener("click", (event) => {
      event.stopPropagation();
      if (node.types) type(node.types);
      else if (node.tap) send(node.tap, textOf(element, node), event.detail === 0);
    });
  }
  if (node.submit) {
    element.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.isComposing) return;
      event.preventDefault();
      send(node.submit, textOf(element, node), false);
    });
  }
}

function textOf(element, node) {
  if (!node.sends) return node.kind === "field" ? element.value : "";
  const fields = [...element.closest(".layer").querySelectorAll(".field")];
  return node.sends.map((name) => fields.find((field) => field.dataset.name === name)?.value ?? "").join("\n");
}

/** Presses a key of the drawn keyboard. As in the app, where a tap puts the cursor there, it edits the end. */
function type(text) {
  const field = document.activeElement;
  if (!field?.matches(".field")) return;
  if (text === TYPES_ENTER) field.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" }));
  else if (text === TYPES_DELETE) field.value = [...field.value].slice(0, -1).join("");
  else if (field.value.length + text.length <= MAX_FIELD_LENGTH) field.value += text;
}

function listenForEnd(element, node, send) {
  const sideways = node.kind === "strip";
  const offset = () => (sideways ? element.scrollLeft : element.scrollTop);
  const end = () => (sideways ? element.scrollWidth - element.clientWidth : element.scrollHeight - element.clientHeight);
  let asked = false;
  const ask = () => {
    if (asked || offset() <= end() - 1 || !element.isConnected) return;
    asked = true;
    send(node.more, "", false);
  };
  element.dataset.more = "";
  element.addEventListener("wheel", (event) => { if ((sideways ? event.deltaX : event.deltaY) > 0) ask(); }, { passive: true });
  // A finger or a key. Taking over the last screen's offset scrolls too, and asks for nothing.
  element.addEventListener("scroll", () => { if (offset() > Number(element.dataset.start ?? 0)) ask(); });
}
