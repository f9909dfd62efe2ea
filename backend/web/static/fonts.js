// Loads the typefaces that screens name, from the storefront.

const loads = new Map();

/** Gives a face's name in CSS, which is never that of an installed font. */
export function familyOf(face) {
  return `store-${face}`;
}

/** Resolves once a face can be drawn, or has failed, which leaves the page's own font. */
export function loadFace(face) {
  if (face && !loads.has(face)) loads.set(face, Promise.allSettled([load(face, "regular"), load(face, "bold")]));
  return loads.get(face);
}

async function load(face, weight) {
  // Every face gets the lines of Roboto, which the backend leaves room for.
  const font = new FontFace(familyOf(face), `url(/app/fonts/${encodeURIComponent(face)}-${weight})`, {
    weight: weight === "bold" ? "bold" : "normal", ascentOverride: "92.8%", descentOverride: "24.4%", lineGapOverride: "0%",
  });
  document.fonts.add(await font.load());
}
