// How alike two outlines are, as lexicon/querying/near.py and text/sounds.py judge it. Words are arrays of letters.
const Near = (() => {
  const rules = FACTS.spelling, known = new Map(Object.entries(rules.sounds)), remembered = new Map();

  function inCommon(a, b) {
    const row = new Array(b.length + 1).fill(0);
    for (const letter of a)
      for (let j = 1, diagonal = 0; j <= b.length; j++) {
        const above = row[j];
        row[j] = letter === b[j - 1] ? diagonal + 1 : Math.max(above, row[j - 1]);
        diagonal = above;
      }
    return row[b.length];
  }

  function shortlist(word, outlines) {
    const letters = [...word], own = new Set(letters), close = [];
    for (const outline of outlines) {
      let length = letters.length, shared = 0;
      for (const letter of outline) { length++; shared += own.has(letter); }
      if (2 * Math.min(shared, letters.length) < rules.shortlistFrom * length) continue;
      const score = (2 * inCommon(letters, [...outline])) / length;
      if (score >= rules.shortlistFrom) close.push([score, outline]);
    }
    return close.sort((a, b) => b[0] - a[0] || (a[1] < b[1] ? -1 : 1)).slice(0, rules.shortlist).map((found) => found[1]);
  }

  // The positions of the letters that the fewest edits leave alone. Ties go as in the library that Python uses.
  function unedited(a, b) {
    let start = 0, i = a.length, j = b.length;
    const kept = [];
    for (; start < i && start < j && a[start] === b[start]; start++) kept.push([start, start]);
    while (i > start && j > start && a[i - 1] === b[j - 1]) kept.push([--i, --j]);
    const edits = [];
    for (let x = start; x <= i; x++) {
      edits[x] = [];
      for (let y = start; y <= j; y++)
        edits[x][y] = x === start || y === start ? x + y - 2 * start
          : Math.min(edits[x - 1][y] + 1, edits[x][y - 1] + 1, edits[x - 1][y - 1] + (a[x - 1] !== b[y - 1]));
    }
    while (i > start && j > start) {
      if (edits[i][j] > edits[i - 1][j]) i--;
      else if (--j > start && edits[i][j] < edits[i - 1][j]) continue;
      else if (a[--i] === b[j]) kept.push([i, j]);
    }
    return kept.sort((p, q) => p[0] - q[0]);
  }

  // The cheapest way to make a change, whole or as a run of smaller ones. A final $ marks the end of the word.
  function cost(d, s) {
    const name = `${d.join("")}>${s.join("")}`;
    if (remembered.has(name)) return remembered.get(name);
    const ends = d.at(-1) === "$", size = Math.max(d.length, s.length) - ends;
    const dLetters = d.length - ends, sLetters = s.length - (s.at(-1) === "$");
    let best = known.get(name) ?? size;
    if (ends && size) best = Math.min(best, cost(d.slice(0, -1), s.slice(0, -1)));
    if (size > 1 && size <= rules.longestChange + 1)
      for (let i = 0; i <= Math.min(dLetters, 2); i++)
        for (let j = 0; j <= Math.min(sLetters, 2); j++)
          if ((i || j) && (i !== dLetters || j !== sLetters))
            best = Math.min(best, cost(d.slice(0, i), s.slice(0, j)) + cost(d.slice(i), s.slice(j)));
    remembered.set(name, best);
    return best;
  }

  function similarity(word, outline) {
    const d = [...word], s = [...outline];
    let total = 0, dFrom = 0, sFrom = 0;
    for (const [i, j] of [...unedited(d, s), [d.length, s.length]]) {
      const end = i === d.length ? ["$"] : [];
      if (i > dFrom || j > sFrom) total += cost([...d.slice(dFrom, i), ...end], [...s.slice(sFrom, j), ...end]);
      [dFrom, sFrom] = [i + 1, j + 1];
    }
    return Math.max(0, 1 - total / Math.max(d.length, s.length));
  }

  function likeness(word, outline, isPlain) {
    const [typed, listed] = [word, outline].map(Spelling.asMeant);
    if (typed === listed) return isPlain ? rules.retyped : 1;
    return Math.max(similarity(word, outline), rules.readAlike * (Spelling.asRead(typed) === Spelling.asRead(listed)));
  }

  // The near outlines, each with its likeness.
  function of(key, outlines) {
    const word = Spelling.outline(key), isPlain = Spelling.isPlain(key);
    const all = shortlist(word, outlines).map((outline) => [outline, likeness(word, outline, isPlain)]);
    const lowest = Math.max(rules.nearFrom, Math.max(...all.map((found) => found[1])) - rules.behindTheBest);
    return all.filter((found) => found[1] >= lowest);
  }

  return { of, similarity };
})();
