// Where an article's spellings are used: as a list, and on a map if the dictionary has one.
const Places = (() => {
  const COLOURS = 6, MOST_REGIONS = 30;
  const add = (counts, key, count) => counts.set(key, (counts.get(key) ?? 0) + count);
  const commonestFirst = (counts) => [...counts].sort((a, b) => b[1] - a[1]).map(([key]) => key);
  const alphabetical = (names) => [...names].sort((a, b) => FACTS.placesInOrder.indexOf(a) - FACTS.placesInOrder.indexOf(b));

  // For each variety (level 0) or region (level 1), the counts of its spellings.
  function tally(uses, level) {
    const found = new Map();
    for (const { dialect, places } of uses)
      for (const [place, count] of places) {
        const name = FACTS.places[place][level];
        if (!found.has(name)) found.set(name, new Map());
        add(found.get(name), dialect, count);
      }
    return found;
  }

  const list = (found) => make("dl", { class: "places" }, alphabetical(found.keys()).map((name) => make("div", null,
    make("dt", null, make("bdi", null, name)),
    make("dd", null, joined(commonestFirst(found.get(name)).map((spelling) =>
      make("span", null, written("span", "dialect", spelling), " ", make("small", null, number(found.get(name).get(spelling))))), " ")))));

  function svg(tag, attributes, ...children) {
    const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.append(...children);
    return element;
  }

  // Only one standard form is compared, or else a plural would pass for another region's word.
  async function map(uses, side) {
    const { level, width, height } = FACTS.map, shapes = await Store.range("shapes"), forms = new Map(), totals = new Map();
    for (const use of uses) for (const [, count] of use.places) add(forms, use.standard, count);
    const [form] = commonestFirst(forms), own = uses.filter((use) => use.standard === form);
    const attested = tally(uses, level), counts = tally(own, level), leading = new Map(), leads = new Map();
    if (!shapes.some((shape) => attested.has(shape.region))) return null;
    for (const use of own) add(totals, use.dialect, use.count);
    for (const { region } of shapes) {
      const spellings = [...(counts.get(region) ?? [])].sort((a, b) => b[1] - a[1] || totals.get(b[0]) - totals.get(a[0]));
      if (spellings.length && !leading.has(region)) add(leads, leading.set(region, spellings[0][0]).get(region), 1);
    }
    const named = commonestFirst(leads).slice(0, COLOURS), keys = new Map();
    const paths = shapes.map(({ region, label, path }) => {
      const rank = named.indexOf(leading.get(region)), colour = rank >= 0 ? rank : attested.has(region) ? "other" : "none";
      keys.set(colour, (keys.get(colour) ?? new Set()).add(region));
      return svg("path", { d: path, class: `colour-${colour}`, "data-region": region ?? "" }, svg("title", {}, label));
    });
    const key = (colour, text) => keys.has(colour) && make("li", null, make("i", { class: `colour-${colour}` }), text, " ",
      colour !== "none" && make("small", null, joined(alphabetical(keys.get(colour)).slice(0, MOST_REGIONS).map((name) => make("bdi", null, name)), ", "),
        keys.get(colour).size > MOST_REGIONS && " …"));
    return make("figure", { class: "atlas" },
      svg("svg", { viewBox: `-4 -4 ${width + 8} ${height + 8}`, role: "img", "aria-label": WORDS.where }, ...paths),
      make("figcaption", null, make("p", null, filled(WORDS[`${side}_map`], written("i", "standard", form))),
        make("ul", null, named.map((spelling, n) => key(n, written("b", "dialect", spelling))),
          key("other", WORDS.other_spellings), key("none", WORDS.no_record))));
  }

  // `uses` have a dialect and a standard form, a count and places. Null if none has a place.
  async function view(uses, side) {
    const [varieties, regions] = [0, 1].map((level) => tally(uses, level));
    if (!varieties.size) return null;
    const drawn = FACTS.map && (await map(uses, side)), isGrouped = [...varieties.keys()].some((name) => !regions.has(name));
    const isFolded = drawn || regions.size > MOST_REGIONS;
    return [drawn, !isFolded && list(regions),
      (isFolded || isGrouped) && make("details", null, make("summary", null, `${WORDS.all_places} (${number(varieties.size)})`), list(varieties))];
  }

  return { alphabetical, view };
})();
