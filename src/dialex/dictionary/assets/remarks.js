// What the dictionary and the report say of a search before its results: that a word has no entry, or a sentence's gloss.
const Remarks = (() => {
  const MOST_READINGS = 4, MOST_NEAR = 2;
  const typed = (text) => make("b", { dir: "auto" }, text), withCount = (text, count) => text.replace("{count}", number(count));
  const inTexts = (takenFor, count) => count > 0 && withCount([WORDS.taken_for[takenFor], WORDS.uses].filter(Boolean).join(" "), count);

  function lack({ mode, how, word, hits, usage }) {
    if (mode === "pattern") return !hits.length && make("p", { class: "note" }, filled(WORDS.no_match, typed(word)));
    if (mode === "sentence" || how === "exact") return null;
    const lemma = how === "inflected" && written("b", "standard", hits[0].entry.lemma || hits[0].entry.standard);
    return make("p", { class: "note" }, joined([filled(WORDS.nothing, typed(word)), lemma && filled(WORDS.inflected, lemma),
      usage.same > 0 ? withCount(WORDS.same, usage.same) : inTexts(usage.takenFor, Math.max(usage.dialect, usage.standard) + usage.inText)].filter(Boolean), " "));
  }

  async function glossRow({ word, written: whole, side, readings, unchanged, frequency, takenFor, isUnseen }, link) {
    const other = otherSide(side), near = isUnseen ? (await Search.near(Spelling.key(word))).slice(0, MOST_NEAR).map((hit) => hit.entry) : [];
    const linked = async (entry, ...text) => make("a", { href: link("dialect", (await Store.rows("dialect", [entry.homes[0]]))[0]) }, text);
    const counted = (count) => count > 0 && make("small", null, "\u00a0", number(count));
    const named = await Promise.all(readings.slice(0, MOST_READINGS).map(async (entry) => make("span", null,
      await linked(entry, entry.isSame ? WORDS.the_same : written("span", other, entry[other])), Articles.signs(entry), counted(entry.count))));
    const isSame = readings.some((entry) => entry.isSame);
    if (unchanged && !isSame)
      named.splice(readings.filter((entry) => !Articles.isInferred(entry) && entry.count >= unchanged).length, 0, make("span", null, WORDS.the_same, counted(unchanged)));
    const shown = [...named.slice(0, MOST_READINGS), readings.length + (unchanged > 0 && !isSame) > MOST_READINGS && "…"].filter(Boolean);
    const told = [!named.length && WORDS.no_entry, inTexts(takenFor, frequency) || (!unchanged && !isSame && WORDS.taken_for[takenFor]),
      near.length > 0 && [`${WORDS.near}: `, joined(await Promise.all(near.map((entry) =>
        linked(entry, written("span", "dialect", entry.dialect), " (", written("span", "standard", entry.standard), ")"))), WORDS.comma)]].filter(Boolean);
    return make("tr", null,
      make("th", { scope: "row" }, written("span", side, word), word !== whole && make("small", null, " ", written("span", side, `(${whole})`))),
      make("td", null, joined(shown, WORDS.comma), told.length > 0 && make("div", { class: "told" }, joined(told, " "))));
  }

  async function gloss(glosses, link) {
    const { side } = glosses[0];
    return make("table", { class: "by-word" }, make("caption", null, WORDS.by_word),
      make("thead", null, make("tr", null, [side, otherSide(side)].map((own) => make("th", { scope: "col" }, FACTS.sides[own].name)))),
      make("tbody", null, await Promise.all(glosses.map((one) => glossRow(one, link)))));
  }

  const of = async (found, link) => [lack(found), found.glosses.length > 0 && (await gloss(found.glosses, link))];

  return { of };
})();
