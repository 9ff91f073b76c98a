// The tables of tables.py. A page of rows is read when it is first needed, from this document or from its own file.
const FACTS = JSON.parse(document.getElementById("facts").textContent);
const SIDES = ["dialect", "standard"];

const Store = (() => {
  const pages = new Map();

  // A script, since a document that was opened from disk may fetch nothing.
  function read(name) {
    const inline = document.getElementById(`page-${name}`);
    if (inline) return Promise.resolve(JSON.parse(inline.textContent));
    return new Promise((resolve, reject) => {
      const script = document.createElement("script");
      script.onload = script.onerror = () => {
        script.remove();
        if (script.rows) return resolve(script.rows);
        pages.delete(name);
        reject(new DOMException(name, "NetworkError"));
      };
      script.src = `${FACTS.folder}/${name}.js`;
      document.head.append(script);
    });
  }

  function page(table, number) {
    const name = `${table}-${number}`, { size, fields } = FACTS.tables[table];
    const named = (cells, position) => {
      const row = { id: number * size + position };
      for (let n = 0; n < fields.length; n++) row[fields[n]] = cells[n];
      return row;
    };
    if (!pages.has(name)) pages.set(name, read(name).then((rows) => rows.map(named)));
    return pages.get(name);
  }

  async function rows(table, ids) {
    const { size } = FACTS.tables[table], loaded = [];
    const numbers = new Set(ids.map((id) => Math.floor(id / size)));
    await Promise.all([...numbers].map(async (number) => (loaded[number] = await page(table, number))));
    return ids.map((id) => loaded[Math.floor(id / size)][id % size]);
  }

  // Of a table that is sorted by `key`.
  async function pageFor(table, key) {
    const firsts = FACTS.firstKeys[table];
    return firsts.length ? page(table, Math.max(firsts.findLastIndex((first) => first <= key), 0)) : [];
  }

  const row = async (table, key) => (await pageFor(table, key)).find((one) => one.key === key);

  const range = (table, start = 0, end = FACTS.tables[table].count) =>
    rows(table, Array.from({ length: end - start }, (_, n) => start + n));

  // A whole table, in so few requests at a time that an article's own don't have to queue behind them.
  async function patiently(table) {
    const { size, count } = FACTS.tables[table], LANES = 4;
    await Promise.all(Array.from({ length: LANES }, async (_, lane) => {
      for (let number = lane; number * size < count; number += LANES) await page(table, number);
    }));
    return range(table);
  }

  return { page, pageFor, row, rows, range, patiently };
})();
