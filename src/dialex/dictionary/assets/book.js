// The dictionary as it is printed: a paragraph for each article, under its letter.
const Book = (() => {
  const REGIONS = new Set(FACTS.places.map((place) => place[1])).size;

  function paragraph(side, article, senses, examples) {
    const other = otherSide(side), comma = commaOf(side);
    const label = (text) => text && [" ", make("i", { class: "label" }, text)];
    const heading = (tag, own, of, grammar) => [Articles.headword(tag, own, of), label([grammar, of.lacksCitationForm > 0 && WORDS.only_inflected].filter(Boolean).join(WORDS.comma))];
    const sense = (one, n) => {
      const [own, dialect] = side === "dialect" ? [one.headword, article.headword] : [article.headword, one.headword], entries = one.forms.flat();
      const isHead = (entry) => entry.dialect === dialect && entry.standard === own && !entry.label;
      const forms = one.forms.map((form) => form.filter((entry) => !isHead(entry))).filter((form) => form.length).map((form) => [
        form[0].label && [make("i", { class: "label" }, Articles.term(form[0].label)), " "],
        joined(form.map((entry) => [written("span", "dialect", entry.dialect), Articles.signs(entry)]), comma),
        form[0].standard !== own && !form.every((entry) => entry.isSame) && [" = ", written("span", "standard", form[0].standard)]]);
      const regions = Places.alphabetical(new Set(entries.flatMap((entry) => entry.places.map(([place]) => FACTS.places[place][1]))));
      const quoted = (example) => [" ◊\u00a0", Articles.sentence("i", "dialect", example.dialect, example.marks, true), example.standard && " – ",
        Articles.sentence("span", "standard", example.standard, example.marks, true), make("small", null, " (", Articles.origin(example), ")")];
      return [" ", senses.length > 1 && make("b", null, `${number(n + 1)}.\u00a0`), heading("span", other, one, Articles.ownGrammar(one, article)),
        entries.filter(isHead).map(Articles.signs), entries.some((entry) => Articles.evidenceOf(entry) === "listed") && make("small", null, " ", WORDS.listed),
        one.definition && [": ", make("bdi", null, one.definition)], one.note && make("small", null, ` (${WORDS.note}: `, make("bdi", null, one.note), ")"),
        forms.length > 0 && make("small", null, " (", joined(forms, FACTS.sides[side].dir === "rtl" ? "؛ " : "; "), ")"),
        regions.length > 0 && make("small", { class: "regions" }, " [",
          regions.length === REGIONS && REGIONS > 2 ? WORDS.everywhere : joined(regions.map((name) => make("bdi", null, name)), comma), "]"),
        one.quoting.filter((entry) => examples.has(entry)).map((entry) => quoted(examples.get(entry)))];
    };
    return make("p", null, heading("strong", side, article, Articles.grammar(article)), senses.map(sense));
  }

  async function letter(side, [name, start, end], hasExamples) {
    const articles = await Store.range(side, start, end), senses = await Articles.sensesOf(articles);
    const examples = await Articles.examplesOf(hasExamples ? senses.flat().flatMap((sense) => sense.quoting) : []);
    return [make("h2", null, name), articles.map((article, n) => paragraph(side, article, senses[n], examples))];
  }

  const of = async (side, letters, hasExamples) =>
    make("div", { class: "book", dir: FACTS.sides[side].dir }, await Promise.all(letters.map((one) => letter(side, one, hasExamples))));

  return { of };
})();
