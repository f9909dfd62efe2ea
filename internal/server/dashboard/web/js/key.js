// The form that asks for the key. Showing it takes every trace of data off the page.

function askForKey(reason) {
  sessionStorage.removeItem(KEY_ITEM);
  about = keptFleet = null;
  leave();
  byId("lock").hidden = true;
  show(byId("tabs"));
  show(byId("folder"));

  // The field has no name, so that no form could put it in a URL.
  const field = h("input", { id: "key", type: "password", required: true, autocomplete: "off", spellcheck: "false" });
  const verdict = h("p.wrong", { role: "alert" }, reason);
  function submit(event) {
    event.preventDefault();
    const key = field.value.trim();
    if (!/^[ -~]+$/.test(key)) return show(verdict, "A key is one line of ASCII text.");
    sessionStorage.setItem(KEY_ITEM, key);
    enter();
  }
  show(byId("page"), h("form.card.door", { submit },
    h("h1", "Enter the key"),
    h("p.muted", "Trajectories hold each task's answer, so they are shown only to those who have the server's key."),
    h("label", { for: "key" }, "Key"),
    h("div.row", field, h("button.primary", "Open")),
    verdict,
    h("p.muted.small", "It is ", h("code", "CARTPROOF_VERIFY_KEY"), ", or else is in ", h("code", "~/.cartproof/verify.key"),
      " on the server. This tab keeps it until it is closed."),
  ));
  field.focus();
}
