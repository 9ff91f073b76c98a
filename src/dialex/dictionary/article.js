// An article, whole or as one line. `link` gives the address for a side, a headword and its homograph's number.
const Articles = (() => {
  const FIRST_EXAMPLES = 2;
  const tick = () => make("span", { class: "tick", role: "img", "aria-label": WORDS.checked, title: WORDS.checked }, "✓");
  const ring = () => make("span", { class: "ring", role: "img", "aria-label": WORDS.evidence.inferred, title: WORDS.evidence.inferred }, "°");
  const evidenceOf = (entry) => FACTS.evidence[entry.evidence];
  const isInferred = (entry) => evidenceOf(entry) === "inferred";
  const signs = (entry) => [isInferred(entry) && ring(), entry.isChecked > 0 && tick()];
  const headword = (tag, side, text, homograph) => written(tag, side, text, homograph > 0 && make("sup", null, `${homograph}`));

  function sentence(tag, side, text, marks) {
    if (!text) return null;
    const letters = [...text], [start, end = 0] = marks ? marks.slice(2 * SIDES.indexOf(side)) : [0, 0];
    const part = (...ends) => letters.slice(...ends).join("");
    return written(tag, side, part(0, start), end > start && make("mark", null, part(start, end)), part(end));
  }

  // By entry: its sentence with any translation, and where they are from.
  async function examplesOf(entries) {
    const quoting = entries.filter((entry) => entry.example >= 0);
    const examples = await Store.rows("examples", quoting.map((entry) => entry.example));
    const origins = await Store.rows("origins", examples.map((example) => example.origin));
    return new Map(quoting.map((entry, n) => [entry, { ...origins[n], ...examples[n], marks: entry.marks }]));
  }

  const origin = ({ source, variety, title, url, standard }) => joined([
    variety && make("bdi", null, variety), title && make(url ? "a" : "span", { href: url }, make("bdi", null, title)), source && make("bdi", null, source),
    !standard && WORDS.untranslated,
  ].filter(Boolean), " · ");

  const quotation = (example) => make("figure", { class: "example" },
    make("blockquote", null, SIDES.map((side) => sentence("p", side, example[side], example.marks))),
    make("figcaption", null, origin(example)));

  // The others are read only if someone asks, since each may lie in another file.
  async function examples(entries, matched) {
    const best = [...entries].sort((a, b) => matched.has(b.id) - matched.has(a.id) || isInferred(a) - isInferred(b) || b.count - a.count);
    const seen = new Set([-1]), distinct = best.filter((entry) => !seen.has(entry.example) && seen.add(entry.example));
    const quote = async (some) => [...(await examplesOf(some)).values()].map(quotation), rest = distinct.slice(FIRST_EXAMPLES);
    const more = make("details", null, make("summary", null, `${WORDS.more_examples} (${number(rest.length)})`), make("div"));
    more.addEventListener("toggle", async () => more.lastChild.replaceChildren(...(await quote(rest).catch(() => [WORDS.failed]))));
    return distinct.length > 0 && [await quote(distinct.slice(0, FIRST_EXAMPLES)), rest.length > 0 && more];
  }

  // For each article, its senses with their groups of entries.
  async function sensesOf(articles) {
    const entries = await Store.rows("entries", articles.flatMap((article) => article.senses.flatMap((sense) => sense[2].flat())));
    let next = 0;
    return articles.map((article) => article.senses.map(([word, homograph, groups, , , details]) =>
      ({ word, homograph, details, groups: groups.map((ids) => entries.slice(next, (next += ids.length))) })));
  }

  const spelling = (entry, isMatched) => make("li", { class: [isMatched && "matched", isInferred(entry) && "inferred"].filter(Boolean).join(" ") },
    written("span", "dialect", entry.dialect), signs(entry), entry.count > 0 && make("small", null, number(entry.count)),
    evidenceOf(entry) === "listed" && make("small", null, WORDS.listed));

  const forms = (rows) => make("dl", { class: "forms" }, rows.map(([standard, spellings]) =>
    make("div", null, make("dt", null, written("span", "standard", standard)), make("dd", null, make("ul", null, spellings)))));

  async function whole(side, article, link, level, matched = new Set()) {
    const [senses] = await sensesOf([article]), entries = senses.flatMap((sense) => sense.groups.flat()), other = otherSide(side);
    const same = article.unchanged.map(([form, count, places]) => ({ dialect: form, standard: form, count, places }));
    const highlighted = entries.every((entry) => matched.has(entry.id)) || side === "standard" ? new Set() : matched;
    const part = (title, content) => content && make("section", null, make(`h${level + 1}`, null, title), content);
    const sense = ({ word, homograph, groups, details }) => make("li", null,
      make("p", { class: "meaning" }, make("a", { href: link(other, word, homograph) }, headword("span", other, word, homograph)), " ",
        make("small", null, WORDS.kinds[FACTS.kinds[groups[0][0].kind]])),
      details && make("p", { class: "details", dir: "auto" }, details),
      forms(groups.map((group) => [group[0].standard, group.map((entry) => spelling(entry, highlighted.has(entry.id)))])));
    const evidence = new Set(entries.map(evidenceOf)), isOnlyListed = evidence.size === 1 && evidence.has("listed");
    const [quoted, places] = await Promise.all([examples(entries, matched), Places.view([...entries, ...same], side)]);
    return make("article", { class: "article", "data-side": side },
      make("header", null,
        make(`h${level}`, { tabindex: "-1" }, make("a", { href: link(side, article.headword, article.homograph) }, headword("span", side, article.headword, article.homograph))),
        make("p", null, make("span", null, FACTS.sides[side].name), article.isName > 0 && make("span", null, WORDS.name),
          [...evidence].sort().map((name) => WORDS.evidence[name] && make("span", null, name === "inferred" && "°\u00a0", WORDS.evidence[name])),
          (article.checked > 0 || !isOnlyListed) && make("span", { class: `status-${article.checked}` }, [WORDS.unchecked, WORDS.partly_checked, WORDS.checked][article.checked]))),
      make("ol", { class: "senses" }, senses.map(sense)),
      part(WORDS.unchanged, same.length > 0 && forms(same.map((use) => [use.standard, spelling(use, false)]))),
      part(WORDS.examples, quoted), part(WORDS.where, places));
  }

  // A dialect word that is attested only in an inflected form must not pass for the lemma's.
  function gloss(side, [word, , , form, hasRing]) {
    const [first, second] = side === "dialect" && form ? [form, word] : [word, form];
    return [first, hasRing > 0 && ring(), second && make("span", { class: "aside" }, " (", written("span", "standard", second), ")")];
  }

  // `entry` is the one that led here. Its form is named if the headword is another.
  function line(side, article, link, entry) {
    const other = otherSide(side), form = entry?.[side];
    return make("li", null, make("a", { href: link(side, article.headword, article.homograph) },
      headword("b", side, article.headword, article.homograph), article.checked === 2 && tick(), " ",
      form && form !== article.headword && make("span", { class: "aside" }, "(", written("span", side, form), isInferred(entry) && ring(), ") "),
      make("span", { class: "gloss" }, written("span", other, joined(article.senses.map((sense) => gloss(side, sense)), commaOf(other)))),
      entry && [" ", make("small", null, FACTS.sides[side].name)]));
  }

  return { whole, line, headword, ring, signs, evidenceOf, sentence, origin, examplesOf, sensesOf };
})();
