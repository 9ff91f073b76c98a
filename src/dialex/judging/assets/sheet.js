"use strict";
(() => {
  const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}\p{sc=Adlam}]/u;
  const byId = (id) => document.getElementById(id);
  const sheet = JSON.parse(byId("data").textContent), total = sheet.lines.length, words = sheet.words;
  const copies = new Copies(sheet, () => { byId("no-storage").hidden = false; });
  const buttons = (group) => [...byId(group).querySelectorAll("button")];
  const on = (id, type, listener) => byId(id).addEventListener(type, listener);
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const position = () => copies.current.position;
  const asksDifference = () => buttons("labels").some((b) => b.value === copies.answer[sheet.labelColumn] && "asks" in b.dataset);
  const isolated = (name) => `\u2068${name}\u2069`;
  const owner = () => copies.current.judge.trim();
  const fill = (text, values) => text.replace(/\{(\w+)\}/g, (_, key) => isolated(values[key]));
  // A button that kept the focus would answer the next item on Enter.
  const releaseFocus = () => byId("question").open || byId("work").focus({ preventScroll: true });
  const taps = new Taps(releaseFocus);
  let answeredOn = null; // The copy that has got an answer since the page was opened.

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
    if (byId("comment").value !== (given.comment || "")) byId("comment").value = given.comment || "";
    byId("comment").style.height = "";
    byId("comment").style.height = `${byId("comment").scrollHeight + 2}px`;
  }

  function showAnswers(line) {
    byId("differences").hidden = !asksDifference();
    byId("answers").hidden = !line;
    byId("clear").disabled = !copies.answer[sheet.labelColumn];
    for (const [group, field] of [["labels", sheet.labelColumn], ["differences", "difference"]])
      for (const button of buttons(group)) button.setAttribute("aria-pressed", button.value === copies.answer[field]);
  }

  function showPeople() {
    const { judge, named } = copies.current;
    byId("owner").textContent = owner() ? `${words.owner} ${isolated(owner())}` : words.no_name;
    if (document.activeElement !== byId("judge")) byId("judge").value = judge;
    byId("judge").hidden = Boolean(sheet.judge) && judge === sheet.judge && !named;
    byId("afresh").hidden = !Copies.isUsed(copies.current) && !byId("judge").hidden;
    for (const button of buttons("people").slice(1)) button.remove();
    const isListed = (copy) => Copies.isUsed(copy) || (sheet.judge && copy.judge === sheet.judge);
    byId("people").append(...copies.others.filter(isListed).map((copy) => {
      const text = `${words.switch} ${isolated(copy.judge.trim() || "?")} (${copies.judged(copy)} ${words.judged})`;
      return make("button", { textContent: text, onclick: () => ask(words.ask_switch, [[text, () => copies.switchTo(copy.id)]]) });
    }));
  }

  let shownPlace = "";
  function show() {
    const { id, history, undone, furthest } = copies.current, line = sheet.lines[position()], ahead = copies.skippedAhead.length;
    byId("progress").value = copies.judged();
    byId("count").textContent = `${Math.min(position() + 1, total)} / ${total} · ${copies.judged()} ${words.judged}`;
    byId("item").hidden = byId("next").disabled = !line;
    byId("finished").hidden = Boolean(line);
    byId("some-skipped").hidden = !copies.skipped.length;
    byId("back").disabled = !position();
    byId("undo").disabled = !history.length;
    byId("redo").disabled = !undone.length;
    byId("skipped").classList.toggle("idle", !ahead && position() >= furthest);
    byId("skipped").textContent = ahead ? `${words.skipped} (${ahead})` : words.resume;
    byId("saved").hidden = true;
    showPeople();
    showAnswers(line);
    if (line) showItem(line);
    // Whatever brings up another item shows it from its top.
    if (shownPlace !== `${id} ${position()}`) byId("reading").scrollTo(0, 0);
    shownPlace = `${id} ${position()}`;
  }

  function turn(action) {
    const result = copies.change(action);
    show();
    return result;
  }
  const act = (fields, to) => turn(() => copies.act(fields, to));

  // Each reply is a text and what it does. One more cancels, and is put under the finger that raised the question.
  function ask(question, replies) {
    const offered = [...replies, [words.cancel, () => {}]].map(([textContent, action]) => make("button", {
      textContent, onclick: () => { byId("question").close(); releaseFocus(); turn(action); },
    }));
    byId("asked").textContent = question;
    byId("replies").replaceChildren(...offered);
    byId("question").showModal();
    byId("question").focus();
    const hit = offered.findIndex((button) => taps.wasOn(button));
    if (hit >= 0) byId("replies").replaceChildren(...offered.slice(0, hit), offered.at(-1), ...offered.slice(hit, -1));
  }

  // A typed name gets the answers that are there only if they are that person's.
  function takeName(isSaving) {
    const copy = copies.current, name = byId("judge").value.trim(), values = { name, owner: owner(), count: copies.judged() };
    const claim = () => copies.name(name), start = () => copies.startAs(name);
    if (!name || name === owner()) byId("judge").value = copy.judge;
    else if (!Copies.isUsed(copy)) turn(start);
    else if (Copies.isBy(copy, name) || (isSaving && !owner() && answeredOn === copy.id)) turn(claim);
    else {
      const [question, mine] = owner() ? [words.ask_named, words.mend_name] : [words.ask_nameless, words.mine];
      byId("judge").value = copy.judge;
      ask(fill(question, values), [[fill(words.not_mine, values), start], [fill(mine, values), claim]]);
    }
  }

  function save() {
    const cell = (text = "") => `"${(/^'*[=+\-@]/.test(text) ? "'" + text : text).replace(/"/g, '""')}"`;
    const columns = Object.keys(sheet.columns), rows = turn(() => copies.handOver()), { judge, id } = copies.current;
    const text = [sheet.columns, ...rows].map((row) => columns.map((c) => cell(row[c])).join(",") + "\r\n").join("");
    make("a", {
      href: URL.createObjectURL(new Blob(["\ufeff", text], { type: "text/csv" })),
      download: `${sheet.name}-${judge.trim().replace(/[^\p{L}\p{M}\p{N}]+/gu, "-") || `unnamed-${id.slice(-6)}`}.csv`,
    }).click();
    byId("copy").value = text;
    byId("saved").hidden = false;
    byId("saved").scrollIntoView({ block: "nearest" });
  }

  for (const button of buttons("labels")) button.addEventListener("click", () => {
    const asks = "asks" in button.dataset, isNew = button.value !== copies.answer[sheet.labelColumn];
    act({ [sheet.labelColumn]: button.value, ...(isNew ? { difference: "" } : {}) }, position() + !asks);
    answeredOn = copies.current.id;
    if (asks) byId("differences").focus();
    else releaseFocus();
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
  on("skipped", "click", () => act({}, copies.skippedAhead[0] ?? copies.current.furthest));
  on("undo", "click", () => turn(() => copies.undo()));
  on("redo", "click", () => turn(() => copies.redo()));
  // The field keeps the focus while the whole window is left, and the name may then be half typed.
  on("judge", "blur", (event) => document.activeElement === event.target || takeName(event.relatedTarget === byId("save")));
  on("afresh", "click", () => ask(words.ask_afresh, [[words.afresh, () => copies.startAs("")]]));
  on("save", "click", save);
  on("close", "click", () => { byId("guidelines").open = false; });
  on("guidelines", "toggle", () => byId("guidelines").open || releaseFocus());
  window.addEventListener("storage", (event) => { if (event.key === copies.shelf.key) { copies.catchUp(); show(); } });

  // Where a key types no Latin letter or digit, as on Arabic or French keyboards, its place counts.
  function keyOf(event) {
    const place = /^(?:Digit|Key)(.)$/.exec(event.code);
    return (place && !/^[a-z0-9]$/i.test(event.key) ? place[1] : event.key).toLowerCase();
  }

  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || byId("question").open) return;
    if (byId("guidelines").open) return event.key === "Escape" && byId("close").click();
    if (event.target.matches("input:not([type=checkbox]), textarea")) {
      if (event.key !== "Enter") return;
      event.preventDefault();
      return event.target.blur();
    }
    if (event.repeat || (event.key === "Enter" && event.target.matches("button, summary"))) return;
    const open = byId("item").hidden ? [] : [...buttons("labels"), ...(asksDifference() ? buttons("differences") : [])];
    const others = { Enter: "next", ArrowRight: "next", ArrowLeft: "back", Backspace: "undo" };
    const button = open.find((b) => b.dataset.key === keyOf(event)) || byId(others[event.key]);
    if (!button) return;
    event.preventDefault();
    releaseFocus();
    button.click();
  });

  window.addEventListener("resize", () => sheet.lines[position()] && showItem(sheet.lines[position()]));
  show();
})();
