// The lexicon's table. The address holds its state, so that Back, a reload and a copied link all show the same.
(() => {
  const PAGE = 100, FILTERS = { q: "search", kind: "kind", evidence: "evidence", trait: "trait", quartile: "quartile", sound: "sound" };
  const lemmaOf = (entry) => entry.lemma || entry.standard, collator = new Intl.Collator();
  const byWord = (word) => (a, b) => collator.compare(word(a), word(b));
  const ORDERS = {
    lemma: byWord(lemmaOf), standard: byWord((entry) => entry.standard), dialect: byWord((entry) => entry.dialect),
    kind: (a, b) => a.kind - b.kind, score: (a, b) => b.score - a.score, count: (a, b) => b.count - a.count,
  };
  const TRAITS = {
    unlike: (entry) => !entry.looksAlike && !entry.isName && Articles.evidenceOf(entry) !== "inferred",
    name: (entry) => entry.isName, checked: (entry) => entry.isChecked,
    multiword: (entry) => (entry.dialect + entry.standard).includes(" "),
  };
  const current = () => new URLSearchParams(location.search), NO_ARTICLE = { dialect: "", standard: "", n: "" };
  const dialog = byId("article");
  let matches = [], listed = null, latest = 0;

  function address(changes, anchor = location.hash) {
    const state = current();
    for (const [name, value] of Object.entries(changes)) value ? state.set(name, value) : state.delete(name);
    return `?${state}${anchor}`;
  }

  // Links hold only what they change, since the rest of the state may have moved on since they were drawn.
  const link = (side, headword, homograph) => `?${new URLSearchParams({ [side]: headword, ...(homograph && { n: homograph }) })}#lexicon`;

  async function rows(entries, before) {
    const [examples, articles] = await Promise.all([Articles.examplesOf(entries), Store.rows("standard", entries.map((entry) => entry.homes[1][0]))]);
    return entries.map((entry, n) => {
      const { headword, homograph } = articles[n], example = examples.get(entry), continues = (entries[n - 1] ?? before)?.homes[1][0] === entry.homes[1][0];
      const cell = (side, ...content) => make("td", { class: FACTS.sides[side].dir }, content);
      return make("tr", { class: continues && "continued", "data-entry": entry.id },
        cell("standard", make("a", { href: link("standard", headword, homograph) }, Articles.headword("b", "standard", headword, homograph)),
          entry.isName > 0 && make("span", { class: "quiet" }, " name")),
        cell("standard", written("span", "standard", entry.standard)),
        cell("dialect", written("b", "dialect", entry.dialect), Articles.signs(entry), regions(entry)),
        make("td", null, FACTS.kinds[entry.kind], Articles.evidenceOf(entry) !== "linked" && [" ", make("i", { class: "quiet" }, Articles.evidenceOf(entry))]),
        make("td", { class: "n", "data-label": "score" }, entry.score.toFixed(2)),
        make("td", { class: "n", "data-label": "count" }, number(entry.count)),
        cell("dialect", example && [SIDES.map((side) => Articles.sentence("div", side, example[side], example.marks)),
          make("div", { class: "quiet" }, Articles.origin(example))]));
    });
  }

  function regions(entry) {
    const counts = new Map(), MOST = 6;
    for (const [place, count] of entry.places) counts.set(FACTS.places[place][1], (counts.get(FACTS.places[place][1]) ?? 0) + count);
    const named = [...counts].sort((a, b) => b[1] - a[1]).map(([name, count]) => [make("bdi", null, name), `:\u00a0${number(count)}`]);
    return named.length > 0 && make("div", { class: "quiet" }, joined(named.length > MOST + 1 ? [...named.slice(0, MOST), `${named.length - MOST} more`] : named, "; "));
  }

  // As `lookup` has them: each match with its whole article. Then come the other words that hold the query.
  async function searched(query, all) {
    const { how, hits } = await Search.lookup(query), matched = hits.map((hit) => hit.entry.id);
    if (how === "pattern") return [matched.map((id) => all[id]), ""];
    const whole = (await Search.articlesOf(hits, "standard")).flatMap(({ article }) => {
      const own = article.senses.flatMap((sense) => sense[2].flat());
      return [...matched.filter((id) => own.includes(id)), ...own];
    });
    const ids = new Set(whole);
    for (const word of await Search.holding(query)) for (const side of SIDES) for (const id of word[side]) ids.add(id);
    const remarks = { near: "is not in the lexicon. The nearest spellings come first.", unchanged: "is spelt the same on both sides, which makes no entry." };
    return [[...ids].map((id) => all[id]), remarks[how] ? [". ", make("bdi", null, query), ` ${remarks[how]}`] : ""];
  }

  async function list(state, own) {
    const all = await Store.range("entries"), query = (state.get("q") ?? "").trim(), sort = state.get("sort") ?? "";
    const [kind, evidence, trait, quartile, sound] = ["kind", "evidence", "trait", "quartile", "sound"].map((id) => byId(id).value);
    const showing = sound && new Set((await Store.page("sounds", 0)).find((one) => one.change === sound).entries);
    const [found, remark] = query ? await searched(query, all) : [all.sort(ORDERS.kind), ""];
    const chosen = found.filter((entry) => (!kind || FACTS.kinds[entry.kind] === kind) && (!trait || TRAITS[trait](entry))
      && (!evidence || Articles.evidenceOf(entry) === evidence) && (!quartile || entry.quartile === +quartile) && (!showing || showing.has(entry.id)));
    const column = sort.replace(/^-/, ""), sign = column === sort ? 1 : -1;
    if (Object.hasOwn(ORDERS, column)) chosen.sort((a, b) => sign * ORDERS[column](a, b));
    const drawn = await rows(chosen.slice(0, Math.max(parseInt(state.get("shown")) || 0, PAGE)));
    if (own !== latest) return false;
    matches = chosen;
    byId("entries").replaceChildren(...drawn);
    byId("found").replaceChildren(make("span", null, `${number(matches.length)} of ${number(all.length)} entries`, remark));
    byId("more").hidden = drawn.length === matches.length;
    for (const { dataset, parentNode } of document.querySelectorAll("[data-order]")) {
      parentNode.removeAttribute("aria-sort");
      if (dataset.order === column) parentNode.setAttribute("aria-sort", sign > 0 === parentNode.classList.contains("n") ? "descending" : "ascending");
    }
    return true;
  }

  async function draw() {
    const own = ++latest, state = current(), side = SIDES.find((name) => state.get(name));
    for (const [name, id] of Object.entries(FILTERS)) {
      const control = byId(id), value = state.get(name) ?? "";
      if (control.value !== value) control.value = value;
      if (control.selectedIndex < 0) control.selectedIndex = 0;
    }
    const asked = JSON.stringify([...Object.keys(FILTERS), "sort"].map((name) => state.get(name)));
    if (asked !== listed && (await list(state, own))) listed = asked;
    const found = side ? await Search.headed(side, state.get(side), parseInt(state.get("n")) || 0) : [];
    const articles = await Promise.all(found.map(({ article }) => Articles.whole(side, article, link, 2)));
    if (own !== latest) return;
    dialog.lastElementChild.replaceChildren(...articles);
    if (!articles.length) return dialog.close();
    if (!dialog.open) dialog.showModal();
    dialog.querySelector("h2").focus();
  }

  function go(how, changes, anchor) {
    history[how](null, "", address(changes, anchor));
    return draw();
  }

  for (const [name, id] of Object.entries(FILTERS))
    byId(id).addEventListener("input", ({ target }) => go("replaceState", { [name]: target.value, shown: "" }, "#lexicon"));
  for (const button of document.querySelectorAll("[data-order]")) {
    const { order } = button.dataset;
    button.addEventListener("click", () => go("replaceState", { sort: current().get("sort") === order ? `-${order}` : order, shown: "" }, "#lexicon"));
  }
  byId("more").addEventListener("click", async () => {
    const table = byId("entries"), start = table.rows.length, added = await rows(matches.slice(start, start + PAGE), matches[start - 1]);
    table.append(...added);
    added[0].querySelector("a").focus();
    byId("more").hidden = table.rows.length === matches.length;
    history.replaceState(null, "", address({ shown: table.rows.length }));
  });
  addEventListener("click", async (event) => {
    const target = event.target.closest("a[href^='?']");
    if (!target || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    const changes = Object.fromEntries(new URLSearchParams(target.search));
    if (SIDES.some((side) => side in changes)) return go("pushState", { ...NO_ARTICLE, ...changes });
    await go("pushState", { ...Object.fromEntries([...current().keys()].map((name) => [name, ""])), ...changes }, "#lexicon");
    byId("lexicon").scrollIntoView();
    byId(FILTERS[Object.keys(changes)[0]]).focus({ preventScroll: true });
  });
  dialog.querySelector("button").addEventListener("click", () => dialog.close());
  dialog.addEventListener("close", () => dialog.open || history.replaceState(null, "", address(NO_ARTICLE)));
  addEventListener("popstate", draw);
  draw();
})();
