"use strict";
(() => {
  const DOUBLE_TAP = { milliseconds: 500, pixels: 40 };
  const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}\p{sc=Adlam}]/u;
  const byId = (id) => document.getElementById(id);
  const sheet = JSON.parse(byId("data").textContent), total = sheet.lines.length, words = sheet.words;
  const copies = new Copies(sheet, () => { byId("no-storage").hidden = false; });
  const buttons = (group) => [...byId(group).querySelectorAll("button")];
  const on = (id, type, listener) => byId(id).addEventListener(type, listener);
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const position = () => copies.current.position;
  const asksDifference = () => buttons("labels").some((b) => b.value === copies.answer[sheet.labelColumn] && "asks" in b.dataset);
  const otherSkipped = () => copies.skipped.filter((n) => n !== position());
  const isolated = (name) => `\u2068${name}\u2069`;

  // By most letters: dir="auto" goes by the first, which may belong to a foreign name.
  function directed(text) {
    const letters = text.match(/\p{L}/gu) || [];
    return { textContent: text, dir: letters.filter((l) => RIGHT_TO_LEFT.test(l)).length * 2 > letters.length ? "rtl" : "ltr" };
  }

  function showItem(line) {
    const labels = buttons("labels").map((button) => button.value).join("|"), given = copies.answer;
    for (const side of ["dialect", "standard"]) Object.assign(byId(side), directed(line[side]));
    for (const [field, separator] of [["context", "\n"], ["earlier", new RegExp(` / (?=(?:${labels})(?: |$))`)]]) {
      byId(field).replaceChildren(...line[field].split(separator).map((text) => make("li", directed(text))));
      byId(field).parentElement.hidden = !line[field];
    }
    for (const box of sheet.boxes) byId(box).checked = Boolean(given[box]);
    byId("comment").value = given.comment || "";
    byId("differences").hidden = !asksDifference();
    for (const [group, field] of [["labels", sheet.labelColumn], ["differences", "difference"]])
      for (const button of buttons(group)) button.setAttribute("aria-pressed", button.value === given[field]);
  }

  function showPeople() {
    const { judge, named, savedAs } = copies.current;
    byId("owner").textContent = judge.trim() ? `${words.owner} ${isolated(judge.trim())}` : words.no_name;
    byId("judge").value = judge;
    byId("judge").hidden = Boolean(sheet.judge) && judge === sheet.judge && !named;
    byId("renamed").hidden = !copies.isRenamed;
    byId("renamed").textContent = `${words.renamed} ${isolated(savedAs)}`;
    byId("afresh").hidden = !copies.isUsed && !byId("judge").hidden;
    for (const button of buttons("people").slice(1)) button.remove();
    byId("people").append(...copies.others.map((copy) => make("button", {
      textContent: `${words.switch} ${isolated(copy.judge.trim() || "?")} (${copies.judged(copy)} ${words.judged})`,
      onclick: () => turn(() => copies.switchTo(copy)),
    })));
  }

  function show() {
    const { history, undone, furthest } = copies.current, line = sheet.lines[position()], skipped = otherSkipped().length;
    byId("progress").value = copies.judged();
    byId("count").textContent = `${Math.min(position() + 1, total)} / ${total} · ${copies.judged()} ${words.judged}`;
    byId("item").hidden = byId("next").disabled = !line;
    byId("finished").hidden = Boolean(line);
    byId("some-skipped").hidden = !skipped;
    byId("back").disabled = !position();
    byId("undo").disabled = !history.length;
    byId("redo").hidden = !undone.length;
    byId("clear").hidden = !copies.answer[sheet.labelColumn];
    byId("skipped").hidden = !skipped && position() === furthest;
    byId("skipped").textContent = skipped ? `${words.skipped} (${skipped})` : words.resume;
    byId("saved").hidden = true;
    showPeople();
    if (line) showItem(line);
  }

  // Whatever brings up another item shows it from its top.
  function turn(action) {
    const place = () => `${copies.current.id} ${position()}`, before = place();
    action();
    show();
    if (place() !== before) scrollTo(0, 0);
  }
  const act = (fields, to) => turn(() => copies.act(fields, to));
  // A button that kept the focus would answer the next item on Enter.
  const releaseFocus = () => byId("work").focus({ preventScroll: true });

  function save() {
    const cell = (text = "") => `"${(/^'*[=+\-@]/.test(text) ? "'" + text : text).replace(/"/g, '""')}"`;
    const columns = Object.keys(sheet.columns), { judge, id } = copies.current;
    const text = [sheet.columns, ...copies.handOver()].map((row) => columns.map((c) => cell(row[c])).join(",") + "\r\n").join("");
    make("a", {
      href: URL.createObjectURL(new Blob(["\ufeff", text], { type: "text/csv" })),
      download: `${sheet.name}-${judge.trim().replace(/[^\p{L}\p{M}\p{N}]+/gu, "-") || `unnamed-${id.slice(-6)}`}.csv`,
    }).click();
    show();
    byId("copy").value = text;
    byId("saved").hidden = false;
    byId("saved").scrollIntoView({ block: "nearest" });
  }

  for (const button of buttons("labels")) button.addEventListener("click", () => {
    const asks = "asks" in button.dataset;
    act({ [sheet.labelColumn]: button.value, ...(asks ? {} : { difference: "" }) }, position() + !asks);
    if (!asks) return releaseFocus();
    byId("differences").focus({ preventScroll: true });
    byId("differences").scrollIntoView({ block: "nearest" });
  });
  for (const button of buttons("differences")) button.addEventListener("click", () => {
    act({ difference: button.value }, position() + 1);
    releaseFocus();
  });
  for (const box of sheet.boxes) on(box, "change", () => act({ [box]: byId(box).checked ? "x" : "" }));
  on("comment", "input", () => act({ comment: byId("comment").value }));
  on("clear", "click", () => act({ [sheet.labelColumn]: "", difference: "" }));
  on("back", "click", () => act({}, position() - 1));
  on("next", "click", () => act({}, position() + 1));
  on("skipped", "click", () => act({}, otherSkipped().find((n) => n > position()) ?? otherSkipped()[0] ?? copies.current.furthest));
  on("undo", "click", () => turn(() => copies.undo()));
  on("redo", "click", () => turn(() => copies.redo()));
  on("judge", "input", () => turn(() => copies.name(byId("judge").value)));
  on("afresh", "click", () => turn(() => copies.startAfresh()));
  on("save", "click", save);
  on("close", "click", () => { byId("guidelines").open = false; scrollTo(0, 0); });
  on("guidelines", "toggle", () => byId("guidelines").open || releaseFocus());
  // Two open tabs must not overwrite each other's answers.
  window.addEventListener("storage", (event) => { if (event.key === copies.key) turn(() => copies.restore()); });

  // The second half of a double tap would land on whatever the first has put under the finger.
  let lastTap = null;
  for (const type of ["mousedown", "click"]) document.addEventListener(type, (event) => {
    if (!event.detail) return; // From a key.
    const button = event.target.closest("button"), tap = { button, time: Date.now(), x: event.clientX, y: event.clientY };
    const isDouble = lastTap && Math.abs(tap.time - lastTap.time) < DOUBLE_TAP.milliseconds
      && Math.hypot(tap.x - lastTap.x, tap.y - lastTap.y) < DOUBLE_TAP.pixels;
    // Paging is done in quick taps on purpose.
    if (isDouble && !(button === lastTap.button && button.matches("#back, #next"))) {
      event.preventDefault();
      event.stopPropagation();
    } else if (type === "click") {
      lastTap = button && tap;
      if (button) releaseFocus();
    }
  }, true);
  for (const type of ["keydown", "input"]) document.addEventListener(type, (event) => { if (event.target.type !== "checkbox") lastTap = null; });

  // Where a key types no Latin letter or digit, as on Arabic or French keyboards, its place counts.
  function keyOf(event) {
    const place = /^(?:Digit|Key)(.)$/.exec(event.code);
    return (place && !/^[a-z0-9]$/i.test(event.key) ? place[1] : event.key).toLowerCase();
  }

  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    if (byId("guidelines").open) return event.key === "Escape" && byId("close").click();
    if (event.target.matches("input:not([type=checkbox]), textarea")) return event.key === "Enter" && releaseFocus();
    if (event.repeat || (event.key === "Enter" && event.target.matches("button, summary"))) return;
    const open = byId("item").hidden ? [] : [...buttons("labels"), ...(asksDifference() ? buttons("differences") : [])];
    const others = { Enter: "next", ArrowRight: "next", ArrowLeft: "back", Backspace: "undo" };
    const button = open.find((b) => b.dataset.key === keyOf(event)) || byId(others[event.key]);
    if (!button) return;
    event.preventDefault();
    releaseFocus();
    button.click();
  });

  show();
})();
