// A word's normal forms, as text/normal.py has them. spelling.py supplies the characters.
const Spelling = (() => {
  const rules = FACTS.spelling;
  const escaped = (text) => [...text].map((sign) => `\\u{${sign.codePointAt(0).toString(16)}}`).join("");
  const oneOf = (signs) => new RegExp(`[${escaped(signs)}]`, "gu");
  const [UNWRITTEN, APOSTROPHES, ACCENTS] = [rules.unwritten, rules.apostrophes, rules.accents].map(oneOf);
  const folded = new Map(Object.entries(rules.folded));
  const single = (text) => text.replace(/(.)\1+/gu, "$1");

  const form = (text) =>
    text.split(/[\s\0\x1c-\x1f\x85]+/).filter(Boolean).join(" ")
      .replace(UNWRITTEN, "").normalize("NFC").replace(UNWRITTEN, "")
      .replace(APOSTROPHES, "'");
  const key = (text) => form(text).replaceAll("İ", "i").toLowerCase();

  const fold = (key) => [...key].map((letter) => folded.get(letter) ?? letter).join("").normalize("NFKD").replace(ACCENTS, "");
  const outline = (key) => single(fold(key)), isPlain = (key) => fold(key) === key.replaceAll("'", "");

  function respelling(table) {
    const spellings = new RegExp(Object.keys(table).sort((a, b) => b.length - a.length).map(escaped).join("|") || "(?!)", "gu");
    return (outline) => single(outline.replace(spellings, (spelling) => table[spelling]));
  }

  const pattern = (key) =>
    new RegExp(`^${[...key.replace(/\*+/g, "*")].map((sign) => (sign === "*" ? ".*" : sign === "?" ? "." : escaped(sign))).join("")}$`, "u");

  return { form, key, outline, isPlain, asMeant: respelling(rules.habits), asRead: respelling(rules.sameSounds), pattern };
})();
