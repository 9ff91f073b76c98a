// Users' text only ever becomes text nodes.
const WORDS = FACTS.wording;
const byId = (id) => document.getElementById(id);
const otherSide = (side) => SIDES[1 - SIDES.indexOf(side)];
const number = (count) => count.toLocaleString(WORDS.code);

function make(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes ?? {})) if (value || value === 0) element.setAttribute(name, value);
  for (const child of children.flat(Infinity)) if (child) element.append(child);
  return element;
}

// Text in the dialect or the standard, with its language and direction.
const written = (tag, side, ...children) => make(tag, { lang: FACTS.sides[side].tag, dir: FACTS.sides[side].dir }, children);

const commaOf = (side) => (FACTS.sides[side].dir === "rtl" ? "، " : ", ");

const joined = (items, separator) => items.flatMap((item, n) => (n ? [separator, item] : [item]));

const filled = (text, value) => joined(text.split(/\{\w+\}/), value);
