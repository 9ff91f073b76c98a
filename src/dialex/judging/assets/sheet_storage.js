"use strict";
// Where the browser keeps a sheet's copies. Pages that are still out use the same key and form, so neither may change.
class Shelf {
  constructor(key, onFailure) {
    this.key = key;
    this.onFailure = onFailure;
    this.seen = null;
  }

  // The stored copies, with the one that was used last in front. None if nothing has changed since the last look.
  news() {
    try {
      const text = localStorage.getItem(this.key);
      if (!text || text === this.seen) return [];
      this.seen = text;
      const { others = [], ...last } = JSON.parse(text);
      return [last, ...others];
    } catch {
      this.onFailure();
      return [];
    }
  }

  // The copy that this tab had before a reload.
  get ownId() {
    try { return sessionStorage.getItem(this.key); } catch { return null; }
  }

  put(own, others) {
    try {
      const text = JSON.stringify({ ...own, others });
      localStorage.setItem(this.key, text);
      this.seen = text;
      sessionStorage.setItem(this.key, own.id);
    } catch { this.onFailure(); }
  }
}
