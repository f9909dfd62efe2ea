// The executor's side inside the page. It reads the document as it is laid out,
// and knows nothing of what the storefront sent.
(() => {
  // How long one look waits before it says what it is waiting for.
  const PATIENCE_MS = 1000;
  const CLASSES = {
    group: "FrameLayout", scroll: "ScrollView", text: "TextView", button: "Button",
    toggle: "ToggleButton", field: "EditText", image: "ImageView", strip: "HorizontalScrollView",
    check: "CheckBox", radio: "RadioButton", switch: "Switch", select: "Spinner",
  };

  let inputs = 0;
  let changed = () => {};
  // The page has acted on an input by the end of the task that counts it.
  for (const type of ["pointerup", "keyup", "input"]) {
    addEventListener(type, () => { inputs++; setTimeout(() => changed()); }, true);
  }
  let pointer = [0, 0];
  addEventListener("pointerup", (event) => { pointer = [event.clientX, event.clientY]; }, true);
  new MutationObserver(() => changed()).observe(document, { subtree: true, attributeFilter: ["aria-busy"] });

  // A caret blinks, which would make two screenshots of one screen differ.
  const still = new CSSStyleSheet();
  still.replaceSync("* { caret-color: transparent !important }");
  document.adoptedStyleSheets = [still];

  const idle = () => document.getElementById("store")?.ariaBusy === "false";

  /** Gives the nodes in view, each cut to its parent. */
  function read(element, clip) {
    const box = element.getBoundingClientRect();
    const [left, top, right, bottom] = [box.left, box.top, box.right, box.bottom].map((n) => Math.round(n * devicePixelRatio));
    const bounds = [Math.max(left, clip[0]), Math.max(top, clip[1]), Math.min(right, clip[2]), Math.min(bottom, clip[3])];
    if (bounds[0] >= bounds[2] || bounds[1] >= bounds[3]) return [];
    const kind = element.classList[1];
    const isField = kind === "field";
    const words = element.classList.contains("words") ? element.textContent : "";
    const checked = element.ariaPressed ?? element.ariaChecked;
    return {
      class: `android.widget.${CLASSES[kind]}`,
      resource_id: element.dataset.id,
      // Android gives an empty field's hint as its text.
      text: isField ? element.value || element.placeholder : words,
      description: element.title,
      hint: element.placeholder,
      bounds,
      clickable: isField || element.classList.contains("taps"),
      checkable: checked !== null,
      checked: checked === "true",
      selected: element.ariaCurrent === "true",
      enabled: !element.disabled,
      focused: isField && element === document.activeElement,
      scrollable: "more" in element.dataset || (kind === "scroll" && element.scrollHeight > element.clientHeight)
        || (kind === "strip" && element.scrollWidth > element.clientWidth),
      nodes: [...element.children].filter((child) => child.classList.contains("node")).flatMap((child) => read(child, bounds)),
    };
  }

  window.probe = {
    /** Waits until so many inputs have landed and the page is idle. It answers in JSON, which crosses CDP faster than objects. */
    async look(sent) {
      await new Promise((done) => {
        const timer = setTimeout(done, PATIENCE_MS);
        changed = () => { if (inputs >= sent && idle()) done(clearTimeout(timer)); };
        changed();
      });
      const front = document.querySelector("[role=dialog]") ?? document.querySelector(".root");
      const viewport = [0, 0, innerWidth * devicePixelRatio, innerHeight * devicePixelRatio];
      return JSON.stringify({ inputs, pointer, idle: idle(), nodes: front ? [read(front, viewport)].flat() : [] });
    },

    /** Waits for a frame to have been drawn: until then, Chromium drops input. */
    painted: () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => done()))),

    /**
     * Moves the strip or the list under a point at once. A real wheel would glide, by a distance of
     * the browser's choosing; the event alone lets an endless list ask for more before this returns.
     */
    scroll(x, y, across, down) {
      const under = document.elementFromPoint(x, y);
      const strip = Math.abs(across) > Math.abs(down) ? under?.closest(".strip") : null;
      const list = strip ?? under?.closest(".scroll");
      const [deltaX, deltaY] = strip ? [Math.round(across), 0] : [0, Math.round(down)];
      list?.scrollBy({ left: deltaX, top: deltaY, behavior: "instant" });
      list?.dispatchEvent(new WheelEvent("wheel", { deltaX, deltaY }));
    },

    /** Readies the focused field for typing at its end, and gives what it then holds. */
    aim(clear) {
      const field = document.activeElement;
      if (clear) field.value = "";
      field.setSelectionRange(field.value.length, field.value.length);
      return field.value;
    },
  };
})();
