// A sentence word by word, as lexicon/querying/glossing.py has it. That also supplies the patterns.
const Gloss = (() => {
  const rules = FACTS.glossing, [PIECE, UNKNOWN_WORD] = [rules.piece, rules.unknownWord].map((text) => new RegExp(text, "gu"));
  const hasLetters = (text) => /\p{L}/u.test(text), usageOf = (text) => Words.usage(Spelling.key(text));

  // How many of the first items pass the test together, at the most.
  async function longest(items, most, separator, passes) {
    let length = Math.min(items.length, most);
    while (length && !(await passes(items.slice(0, length).join(separator)))) length--;
    return length;
  }

  async function tokensOf(chunk) {
    const pieces = chunk.match(PIECE) ?? [], tokens = [];
    let unknown = "";
    while (pieces.length) {
      const length = await longest(pieces, rules.mostPieces, "", async (text) => (await usageOf(text)).key);
      const text = pieces.splice(0, length || 1).join("");
      if (length) tokens.push(...(unknown.match(UNKNOWN_WORD) ?? []), text);
      unknown = length ? "" : unknown + text;
    }
    return [...tokens, ...(unknown.match(UNKNOWN_WORD) ?? [])];
  }

  async function readingsOf(text, side) {
    const key = Spelling.key(text), found = await Store.rows("entries", (await Words.listed(key))?.[side] ?? []);
    return found.filter((entry) => side === "dialect" || Spelling.key(entry.standard) === key).sort((a, b) => a.readingRank - b.readingRank);
  }

  async function glossed(word, written, side) {
    const usage = await usageOf(word), readings = await readingsOf(word, side), isRead = readings.length > 0 || usage.same > 0;
    const [inText, takenFor] = side === "dialect" ? [usage.inText, usage.takenFor] : [0, ""];
    return { word, written, side, readings, unchanged: usage.same, frequency: isRead ? 0 : usage[side] + inText, takenFor, isUnseen: !isRead && !takenFor };
  }

  async function of(text) {
    const tokens = (await Promise.all(Spelling.amongCyrillic(Spelling.form(text)).split(" ").map(tokensOf))).flat(), found = [];
    const lean = (await Promise.all(tokens.filter(hasLetters).map(usageOf))).reduce((sum, usage) => sum + usage.lean, 0);
    const side = lean >= 0 ? "dialect" : "standard";
    while (tokens.length) {
      const length = await longest(tokens, rules.longestPhrase, " ", async (phrase) => (await readingsOf(phrase, side)).length);
      const written = tokens.splice(0, length || 1).join(" "), parts = length ? [] : (await usageOf(written))[`${side}Parts`];
      if (hasLetters(written)) found.push(...(parts.length ? parts : [written]).map((word) => glossed(word, written, side)));
    }
    return Promise.all(found);
  }

  return { of };
})();
