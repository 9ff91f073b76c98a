// What each address shows. A view gives its title, its content, and what a screen reader is told.
const Views = (() => {
  const MOST_WHOLE = 4, FIRST_LINES = 8, LINES = 30, BROWSED = 200, PRINTED_AT_ONCE = 10000;
  const address = (state) => `#${new URLSearchParams(Object.entries(state).filter(([, value]) => value))}`;
  const link = (side, of) => address({ [side]: of.headword, id: of.address });
  const copyOf = (id) => byId(id).content.cloneNode(true);
  const heading = (text, className) => make("h1", { tabindex: "-1", class: className }, text);
  const lines = (found) => make("ul", { class: "lines" }, found.map(({ side, article, entry }) => Articles.line(side, article, link, entry)));
  const direction = (side) => `${FACTS.sides[side].name} ${WORDS.dir === "rtl" ? "←" : "→"} ${FACTS.sides[otherSide(side)].name}`;
  const BOTH = [FACTS.first, otherSide(FACTS.first)];

  const letters = (side, current) => make("nav", { class: "letters", "aria-label": direction(side), dir: FACTS.sides[side].dir },
    FACTS.letters[side].map(([letter]) => make("a", { href: address({ browse: side, letter }), "aria-current": letter === current && "true" }, letter)));

  function home() {
    const cards = FACTS.featured.map((one) => make("li", null, make("a", { href: link("dialect", one) }, Articles.headword("b", "dialect", one), " ",
      make("span", null, written("span", "standard", one.meaning), one.isInferred && Articles.ring()))));
    return { content: [make("div", { class: "imprint" }, copyOf("imprint")),
      cards.length > 0 && [make("h2", null, WORDS.some_words), make("ul", { class: "cards" }, cards)],
      BOTH.map((side) => [make("h2", null, direction(side)), letters(side)])] };
  }

  const about = () => ({ title: WORDS.about, content: [make("div", { class: "imprint" }, copyOf("imprint")),
    make("p", null, WORDS.tips), make("p", null, WORDS.counts), copyOf("credits"), copyOf("bibtex")] });

  const turning = (before, after) => make("p", { class: "turning" },
    before && make("a", { rel: "prev", href: before[0] }, make("small", null, WORDS.previous), " ", before[1]),
    after && make("a", { rel: "next", href: after[0] }, make("small", null, WORDS.next), " ", after[1]));

  async function browse(side, state) {
    const all = FACTS.letters[side], named = all.findIndex(([letter]) => letter === state.get("letter")), at = Math.max(named, 0);
    if (!all.length) return home();
    const [letter, first, last] = all[at], pagesOf = ([, start, end]) => Math.ceil((end - start) / BROWSED), pages = pagesOf(all[at]);
    const page = Math.min(Math.max(parseInt(state.get("page")) || 1, 1), pages), start = first + (page - 1) * BROWSED;
    const articles = await Store.range(side, start, Math.min(start + BROWSED, last));
    const to = ([name], n) => [address({ browse: side, letter: name, page: n > 1 && n }), n > 1 ? `${name} ${number(n)}` : name];
    return { title: `${letter} · ${FACTS.sides[side].name}`, content: [
      make("p", { class: "tabs" }, BOTH.map((own) => make("a", { href: address({ browse: own }), "aria-current": own === side && "true" }, direction(own)))),
      letters(side, letter),
      heading([letter, " ", pages > 1 && make("small", null, `${number(page)} / ${number(pages)}`)]),
      lines(articles.map((article) => ({ side, article }))),
      turning(page > 1 ? to(all[at], page - 1) : at > 0 && to(all[at - 1], pagesOf(all[at - 1])),
        page < pages ? to(all[at], page + 1) : at + 1 < all.length && to(all[at + 1], 1))] };
  }

  async function article(state) {
    const found = await Search.addressed(state), named = SIDES.map((side) => state.get(side)).find(Boolean);
    if (!found.length) return named ? results(named, state) : { content: [heading(WORDS.gone, "unseen"), make("p", { class: "note" }, WORDS.gone)] };
    const { side, article: { headword } } = found[0];
    const beside = async (id) => {
      if (id < 0 || id >= FACTS.tables[side].count) return null;
      const [other] = await Store.rows(side, [id]);
      return [link(side, other), Articles.headword("span", side, other)];
    };
    const [before, after, ...shown] = await Promise.all([beside(found[0].id - 1), beside(found.at(-1).id + 1),
      ...found.map((one) => Articles.whole(side, one.article, link, 1))]);
    return { title: headword, content: [shown, turning(before, after)] };
  }

  // A list that grows in place. The address keeps its length, so that Back finds it as it was.
  async function growing(items, hitsOf, state, seen = new Set()) {
    const list = lines([]), more = make("button", { type: "button" }, WORDS.more);
    let taken = 0;
    async function grow(count) {
      const found = await Search.articlesOf(await hitsOf(items.slice(taken, taken + count)));
      const added = [...lines(found.filter(({ side, id }) => !seen.has(side + id) && seen.add(side + id))).children];
      for (const item of added) list.append(item);
      more.hidden = (taken += count) >= items.length;
      return added;
    }
    more.addEventListener("click", async () => {
      const added = await grow(LINES).catch(() => (byId("status").textContent = WORDS.failed, []));
      (added[0] ?? list.lastChild).firstChild.focus();
      state.set("shown", taken);
      history.replaceState(history.state, "", `#${state}`);
    });
    await grow(Math.max(parseInt(state.get("shown")) || 0, LINES));
    return list.children.length > 0 && [list, more];
  }

  const hitsOfEach = async (groups) => (await Promise.all(groups.map((words) => Search.hitsOf(words)))).flat();

  async function results(query, state) {
    const answer = await Search.lookup(query), { mode, how, word, hits } = answer;
    const view = { title: query, content: [heading(query, "unseen"), await Remarks.of(answer, link)] };
    const status = (count) => filled(WORDS.found, number(count)).join("");
    if (mode === "pattern") {
      view.content.push(hits.length > 0 && make("h2", null, filled(WORDS.matching, make("bdi", null, word))), await growing(hits, (some) => some, state));
      return { ...view, status: status(hits.length) };
    }
    // Of near spellings, only the word that was typed without its accents is likely enough to be shown whole.
    const isWhole = how !== "near" || hits[0].merit === FACTS.spelling.retyped;
    const found = await Search.articlesOf(hits), matched = new Set(hits.map((hit) => hit.entry.id)), whole = found.slice(0, isWhole ? MOST_WHOLE : 0);
    const seen = new Set(found.map(({ side, id }) => side + id));
    const later = async () => {
      const list = await growing(await Search.containing(word), hitsOfEach, state, seen);
      return list && [make("h2", null, WORDS.also), list];
    };
    view.content.push(make("div", { id: "found" }, how === "near" && make("h2", null, WORDS.near_spellings),
      await Promise.all(whole.map((one) => Articles.whole(one.side, one.article, link, how === "near" ? 3 : 2, matched))),
      found.length > whole.length && lines(found.slice(whole.length))));
    const isLacking = mode === "word" && how !== "exact";
    return { ...view, status: isLacking ? filled(WORDS.nothing, word).join("") : status(found.length || answer.glosses.length), later: mode === "word" && later };
  }

  // For a search that has to wait for the whole word list.
  async function meanwhile(state) {
    const query = state.get("q")?.trim(), words = query ? (await Words.beginning(Spelling.key(query))).slice(0, FIRST_LINES) : [];
    return words.length > 0 && [make("h2", null, WORDS.also), lines(await Search.articlesOf(await hitsOfEach(words.map((word) => [word]))))];
  }

  async function print(side, state) {
    const all = FACTS.letters[side], hasExamples = state.has("examples");
    const letter = state.get("letter") ?? (FACTS.tables[side].count > PRINTED_AT_ONCE ? all[0][0] : "*");
    const choice = (name, label, options, chosen) => make("label", null, label,
      make("select", { name, id: `choose-${name}` }, options.map(([value, text]) => make("option", { value, selected: value === chosen }, text))));
    const form = make("form", { class: "choices" },
      choice("print", WORDS.headwords, BOTH.map((own) => [own, direction(own)]), side),
      choice("letter", WORDS.letter, [["*", WORDS.all_letters], ...all.map(([name]) => [name, name])], letter),
      make("label", { class: "switch" }, make("input", { type: "checkbox", name: "examples", id: "choose-examples", checked: hasExamples }), WORDS.with_examples),
      make("button", null, WORDS.print));
    form.addEventListener("change", ({ target }) => {
      const chosen = Object.fromEntries(new FormData(form));
      location.hash = address(target.name === "print" ? { ...chosen, letter: "" } : chosen);
    });
    form.addEventListener("submit", (event) => { event.preventDefault(); window.print(); });
    const chosen = all.filter(([name]) => name === letter);
    return { content: [form, make("div", { class: "imprint" }, copyOf("imprint"), make("p", null, `${direction(side)}. ${WORDS.method}`)),
      await Book.of(side, chosen.length ? chosen : all, hasExamples), make("div", { class: "credits" }, copyOf("credits"))] };
  }

  function of(state) {
    if (state.get("q")?.trim()) return results(state.get("q"), state);
    if (["id", ...SIDES].some((name) => state.get(name))) return article(state);
    if (SIDES.includes(state.get("browse"))) return browse(state.get("browse"), state);
    if (SIDES.includes(state.get("print"))) return print(state.get("print"), state);
    return state.has("about") ? about() : home();
  }

  return { of, meanwhile };
})();
