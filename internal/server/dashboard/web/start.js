// Read last, when all else has been defined.
addEventListener("hashchange", route);
byId("lock").addEventListener("click", () => askForKey(""));
enter();
