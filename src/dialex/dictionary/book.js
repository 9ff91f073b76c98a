// The dictionary as it is printed: a paragraph for each article, under its letter.
const Book = (() => {
  const REGIONS = new Set(FACTS.places.map((place) => place[1])).size;

  function paragraph(side, article, senses, examples) {
    const other = otherSide(side), comma = commaOf(side);
    const sense = ({ word, homograph, groups, details }, n) => {
      const [own, dialect] = side === "dialect" ? [word, article.headword] : [article.headword, word];
      const isHead = (entry) => entry.dialect === dialect && entry.standard === own;
      const forms = groups.map((group) => group.filter((entry) => !isHead(entry))).filter((group) => group.length).map((group) => [
        joined(group.map((entry) => [written("span", "dialect", entry.dialect), Articles.signs(entry)]), comma),
        group[0].standard !== own && [" = ", written("span", "standard", group[0].standard)]]);
      const regions = [...new Set(groups.flat().flatMap((entry) => entry.places.map(([place]) => FACTS.places[place][1])))].sort();
      const example = examples.get(groups[0][0]);
      return [" ", senses.length > 1 && make("b", null, `${n + 1}\u00a0`), Articles.headword("span", other, word, homograph),
        groups.flat().filter(isHead).map(Articles.signs), groups.flat().some((entry) => Articles.evidenceOf(entry) === "listed") && make("small", null, " ", WORDS.listed),
        details && [" ", make("bdi", { class: "details" }, details)],
        forms.length > 0 && make("small", null, " (", joined(forms, "; "), ")"),
        regions.length > 0 && make("small", { class: "regions" }, " [",
          regions.length === REGIONS && REGIONS > 2 ? WORDS.everywhere : joined(regions.map((name) => make("bdi", null, name)), comma), "]"),
        example && [" ◊\u00a0", Articles.sentence("i", "dialect", example.dialect, example.marks), example.standard && " – ",
          Articles.sentence("span", "standard", example.standard, example.marks), make("small", null, " (", Articles.origin(example), ")")]];
    };
    return make("p", null, Articles.headword("strong", side, article.headword, article.homograph), senses.map(sense),
      article.unchanged.length > 0 && make("small", null, ` · ${WORDS.unchanged}: `, joined(article.unchanged.map(([form]) => written("span", side, form)), comma)));
  }

  async function letter(side, [name, start, end], hasExamples) {
    const articles = await Store.range(side, start, end), senses = await Articles.sensesOf(articles);
    const examples = await Articles.examplesOf(hasExamples ? senses.flat().map((sense) => sense.groups[0][0]) : []);
    return [make("h2", null, name), articles.map((article, n) => paragraph(side, article, senses[n], examples))];
  }

  const of = async (side, letters, hasExamples) =>
    make("div", { class: "book", dir: FACTS.sides[side].dir }, await Promise.all(letters.map((one) => letter(side, one, hasExamples))));

  return { of };
})();
