// Carries offsets, typed text and the focus from one screen of a page to the next.

/** Gives the elements whose state may outlast their screen, by their identity. */
function lasting(store) {
  const elements = [...store.querySelectorAll(".scroll, .strip, .field[data-name]")];
  const identity = (element) => JSON.stringify([Boolean(element.closest(".dim")), element.classList[1], element.dataset.name]);
  return new Map(elements.map((element) => [identity(element), element]));
}

/** Notes the state of the screen that is shown, which its elements lose when they are removed. */
export function remember(store) {
  return new Map([...lasting(store)].map(([identity, element]) => [identity, {
    left: element.scrollLeft, top: element.scrollTop,
    given: element.defaultValue, typed: element.value, focused: element === document.activeElement,
  }]));
}

/** Hands what was remembered to the new screen. Returns the field that is to have the focus, if any. */
export function restore(store, remembered) {
  let focused = null;
  for (const [identity, element] of lasting(store)) {
    const before = remembered.get(identity);
    if (!before) continue;
    if (element.matches(".field")) {
      if (element.defaultValue === before.given && !element.matches("[data-replace]")) element.value = before.typed;
      if (before.focused && !element.closest("[inert]")) focused = element;
    } else {
      const least = Number(element.dataset.leastOffset ?? 0) * element.getBoundingClientRect().height;
      element.scrollTo(before.left, Math.max(before.top, least));
      element.dataset.start = element.scrollLeft + element.scrollTop;
    }
  }
  return store.querySelector(".layer:not([inert]) [data-focused]") ?? focused;
}
