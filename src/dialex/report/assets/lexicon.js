// The lexicon's table. The address holds its state, so that Back, a reload and a copied link all show the same.
(() => {
  const GLIMPSE = 20, PAGE = 100, FILTERS = { q: "search", kind: "kind", evidence: "evidence", trait: "trait", quartile: "quartile", sound: "sound" };
  const byWord = (column) => (a, b) => FACTS.ranks[column][a.id] - FACTS.ranks[column][b.id];
  const ORDERS = {
    lemma: byWord("lemma"), standard: byWord("standard"), dialect: byWord("dialect"),
    kind: (a, b) => a.kind - b.kind, score: (a, b) => b.score - a.score, count: (a, b) => b.count - a.count,
  };
  const TRAITS = {
    unlike: (entry) => !entry.looksAlike && !entry.isName && Articles.evidenceOf(entry) !== "inferred",
    name: (entry) => entry.isName, checked: (entry) => entry.isChecked,
    multiword: (entry) => (entry.dialect + entry.standard).includes(" "),
  };
  const current = () => new URLSearchParams(location.search), NO_ARTICLE = { dialect: "", standard: "", n: "", id: "" };
  const dialog = byId("article");
  let matches = [], hitRemarks = new Map(), listed = null, latest = 0;

  function address(changes, anchor = location.hash) {
    const state = current();
    for (const [name, value] of Object.entries(changes)) value ? state.set(name, value) : state.delete(name);
    return `?${state}${anchor}`;
  }

  // Links hold only what they change, since the rest of the state may have moved on since they were drawn.
  const link = (side, of) => `?${new URLSearchParams({ [side]: of.headword, id: of.address })}#lexicon`;

  async function rows(entries, remarks, before) {
    const [examples, articles] = await Promise.all([Articles.examplesOf(entries), Store.rows("standard", entries.map((entry) => entry.homes[1]))]);
    return entries.map((entry, n) => {
      const article = articles[n], example = examples.get(entry), continues = (entries[n - 1] ?? before)?.homes[1] === entry.homes[1];
      const cell = (side, ...content) => make("td", { class: FACTS.sides[side].dir }, content);
      return make("tr", { class: continues && "continued", "data-entry": entry.id },
        cell("standard", make("a", { href: link("standard", article) }, Articles.headword("b", "standard", article)),
          Articles.grammar(article) && make("i", { class: "quiet" }, ` ${Articles.grammar(article)}`)),
        cell("standard", written("span", "standard", entry.standard)),
        cell("dialect", written("b", "dialect", entry.dialect), Articles.signs(entry), remarks.has(entry.id) && [" ", make("span", { class: "hit" }, remarks.get(entry.id))], regions(entry)),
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
  // The entries that are not the word's own have a remark.
  async function searched(query, all) {
    const answer = await Search.lookup(query), { mode, how, hits } = answer, remarks = new Map(), matched = hits.map((hit) => hit.entry.id);
    const articles = mode === "pattern" ? [] : (await Search.articlesOf(hits, "standard")).map((one) => one.article);
    const whole = how === "near" && hits[0].merit !== FACTS.spelling.retyped ? [] : (await Articles.sensesOf(articles)).flatMap((senses) => {
      const own = senses.flatMap((sense) => sense.forms.flat()).map((entry) => entry.id);
      return [...matched.filter((id) => own.includes(id)), ...own];
    });
    const ids = new Set([...whole, ...matched, ...answer.glosses.flatMap((one) => one.readings.map((entry) => entry.id))]);
    if (how === "near") for (const id of [...whole, ...matched]) remarks.set(id, matched.includes(id) ? "near spelling" : "article of a near spelling");
    for (const word of mode === "word" ? (await Search.containing(answer.word)).flat() : [])
      for (const id of SIDES.flatMap((side) => word[side])) if (!ids.has(id) && ids.add(id)) remarks.set(id, "has these letters");
    return [[...ids].map((id) => all[id]), remarks, await Remarks.of(answer, link)];
  }

  async function list(state, own) {
    const all = await Store.range("entries"), query = (state.get("q") ?? "").trim(), sort = state.get("sort") ?? "";
    const [kind, evidence, trait, quartile, sound] = ["kind", "evidence", "trait", "quartile", "sound"].map((id) => byId(id).value);
    const showing = sound && new Set((await Store.page("sounds", 0)).find((one) => one.change === sound).entries);
    const [found, remarks, said] = query ? await searched(query, all) : [all.sort(ORDERS.kind), new Map(), []];
    const chosen = found.filter((entry) => entry.isInLexicon && (!kind || FACTS.kinds[entry.kind] === kind) && (!trait || TRAITS[trait](entry))
      && (!evidence || Articles.evidenceOf(entry) === evidence) && (!quartile || entry.quartile === +quartile) && (!showing || showing.has(entry.id)));
    const column = sort.replace(/^-/, ""), sign = column === sort ? 1 : -1;
    if (Object.hasOwn(ORDERS, column)) chosen.sort((a, b) => sign * ORDERS[column](a, b));
    const isAsked = [...Object.keys(FILTERS), "sort"].some((name) => state.get(name));
    const drawn = await rows(chosen.slice(0, Math.max(parseInt(state.get("shown")) || 0, isAsked ? PAGE : GLIMPSE)), remarks);
    if (own !== latest) return false;
    [matches, hitRemarks] = [chosen, remarks];
    byId("entries").replaceChildren(...drawn);
    byId("found").textContent = `${number(matches.length)} of ${number(all.filter((entry) => entry.isInLexicon).length)} entries`;
    byId("remarks").replaceChildren(make("div", null, said));
    byId("more").hidden = drawn.length === matches.length;
    for (const { dataset, parentNode } of document.querySelectorAll("[data-order]")) {
      parentNode.removeAttribute("aria-sort");
      if (dataset.order === column) parentNode.setAttribute("aria-sort", sign > 0 === parentNode.classList.contains("n") ? "descending" : "ascending");
    }
    return true;
  }

  async function draw() {
    const own = ++latest, state = current();
    for (const [name, id] of Object.entries(FILTERS)) {
      const control = byId(id), value = state.get(name) ?? "";
      if (control.value !== value) control.value = value;
      if (control.selectedIndex < 0) control.selectedIndex = 0;
    }
    const asked = JSON.stringify([...Object.keys(FILTERS), "sort"].map((name) => state.get(name)));
    if (asked !== listed && (await list(state, own))) listed = asked;
    const articles = await Promise.all((await Search.addressed(state)).map(({ side, article }) => Articles.whole(side, article, link, 2)));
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
    const table = byId("entries"), start = table.rows.length, added = await rows(matches.slice(start, start + PAGE), hitRemarks, matches[start - 1]);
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
