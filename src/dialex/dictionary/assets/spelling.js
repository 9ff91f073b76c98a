// A word's normal forms, as text/normal.py and text/letters.py have them. spelling.py supplies the characters.
const Spelling = (() => {
  const rules = FACTS.spelling;
  const escaped = (text) => [...text].map((sign) => `\\u{${sign.codePointAt(0).toString(16)}}`).join("");
  const oneOf = (signs) => new RegExp(`[${escaped(signs)}]`, "gu");
  const [UNWRITTEN, APOSTROPHES, ACCENTS] = [rules.unwritten, rules.apostrophes, rules.accents].map(oneOf);
  const folded = new Map(Object.entries(rules.folded));
  const single = (text) => text.replace(/(.)\1+/gu, "$1");

  const [GLYPHS, STRAY] = [rules.glyphs, rules.stray].map((pattern) => new RegExp(pattern, "gu"));
  const KEY_RULES = rules.keyRules.map(([pattern, replacement]) => [new RegExp(pattern, "gu"), replacement]);

  function twin(letter, old, fresh) {
    const [base, ...accents] = old.includes(letter) ? letter : letter.normalize("NFD");
    return old.includes(base) ? fresh[old.indexOf(base)] + accents.join("") : "";
  }

  const UNMIXERS = Object.entries(rules.twins).map(([script, [latin, other]]) => {
    const mixed = new RegExp(rules.mixed.replaceAll("OTHER", script), "u");
    const ways = [["Latin", latin, other], [script, other, latin]].map(([from, ...twins]) => [new RegExp(`(?![${rules.borrowed}])\\p{Script=${from}}`, "gu"), twins]);
    return (word) => {
      if (!mixed.test(word)) return word;
      const strays = ([stray]) => word.match(stray) ?? [];
      const [way] = ways.filter((way) => strays(way).every((letter) => twin(letter, ...way[1]))).sort((a, b) => strays(a).length - strays(b).length);
      return way ? word.replace(way[0], (letter) => twin(letter, ...way[1])).normalize("NFC") : word;
    };
  });
  const inOneScript = (text) => UNMIXERS.reduce((text, unmixed) => text.replace(/[\p{L}\p{M}]+/gu, unmixed), text);
  const amongCyrillic = (text) => text.replace(STRAY, (word) => [...word].map((letter) => twin(letter, ...rules.twins.Cyrillic)).join(""));

  const form = (text) =>
    inOneScript(text.split(/[\s\0\x1c-\x1f\x85]+/).filter(Boolean).join(" ")
      .replace(GLYPHS, (glyph) => glyph.normalize("NFKC"))
      .replace(UNWRITTEN, "").normalize("NFC").replace(UNWRITTEN, "")
      .replace(APOSTROPHES, "'"));
  const key = (text) => KEY_RULES.reduce((key, rule) => key.replace(...rule), form(text).replaceAll("İ", "i").toLowerCase());

  const fold = (key) => [...key].map((letter) => folded.get(letter) ?? letter).join("").normalize("NFKD").replace(ACCENTS, "");
  const outline = (key) => single(fold(key)), isPlain = (key) => fold(key) === key.replaceAll("'", "");

  function respelling(table) {
    const spellings = new RegExp(Object.keys(table).sort((a, b) => b.length - a.length).map(escaped).join("|") || "(?!)", "gu");
    return (outline) => single(outline.replace(spellings, (spelling) => table[spelling]));
  }

  const pattern = (key) =>
    new RegExp(`^${[...key.replace(/\*+/g, "*")].map((sign) => (sign === "*" ? ".*" : sign === "?" ? "." : escaped(sign))).join("")}$`, "u");

  return { form, amongCyrillic, key, outline, isPlain, asMeant: respelling(rules.habits), asRead: respelling(rules.sameSounds), pattern };
})();
