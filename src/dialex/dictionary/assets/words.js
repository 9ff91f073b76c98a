// The two tables of lexicon/querying/words.py.
const Words = (() => {
  let everything = null;
  const listed = (key) => Store.row("words", key);

  // A row ends with its last cell that is not empty. A word that the texts lack has no `key`.
  async function usage(key) {
    const row = await Store.row("usage", key), empty = row ? { ...FACTS.unseen, lean: 0 } : FACTS.unseen;
    return { ...empty, ...Object.fromEntries(Object.entries(row ?? {}).filter(([, cell]) => cell)) };
  }

  // Only a pattern, an unseen word and the words that hold a query need the whole list.
  async function all() {
    const words = everything ? [] : await Store.patiently("words");
    if (everything) return everything;
    const byOutline = new Map();
    for (const word of words) {
      const outline = word.outline || word.key, others = byOutline.get(outline);
      if (others) others.push(word);
      else byOutline.set(outline, [word]);
    }
    const outlines = [...byOutline.keys()].sort();
    return (everything = { words, byOutline, outlines, meant: Spelling.asMeant(outlines.join(" \n")).split(" \n") });
  }

  // What one page of the list tells, while the others are on their way.
  const beginning = async (key) => (everything ? [] : await Store.pageFor("words", key)).filter((word) => word.key.startsWith(key));

  return { listed, usage, all, beginning };
})();
