"use strict";
// What judges have done on this device. A copy is one person's work, with an id that `import` knows them by.
class Copies {
  constructor(sheet, onStorageFailure) {
    this.sheet = sheet;
    this.key = `dialex-${sheet.id}`;
    this.onStorageFailure = onStorageFailure;
    this.current = Copies.blank(sheet.judge);
    this.others = [];
    this.restore();
    this.store();
  }

  static blank(judge) {
    const digits = [...crypto.getRandomValues(new Uint8Array(15))].map((byte) => (byte % 16).toString(16));
    return {
      id: `c${digits.join("")}`, judge, named: "", savedAs: "", clock: 0,
      position: 0, furthest: 0, answers: {}, history: [], undone: [],
    };
  }

  restore() {
    try {
      const { others = [], ...stored } = JSON.parse(localStorage.getItem(this.key)) || this.current;
      this.others = others;
      this.current = stored.id ? stored : this.adopted(stored);
    } catch { this.onStorageFailure(); }
  }

  // A page without copy ids left these answers. They have no times, and may have been sent.
  adopted({ position, answers, judge }) {
    for (const answer of Object.values(answers)) answer.sent = Boolean(answer[this.sheet.labelColumn]);
    return { ...Copies.blank(judge), position, answers, furthest: Math.max(position, ...Object.keys(answers)) };
  }

  store() {
    try {
      localStorage.setItem(this.key, JSON.stringify({ ...this.current, others: this.others }));
    } catch { this.onStorageFailure(); }
  }

  // Later than every earlier time in this copy, even if the device's clock was put back.
  now() {
    this.current.clock = Math.max(Date.now(), this.current.clock + 1);
    return new Date(this.current.clock).toISOString();
  }

  get answer() { return this.current.answers[this.current.position] || {}; }
  get isRenamed() { return Boolean(this.current.savedAs) && this.current.savedAs !== this.current.judge.trim(); }
  get isUsed() { return Object.keys(this.current.answers).length > 0; }
  judged(copy = this.current) { return Object.values(copy.answers).filter((a) => a[this.sheet.labelColumn]).length; }

  get skipped() {
    const { furthest, answers } = this.current;
    return [...Array(furthest).keys()].filter((n) => !answers[n]?.[this.sheet.labelColumn]);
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
    this.store();
  }

  undo() {
    const action = this.current.history.pop();
    this.current.undone.push(action);
    this.current.furthest = action.furthest;
    this.apply(action.at, action.before, action.at);
  }

  redo() {
    const action = this.current.undone.pop();
    this.current.history.push(action);
    this.apply(action.at, action.after, action.to);
  }

  name(judge) {
    Object.assign(this.current, { judge, named: this.now() });
    this.store();
  }

  // The copy in use is set aside, never erased: its answers may not have been saved.
  switchTo(copy) {
    if (this.isRenamed) this.name(this.current.savedAs);
    this.others = [...this.others.filter((other) => other.id !== copy.id), ...(this.isUsed ? [this.current] : [])];
    this.current = copy;
    this.store();
  }

  startAfresh() { this.switchTo(Copies.blank(this.isRenamed ? this.current.judge : "")); }

  // The rows of the file to send. An answer that was in an earlier file and is gone now must say so.
  handOver() {
    const copy = this.current, { labelColumn, withdrawn, lines } = this.sheet, judge = copy.judge.trim();
    for (const answer of Object.values(copy.answers)) answer.sent ||= Boolean(answer[labelColumn]);
    copy.savedAs = judge || copy.savedAs;
    this.store();
    return lines.map((line, n) => {
      const answer = copy.answers[n] || {}, label = answer[labelColumn] || (answer.sent ? withdrawn : "");
      return { ...line, ...answer, [labelColumn]: label, judge, copy: copy.id, named: copy.named };
    });
  }
}
