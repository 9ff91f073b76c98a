// The address holds all state. Whenever it changes, its view is drawn.
(() => {
  const main = document.querySelector("main"), box = byId("search"), status = byId("status"), TITLE = document.title, SLOW = 300;
  const current = () => new URLSearchParams(location.hash.slice(1));
  let latest = 0;

  async function draw(cause) {
    const own = ++latest, state = current(), focused = document.activeElement.id;
    let isDrawn = false;
    const waiting = setTimeout(async () => {
      if (own !== latest) return;
      [status.textContent, status.className] = [WORDS.loading, "shown"];
      const first = await Views.meanwhile(state).catch(() => false); // The view itself reports a missing file.
      if (first && own === latest && !isDrawn) main.replaceChildren(make("div", null, first));
    }, SLOW);
    if (cause !== "typing") box.value = state.get("q") ?? "";
    box.dir = box.value ? "auto" : WORDS.dir;
    main.setAttribute("aria-busy", "true");
    try {
      const view = await Views.of(state);
      if (own !== latest) return;
      isDrawn = true;
      main.replaceChildren(make("div", null, view.content));
      document.title = view.title ? `${view.title} · ${TITLE}` : TITLE;
      [status.textContent, status.className] = [view.status ?? "", ""];
      if (cause === "link") ((focused.startsWith("choose-") && byId(focused)) || main.querySelector("h1")).focus({ preventScroll: true });
      const top = history.state?.top ?? 0;
      clearTimeout(waiting);
      scrollTo(0, top);
      // What needs the whole word list comes below the article, which does not wait for it.
      const rest = view.later && (await view.later());
      if (own !== latest) return;
      if (rest) main.append(make("div", null, rest));
      if (top) scrollTo(0, top);
    } catch (error) {
      if (error.name !== "NetworkError") throw error;
      if (own === latest) [status.textContent, status.className] = [WORDS.failed, "shown"];
    } finally {
      clearTimeout(waiting);
      if (own === latest) main.removeAttribute("aria-busy");
    }
  }

  box.addEventListener("input", () => {
    history[current().has("q") ? "replaceState" : "pushState"](null, "", `#${new URLSearchParams({ q: box.value })}`);
    draw("typing");
  });
  byId("searching").addEventListener("submit", (event) => {
    event.preventDefault();
    main.querySelector("h1")?.focus({ preventScroll: true }); // This also puts a phone's keyboard away.
  });
  addEventListener("click", ({ target }) => target.closest("a") && history.replaceState({ top: scrollY }, ""));
  addEventListener("hashchange", () => draw("link"));
  history.scrollRestoration = "manual";
  draw("opening");
})();
