"use strict";
(() => {
  const byId = (id) => document.getElementById(id);
  const sheet = JSON.parse(byId("data").textContent), total = sheet.lines.length;
  const buttons = (group) => [...byId(group).querySelectorAll("button")];
  const key = `dialex-${sheet.id}`;
  // Each step of `history` holds an item's position and its answer before a change.
  let state = { position: 0, answers: {}, history: [], judge: sheet.judge };

  function withStorage(action) {
    try { action(localStorage); } catch { byId("no-storage").hidden = false; }
  }
  const store = () => withStorage((storage) => storage.setItem(key, JSON.stringify(state)));
  const restore = () => withStorage((storage) => { state = JSON.parse(storage.getItem(key)) || state; });
  const answer = () => state.answers[state.position] || {};
  const asksDifference = () => buttons("labels").some((b) => b.value === answer()[sheet.labelColumn] && "asks" in b.dataset);

  function show() {
    const line = sheet.lines[state.position], given = answer();
    const judged = Object.values(state.answers).filter((a) => a[sheet.labelColumn]).length;
    byId("progress").value = judged;
    byId("count").textContent = `${Math.min(state.position + 1, total)} / ${total} · ${judged} ${sheet.judged}`;
    byId("item").hidden = byId("next").disabled = !line;
    byId("finished").hidden = Boolean(line);
    byId("back").disabled = !state.position;
    byId("undo").disabled = !state.history.length;
    byId("judge").value = state.judge;
    if (!line) return;
    for (const field of ["dialect", "standard", "context", "earlier"]) byId(field).textContent = line[field];
    for (const box of sheet.boxes) byId(box).checked = Boolean(given[box]);
    byId("comment").value = given.comment || "";
    byId("differences").hidden = !asksDifference();
    for (const [group, field] of [["labels", sheet.labelColumn], ["differences", "difference"]])
      for (const button of buttons(group)) button.setAttribute("aria-pressed", button.value === given[field]);
  }

  function go(position) {
    state.position = Math.max(0, Math.min(position, total));
    byId("saved").hidden = true;
    store();
    show();
  }

  function change(fields, remember = true) {
    if (remember) state.history = [...state.history.slice(-199), [state.position, answer()]];
    state.answers[state.position] = { ...answer(), ...fields };
    store();
  }

  function undo() {
    if (!state.history.length) return;
    const [position, earlier] = state.history.pop();
    state.answers[position] = earlier;
    go(position);
  }

  function save() {
    const cell = (text = "") => `"${(/^'*[=+\-@]/.test(text) ? "'" + text : text).replace(/"/g, '""')}"`;
    const columns = Object.keys(sheet.columns);
    const rows = sheet.lines.map((line, n) => ({ ...line, ...state.answers[n], judge: state.judge.trim() }));
    const text = [sheet.columns, ...rows].map((row) => columns.map((c) => cell(row[c])).join(",") + "\r\n").join("");
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob(["\ufeff", text], { type: "text/csv" }));
    link.download = `${sheet.name}-${state.judge.trim().replace(/[^\p{L}\p{N}]+/gu, "-") || "answers"}.csv`;
    link.click();
    byId("copy").value = text;
    byId("saved").hidden = false;
  }

  for (const button of buttons("labels")) button.addEventListener("click", () => {
    const asks = "asks" in button.dataset;
    change({ [sheet.labelColumn]: button.value, ...(asks ? {} : { difference: "" }) });
    go(state.position + !asks);
  });
  for (const button of buttons("differences")) button.addEventListener("click", () => {
    change({ difference: button.value }, false); // One undo takes back the grade and its difference.
    go(state.position + 1);
  });
  for (const box of sheet.boxes) byId(box).addEventListener("change", () => { change({ [box]: byId(box).checked ? "x" : "" }); show(); });
  byId("comment").addEventListener("input", () => change({ comment: byId("comment").value }, false));
  byId("judge").addEventListener("input", () => { state.judge = byId("judge").value; store(); });
  byId("back").addEventListener("click", () => go(state.position - 1));
  byId("next").addEventListener("click", () => go(state.position + 1));
  byId("undo").addEventListener("click", undo);
  byId("save").addEventListener("click", save);
  // A button that kept the focus after a mouse click would answer the next item on Enter.
  document.addEventListener("click", (event) => event.detail && event.target.closest("button")?.blur());
  // Two open copies of the page must not overwrite each other's answers.
  window.addEventListener("storage", (event) => { if (event.key === key) { restore(); show(); } });

  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
    if (event.target.matches("input:not([type=checkbox]), textarea")) {
      if (event.key === "Enter") event.target.blur();
      return;
    }
    if (event.key === "Enter" && event.target.matches("button, summary")) return;
    const open = byId("item").hidden ? [] : [...buttons("labels"), ...(asksDifference() ? buttons("differences") : [])];
    const others = { Enter: "next", ArrowRight: "next", ArrowLeft: "back", Backspace: "undo" };
    const button = open.find((b) => b.dataset.key === event.key.toLowerCase()) || byId(others[event.key]);
    if (button) { event.preventDefault(); button.click(); }
  });

  restore();
  go(state.position);
})();
