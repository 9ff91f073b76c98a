"use strict";
// What judges have done on this device. A copy is one person's work, with an id that `import` knows them by.
class Copies {
  constructor(sheet, onStorageFailure) {
    this.sheet = sheet;
    this.shelf = new Shelf(`dialex-${sheet.id}`, onStorageFailure);
    const stored = this.shelf.news().map((copy) => (copy.id ? copy : this.adopted(copy)));
    this.current = stored.find((copy) => copy.id === this.shelf.ownId) || stored[0] || Copies.blank(sheet.judge);
    this.others = stored.filter((copy) => copy !== this.current);
    this.store();
  }

  static blank(judge) {
    const digits = [...crypto.getRandomValues(new Uint8Array(15))].map((byte) => (byte % 16).toString(16));
    return {
      id: `c${digits.join("")}`, judge, named: "", clock: 0,
      position: 0, furthest: 0, answers: {}, history: [], undone: [],
    };
  }

  static isUsed(copy) { return Object.keys(copy.answers).length > 0; }
  static isBy(copy, name) { return copy.judge.trim().normalize().toLowerCase() === name.normalize().toLowerCase(); }

  // A page without copy ids left these answers. They have no times, and may have been sent.
  adopted({ position, answers, judge }) {
    for (const answer of Object.values(answers)) answer.sent = Boolean(answer[this.sheet.labelColumn]);
    return { ...Copies.blank(judge), position, answers, furthest: Math.max(position, ...Object.keys(answers)) };
  }

  // Takes in what other tabs have done. This tab stays with its own copy.
  catchUp() {
    const all = new Map([this.current, ...this.others].map((copy) => [copy.id, copy]));
    for (const copy of this.shelf.news())
      if (copy.id && copy.clock >= (all.get(copy.id)?.clock ?? 0)) all.set(copy.id, copy);
    this.current = all.get(this.current.id);
    this.others = [...all.values()].filter((copy) => copy !== this.current);
  }

  // A tab in the background may have missed news. It must not write over them, and its action is for the item it shows.
  change(action) {
    const { position } = this.current;
    this.catchUp();
    this.current.position = position;
    const result = action();
    this.store();
    return result;
  }

  store() { this.shelf.put(this.current, this.others); }

  // Later than every earlier time in this copy, even if the device's clock was put back.
  now() {
    this.current.clock = Math.max(Date.now(), this.current.clock + 1);
    return new Date(this.current.clock).toISOString();
  }

  get answer() { return this.current.answers[this.current.position] || {}; }
  judged(copy = this.current) { return Object.values(copy.answers).filter((a) => a[this.sheet.labelColumn]).length; }

  get skipped() {
    const { furthest, answers } = this.current;
    return [...Array(furthest).keys()].filter((n) => !answers[n]?.[this.sheet.labelColumn]);
  }

  // The skipped items that a round through them has yet to visit. It ends at the furthest item, and starts there.
  get skippedAhead() {
    const { position, furthest } = this.current;
    return this.skipped.filter((n) => n > position || position >= furthest);
  }

  // Every action goes through here: it sets fields of the item in view, or moves to another item, or both.
  act(fields, to = this.current.position) {
    const copy = this.current, at = copy.position, last = copy.history.at(-1);
    const changed = Object.keys(fields).filter((field) => fields[field] !== (this.answer[field] || ""));
    const action = {
      at, to: Math.max(0, Math.min(to, this.sheet.lines.length)), furthest: copy.furthest,
      before: Object.fromEntries(changed.map((field) => [field, this.answer[field] || ""])),
      after: Object.fromEntries(changed.map((field) => [field, fields[field]])),
    };
    if (!changed.length && action.to === at) return;
    // The letters of a comment are one action.
    if ("comment" in action.after && last?.at === at && "comment" in last.after) last.after = action.after;
    else copy.history = [...copy.history.slice(-199), action];
    copy.undone = [];
    this.apply(at, action.after, action.to);
  }

  apply(at, fields, position) {
    const copy = this.current;
    if (Object.keys(fields).length) copy.answers[at] = { ...copy.answers[at], ...fields, given: this.now() };
    copy.position = position;
    copy.furthest = Math.max(copy.furthest, position);
  }

  undo() {
    const action = this.current.history.pop();
    if (!action) return;
    this.current.undone.push(action);
    this.current.furthest = action.furthest;
    this.apply(action.at, action.before, action.at);
  }

  redo() {
    const action = this.current.undone.pop();
    if (!action) return;
    this.current.history.push(action);
    this.apply(action.at, action.after, action.to);
  }

  // For the same person only. A mended name keeps its time, which tells `import` that nobody else has taken over.
  name(judge) {
    const copy = this.current, now = this.now();
    Object.assign(copy, { judge, named: copy.judge.trim() ? copy.named : now });
  }

  // The copy in use is set aside, never erased: its answers may not have been saved, or another tab may show it.
  switchTo(id) {
    const all = [...this.others, this.current];
    this.current = all.find((copy) => copy.id === id);
    this.others = all.filter((copy) => copy !== this.current);
  }

  // Whoever has answered here before gets their own copy back.
  startAs(judge) {
    const own = judge && this.others.find((copy) => Copies.isUsed(copy) && Copies.isBy(copy, judge));
    if (own) return this.switchTo(own.id);
    this.others.push(this.current);
    this.current = Copies.blank("");
    if (judge) this.name(judge);
  }

  // The rows of the file to send. An answer that was in an earlier file and is gone now must say so.
  handOver() {
    const copy = this.current, { labelColumn, withdrawn, lines } = this.sheet, judge = copy.judge.trim();
    for (const answer of Object.values(copy.answers)) answer.sent ||= Boolean(answer[labelColumn]);
    return lines.map((line, n) => {
      const answer = copy.answers[n] || {}, label = answer[labelColumn] || (answer.sent ? withdrawn : "");
      return { ...line, ...answer, [labelColumn]: label, judge, copy: copy.id, named: copy.named };
    });
  }
}
