"use strict";
(() => {
  const PAGE = 100; // Only this many rows are ever drawn at once, however long the lexicon is.
  const [DIALECT, STANDARD, LEMMA, SCORE, COUNT, QUARTILE, FLAGS, VARIETIES, EXAMPLE, KIND, HOMOGRAPH] = Array(11).keys();
  const byId = (id) => document.getElementById(id);
  const { entries, examples, pages, kinds } = JSON.parse(byId("data").textContent);
  // Accents, vowel points, nukta and tatweel. The vowel signs of Indic scripts tell words apart.
  const ACCENTS = /(?=\p{Mn})(?![\u3099\u309a])[\p{sc=Inherited}\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}]|[\u093c\u09bc\u0a3c\u0640]/gu;
  const fold = (text) => text.toLowerCase().normalize("NFD").replace(ACCENTS, "").replace(/[’‘ʼ´`]/g, "'");
  const lemmaOf = (entry) => entry[LEMMA] || entry[STANDARD];
  let keys = null, matches = [], drawn = 0;

  function add(parent, tag, text = "", className = "") {
    const element = parent.appendChild(document.createElement(tag));
    element.textContent = text;
    if (className) element.className = className;
    return element;
  }

  // By hand, since compiling a Unicode pattern for each row would be most of a search's time.
  function highlight(element, sentence, phrase) {
    const text = sentence.normalize("NFC").replace(/[\u00ad\u200b]/g, "");
    const plain = (words) => words.replace(/İ/g, "i").toLowerCase().replace(/[’‘ʼ´`]/g, "'");
    const within = plain(text), wanted = plain(phrase), isLetter = (at) => /[\p{L}\p{M}]/u.test(within[at] || "");
    let start = within.indexOf(wanted);
    for (let at = wanted ? start : -1; at >= 0; at = within.indexOf(wanted, at + 1))
      if (!isLetter(at - 1) && !isLetter(at + wanted.length)) { start = at; break; }
    element.dir = "auto";
    element.append(start < 0 ? text : text.slice(0, start));
    if (start < 0) return;
    add(element, "mark", text.slice(start, start + wanted.length));
    element.append(text.slice(start + wanted.length));
  }

  function drawRow(entry, previous) {
    const continues = previous && lemmaOf(previous) === lemmaOf(entry) && previous[HOMOGRAPH] === entry[HOMOGRAPH];
    const row = add(byId("entries"), "tr", "", continues ? "continued" : "");
    const head = add(row, "td");
    add(head, "b", lemmaOf(entry));
    if (entry[HOMOGRAPH]) add(head, "sup", entry[HOMOGRAPH]);
    if (entry[FLAGS] & 1) add(head, "span", " name", "quiet");
    add(row, "td", entry[STANDARD]);
    const dialect = add(row, "td");
    add(dialect, "b", entry[DIALECT]);
    if (entry[VARIETIES]) add(dialect, "div", entry[VARIETIES], "quiet");
    add(row, "td", kinds[entry[KIND]]);
    add(row, "td", entry[SCORE].toFixed(2), "n");
    add(row, "td", entry[COUNT], "n");
    const cell = add(row, "td"), example = examples[entry[EXAMPLE]];
    if (!example) return;
    highlight(add(cell, "div"), example[0], entry[DIALECT]);
    const second = add(cell, "div", "", "quiet"), [title, url] = pages[example[2]];
    highlight(second, example[1], entry[STANDARD]);
    if (title) second.append(" · ");
    const page = add(second, url ? "a" : "i", title);
    if (url) page.href = url;
  }

  function drawMore() {
    const end = Math.min(drawn + PAGE, matches.length);
    for (; drawn < end; drawn++) drawRow(matches[drawn], matches[drawn - 1]);
    byId("more").hidden = drawn === matches.length;
  }

  function search() {
    const query = fold(byId("search").value.trim()), kind = byId("kind").value;
    const trait = +byId("trait").value, quartile = +byId("quartile").value;
    if (query) keys ??= fold(entries.map((e) => `\t${e[DIALECT]}\t${e[STANDARD]}\t${e[LEMMA]}\t`).join("\n")).split("\n");
    const whole = `\t${query}\t`, start = `\t${query}`, ranks = [[], [], []];
    entries.forEach((entry, n) => {
      if (kind && kinds[entry[KIND]] !== kind) return;
      if ((trait && !(entry[FLAGS] & trait)) || (quartile && entry[QUARTILE] !== quartile)) return;
      if (!query) ranks[0].push(entry);
      else if (keys[n].includes(query)) ranks[keys[n].includes(whole) ? 0 : keys[n].includes(start) ? 1 : 2].push(entry);
    });
    matches = ranks[0].concat(ranks[1], ranks[2]);
    drawn = 0;
    byId("entries").replaceChildren();
    byId("found").textContent = `${matches.length.toLocaleString("en")} of ${entries.length.toLocaleString("en")} entries`;
    drawMore();
  }

  for (const id of ["search", "kind", "trait", "quartile"]) byId(id).addEventListener("input", search);
  byId("more").addEventListener("click", drawMore);
  search();
})();
