// An article, whole or as one line. `link` gives the address for a side and an article or a sense.
const Articles = (() => {
  const tick = () => make("span", { class: "tick", role: "img", "aria-label": WORDS.checked, title: WORDS.checked }, "✓");
  const ring = () => make("span", { class: "ring", role: "img", "aria-label": WORDS.evidence.inferred, title: WORDS.evidence.inferred }, "°");
  const evidenceOf = (entry) => FACTS.evidence[entry.evidence];
  const isInferred = (entry) => evidenceOf(entry) === "inferred";
  const signs = (entry) => [isInferred(entry) && ring(), entry.isChecked > 0 && tick()];
  const headword = (tag, side, of) => written(tag, side, of.headword, of.homograph > 0 && make("sup", null, `${of.homograph}`));

  // A person's own label stays as it is.
  const translated = (text, table = WORDS.terms) => (Object.hasOwn(table, text) ? table[text] : text);
  const term = (text) => text.split(", ").map((part) => translated(part)).join(WORDS.comma);
  const grammar = (of) => [term(of.pos || (of.isName ? "name" : "")), translated(of.gender, WORDS.genders)].filter(Boolean).join(WORDS.comma);
  // A sense repeats no grammar of its article.
  const ownGrammar = (sense, article) => grammar(sense) !== grammar(article) && grammar(sense);

  // On paper, a long sentence is cut down to the words around the marked one.
  const LONG = /(\S+\s+){16}/, FAR_BEFORE = /^.*\S\s+(?=(\S+\s+){6}\S*$)/s, FAR_AFTER = /(?<=^\S*(\s+\S+){6})\s+\S.*$/s;

  function sentence(tag, side, text, marks, mayBeCut = false) {
    if (!text) return null;
    const letters = [...text], [start, end = 0] = marks ? marks.slice(2 * SIDES.indexOf(side)) : [0, 0];
    const part = (...ends) => letters.slice(...ends).join(""), isCut = mayBeCut && end > start && LONG.test(text);
    return written(tag, side, isCut ? part(0, start).replace(FAR_BEFORE, "…\u00a0") : part(0, start),
      end > start && make("mark", null, part(start, end)), isCut ? part(end).replace(FAR_AFTER, "\u00a0…") : part(end));
  }

  // By entry: its sentence with any translation, and where they are from.
  async function examplesOf(entries) {
    const quoting = entries.filter((entry) => entry.example >= 0);
    const examples = await Store.rows("examples", quoting.map((entry) => entry.example));
    const origins = await Store.rows("origins", examples.map((example) => example.origin));
    return new Map(quoting.map((entry, n) => [entry, { ...origins[n], ...examples[n], marks: entry.marks }]));
  }

  // A page that has a number for a title is cited as one.
  const origin = ({ source, variety, title, url, standard }) => joined([
    source && make("bdi", null, source), variety && make("bdi", null, variety),
    title && make(url ? "a" : "span", { href: url }, /\p{L}/u.test(title) || url ? make("cite", null, make("bdi", null, title)) : filled(WORDS.page, make("bdi", null, title))),
    !standard && WORDS.untranslated,
  ].filter(Boolean), WORDS.comma);

  const quotation = (example) => make("figure", { class: "example" },
    make("blockquote", null, SIDES.map((side) => sentence("p", side, example[side], example.marks))),
    make("figcaption", null, `${WORDS.source}: `, origin(example)));

  const quote = async (entries) => [...(await examplesOf(entries)).values()].map(quotation);

  // Those that no sense shows are read only if someone asks, since each may lie in another file.
  function moreExamples(senses) {
    const seen = new Set([-1, ...senses.flatMap((sense) => sense.quoting.map((entry) => entry.example))]);
    const rest = senses.flatMap((sense) => sense.forms.flat()).filter((entry) => !seen.has(entry.example) && seen.add(entry.example));
    const more = make("details", { class: "more" }, make("summary", null, `${WORDS.more_examples} (${number(rest.length)})`), make("div"));
    more.addEventListener("toggle", async () => more.lastChild.replaceChildren(...(await quote(rest).catch(() => [WORDS.failed]))));
    return rest.length > 0 && more;
  }

  const namedSenses = (article) => article.senses.map((cells) => Object.fromEntries(FACTS.senseFields.map((name, n) => [name, cells[n]])));

  // For each article, its senses with their entries.
  async function sensesOf(articles) {
    const all = articles.map(namedSenses), entries = await Store.rows("entries", all.flat().flatMap((sense) => sense.forms.flat()));
    const byId = new Map(entries.map((entry) => [entry.id, entry])), named = (ids) => ids.map((id) => byId.get(id));
    return all.map((senses) => senses.map((sense) => ({ ...sense, forms: sense.forms.map(named), quoting: named(sense.quoting) })));
  }

  const spelling = (entry, isMatched) => make("li", { class: [isMatched && "matched", isInferred(entry) && "inferred"].filter(Boolean).join(" ") },
    written("span", "dialect", entry.dialect), signs(entry), entry.count > 0 && make("small", null, number(entry.count)),
    evidenceOf(entry) === "listed" && make("small", null, WORDS.listed), entry.isSame > 0 && make("small", null, WORDS.the_same));

  const forms = (sense, matched) => make("dl", { class: "forms" }, sense.forms.map((entries) => make("div", null,
    make("dt", null, written("span", "standard", entries[0].standard), entries[0].label && [" ", make("i", null, term(entries[0].label))]),
    make("dd", null, make("ul", null, entries.map((entry) => spelling(entry, matched.has(entry.id))))))));

  const lacking = (of) => of.lacksCitationForm > 0 && make("p", { class: "lacking" }, WORDS.lacks_citation_form);

  async function whole(side, article, link, level, matched = new Set()) {
    const [senses] = await sensesOf([article]), entries = senses.flatMap((sense) => sense.forms.flat()), other = otherSide(side);
    const highlighted = entries.every((entry) => matched.has(entry.id)) || side === "standard" ? new Set() : matched;
    const sense = async (one) => make("li", null,
      make("p", { class: "meaning" }, make("a", { href: link(other, one) }, headword("span", other, one)), " ",
        ownGrammar(one, article) && [make("i", null, grammar(one)), " "], make("small", null, WORDS.kinds[FACTS.kinds[one.forms[0][0].kind]])),
      lacking(one), one.definition && make("p", { class: "definition", dir: "auto" }, one.definition),
      one.note && make("p", { class: "remark" }, `${WORDS.note}: `, make("bdi", null, one.note)),
      forms(one, highlighted), await quote(one.quoting));
    const evidence = new Set(entries.filter((entry) => entry.isInLexicon).map(evidenceOf)), isOnlyListed = evidence.size === 1 && evidence.has("listed");
    const [places, ...shown] = await Promise.all([Places.view(entries, side), ...senses.map(sense)]);
    return make("article", { class: "article", "data-side": side },
      make("header", null,
        make(`h${level}`, { tabindex: "-1" }, make("a", { href: link(side, article) }, headword("span", side, article))),
        grammar(article) && make("p", { class: "grammar" }, grammar(article)), lacking(article),
        make("p", { class: "standing" }, make("span", null, FACTS.sides[side].name),
          [...evidence].sort().map((name) => WORDS.evidence[name] && make("span", null, name === "inferred" && "°\u00a0", WORDS.evidence[name])),
          (article.checked > 0 || !isOnlyListed) && make("span", { class: `status-${article.checked}` }, [WORDS.unchecked, WORDS.partly_checked, WORDS.checked][article.checked]))),
      make("ol", { class: "senses" }, shown), moreExamples(senses),
      places && make("section", null, make(`h${level + 1}`, null, WORDS.where), places));
  }

  // A dialect word that is attested only in an inflected form must not pass for the lemma's.
  function meaning(side, { headword: word, form, isInferred: hasRing }) {
    const [first, second] = side === "dialect" && form ? [form, word] : [word, form];
    return [first, hasRing > 0 && ring(), second && make("span", { class: "aside" }, " (", written("span", "standard", second), ")")];
  }

  // `entry` is the one that led here. If its form is not the headword, that comes first and points to the article.
  function line(side, article, link, entry) {
    const other = otherSide(side), form = entry?.[side];
    return make("li", null, make("a", { href: link(side, article) },
      form && form !== article.headword && make("span", { class: "form" }, written("span", side, form), isInferred(entry) && ring(), WORDS.dir === "rtl" ? " ← " : " → "),
      headword("b", side, article), article.checked === 2 && tick(), " ", grammar(article) && [make("i", { class: "aside" }, grammar(article)), " "],
      make("span", { class: "gloss" }, written("span", other, joined(namedSenses(article).map((sense) => meaning(side, sense)), commaOf(other)))),
      entry && [" ", make("small", null, FACTS.sides[side].name)]));
  }

  return { whole, line, headword, grammar, ownGrammar, term, ring, signs, evidenceOf, isInferred, sentence, origin, examplesOf, sensesOf };
})();
