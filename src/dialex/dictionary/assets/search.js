// `dialex lookup` in a page. A hit is an entry, with the sides on which it matched.
const Search = (() => {
  const ONLY_A_PATTERN = new RegExp(FACTS.glossing.onlyAPattern, "u");

  // The best first: by `merit` of the word, and then as `lookup` ranks entries.
  async function hitsOf(words, merit = () => 0) {
    const hits = new Map();
    for (const word of words)
      for (const side of SIDES)
        for (const id of word[side]) {
          const hit = hits.get(id), own = merit(word);
          if (!hit || own > hit.merit) hits.set(id, { merit: own, sides: [side] });
          else if (own === hit.merit && !hit.sides.includes(side)) hit.sides.push(side);
        }
    const entries = await Store.rows("entries", [...hits.keys()]);
    return entries.map((entry) => Object.assign(hits.get(entry.id), { entry }))
      .sort((a, b) => b.merit - a.merit || a.entry.rank - b.entry.rank);
  }

  async function near(key) {
    const { byOutline, outlines } = await Words.all(), likeness = new Map(Near.of(key, outlines));
    const words = [...likeness.keys()].flatMap((outline) => byOutline.get(outline));
    const hits = await hitsOf(words, (word) => likeness.get(word.outline || word.key));
    return hits[0]?.merit === FACTS.spelling.retyped ? hits : hits.slice(0, FACTS.spelling.mostNear);
  }

  const having = async (text) => hitsOf([await Words.listed(Spelling.key(text))].filter(Boolean));

  async function matching(query) {
    const key = Spelling.key(query), hasWildcard = /[*?]/.test(key), exact = await having(query);
    if (exact.length) return ["word", query, exact, []];
    const pattern = Spelling.pattern(key), hits = hasWildcard ? await hitsOf((await Words.all()).words.filter((word) => pattern.test(word.key))) : [];
    if (ONLY_A_PATTERN.test(key)) return ["pattern", query, hits, []];
    const glosses = await Gloss.of(query);
    if (hits.length || (hasWildcard && !glosses.length))
      return ["pattern", query, hits, glosses.some((one) => one.readings.length || one.unchanged) ? glosses : []];
    if (glosses.length > 1) return ["sentence", query, [], glosses];
    const word = glosses[0]?.word ?? query;
    return ["word", word, await having(word), []];
  }

  // `mode`, `word` and `how` are those of `Found`.
  async function lookup(query) {
    const [mode, word, hits, glosses] = await matching(query.trim()), found = { mode, word, hits, glosses, how: hits.length ? "exact" : "none" };
    if (hits.length || mode === "pattern") return found;
    const key = Spelling.key(word), usage = await Words.usage(key);
    if (mode === "word" && usage.inflects) return { ...found, usage, how: "inflected", hits: await hitsOf([{ dialect: [], standard: usage.inflects }]) };
    const alike = key && key.split(" ").length <= 2 && !usage.same && !usage.takenFor ? await near(key) : [];
    return { ...found, usage, how: alike.length ? "near" : "none", hits: alike };
  }

  // The words that begin with these letters, and then those that have them inside, in groups. Short ones come first.
  async function containing(word) {
    const key = Spelling.key(word), isPlain = Spelling.isPlain(key), wanted = isPlain ? Spelling.asMeant(Spelling.outline(key)) : key, ranks = [];
    if (!wanted) return [];
    const { words, byOutline, outlines, meant } = await Words.all();
    (isPlain ? meant : words.map((one) => one.key)).forEach((text, n) => {
      const at = text.indexOf(wanted);
      if (at >= 0) (ranks[(at ? 1000 : 0) + [...text].length] ??= []).push(isPlain ? byOutline.get(outlines[n]) : [words[n]]);
    });
    return ranks.flat();
  }

  // Each hit's articles, once each: by default those of the side on which it matched. A word that is the same on
  // both would show nearly the same article twice, and the standard's has all of it.
  async function articlesOf(hits, only = null) {
    const wanted = new Map();
    for (const { entry, sides } of hits)
      for (const side of only ? [only] : entry.isSame ? sides.slice(-1) : sides) {
        const id = entry.homes[SIDES.indexOf(side)];
        if (!wanted.has(side + id)) wanted.set(side + id, { side, id, entry });
      }
    const all = [...wanted.values()];
    await Promise.all(SIDES.map(async (side) => {
      const own = all.filter((one) => one.side === side);
      (await Store.rows(side, own.map((one) => one.id))).forEach((article, n) => (own[n].article = article));
    }));
    return all;
  }

  // The articles at an address. Its id decides, or what it was when it was published. Or else the headword does, which
  // may since have become a mere spelling or form.
  async function addressed(state) {
    const side = SIDES.find((name) => state.get(name)), published = side && `${side}=${state.get(side)}${state.has("n") ? `&n=${state.get("n")}` : ""}`;
    const address = state.get("id") || published, known = address && (await Store.row("addresses", address));
    if (known) return [{ side: SIDES[known.side], id: known.position, article: (await Store.rows(SIDES[known.side], [known.position]))[0] }];
    if (!side) return [];
    const headword = state.get(side), hits = (await having(headword)).filter((hit) => hit.sides.includes(side));
    const found = await articlesOf(hits, side), headed = found.filter((one) => one.article.headword === headword).sort((a, b) => a.id - b.id);
    const numbered = headed.filter((one) => one.article.homograph === parseInt(state.get("n")));
    return [numbered, headed, found].find((some) => some.length) ?? [];
  }

  return { lookup, near, containing, hitsOf, articlesOf, addressed };
})();
