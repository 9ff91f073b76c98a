// `dialex lookup` in a page. A hit is an entry, with the sides on which it matched.
const Search = (() => {
  const hasEntries = (word) => word.dialect.length + word.standard.length > 0;
  let everything = null;

  // Only a pattern, an unseen word and the words that hold a query need the whole list.
  async function allWords() {
    const words = everything ? [] : await Store.patiently("words");
    if (everything) return everything;
    const listed = words.filter(hasEntries), byOutline = new Map();
    for (const word of listed) {
      const outline = word.outline || word.key, others = byOutline.get(outline);
      if (others) others.push(word);
      else byOutline.set(outline, [word]);
    }
    const outlines = [...byOutline.keys()];
    return (everything = { listed, byOutline, outlines, meant: Spelling.asMeant(outlines.join(" \n")).split(" \n") });
  }

  async function pageFor(key, table = "words") {
    const firsts = FACTS.firstKeys[table];
    return firsts.length ? Store.page(table, Math.max(firsts.findLastIndex((first) => first <= key), 0)) : [];
  }

  // What the untranslated text has of a word with no entry.
  const inText = async (key) => (await pageFor(key, "others")).find((word) => word.key === key);

  // What one page of the list tells, while the others are on their way.
  async function beginning(query) {
    const key = Spelling.key(query), words = everything ? [] : await pageFor(key);
    return words.filter((word) => hasEntries(word) && word.key.startsWith(key));
  }

  async function wordFor(key) {
    const word = (await pageFor(key)).find((word) => word.key === key);
    return word?.inflects.length ? { ...word, standard: word.inflects } : word;
  }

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
    const { byOutline, outlines } = await allWords(), likeness = new Map(Near.of(Spelling.outline(key), outlines));
    const words = [...likeness.keys()].flatMap((outline) => byOutline.get(outline));
    const hits = await hitsOf(words, (word) => likeness.get(word.outline || word.key));
    return hits[0]?.merit === FACTS.spelling.retyped
      ? { how: "retyped", hits } : { how: hits.length ? "near" : "none", hits: hits.slice(0, FACTS.spelling.mostNear) };
  }

  // `how` is exact, pattern, retyped, near, unchanged or none.
  async function lookup(query) {
    const key = Spelling.key(query), words = key.split(" ");
    if (/[*?]/.test(key)) {
      const pattern = Spelling.pattern(key), hits = await hitsOf((await allWords()).listed.filter((word) => pattern.test(word.key)));
      // A question mark that ends several words is punctuation, and so is one that a space follows.
      const isSentence = words.length > 1 && !/[*?]/.test(key.replaceAll("? ", "").replace(/[?!"'”“»«)]+$/, ""));
      if (hits.length || !isSentence) return { how: "pattern", hits };
    }
    const word = await wordFor(key);
    if (word && (word.unchanged || !word.parts.length)) return { how: hasEntries(word) ? "exact" : "unchanged", hits: await hitsOf([word]), isUnchanged: word.unchanged > 0 };
    return key && words.length <= 2 && !(await inText(key))?.takenFor ? near(key) : { how: "none", hits: [] };
  }

  // The words that begin with the query's letters, and then those that have them inside. Short ones come first.
  async function holding(query) {
    const wanted = Spelling.asMeant(Spelling.outline(Spelling.key(query))), ranks = [];
    if (!wanted) return [];
    const { byOutline, outlines, meant } = await allWords();
    meant.forEach((text, n) => {
      const at = text.indexOf(wanted);
      if (at >= 0) (ranks[(at ? 1000 : 0) + text.length] ??= []).push(...byOutline.get(outlines[n]));
    });
    return ranks.flat();
  }

  // Each hit's articles, once each: by default those of the side on which it matched.
  async function articlesOf(hits, only = null) {
    const wanted = new Map();
    for (const { entry, sides } of hits)
      for (const side of only ? [only] : sides)
        for (const id of entry.homes[SIDES.indexOf(side)])
          if (!wanted.has(side + id)) wanted.set(side + id, { side, id, entry });
    const all = [...wanted.values()];
    await Promise.all(SIDES.map(async (side) => {
      const own = all.filter((one) => one.side === side);
      (await Store.rows(side, own.map((one) => one.id))).forEach((article, n) => (own[n].article = article));
    }));
    return all;
  }

  // The articles at an address. A homograph's number may be left out.
  async function headed(side, headword, homograph) {
    const word = await wordFor(Spelling.key(headword)), hits = word ? await hitsOf([word]) : [];
    const found = (await articlesOf(hits, side)).filter((one) => one.article.headword === headword).sort((a, b) => a.id - b.id);
    const numbered = found.filter((one) => one.article.homograph === homograph);
    return numbered.length ? numbered : found;
  }

  return { lookup, beginning, holding, wordFor, inText, hitsOf, articlesOf, headed };
})();
