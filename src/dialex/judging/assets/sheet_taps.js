"use strict";
// Keeps a tap from landing on whatever the one before it has put under the finger.
class Taps {
  static DOUBLE = { milliseconds: 500, pixels: 40 };

  // `beforeButton` runs ahead of a tapped button's own action.
  constructor(beforeButton) {
    this.finger = null;
    this.last = null;
    document.addEventListener("pointerdown", (event) => { this.finger = { x: event.clientX, y: event.clientY }; }, true);
    for (const type of ["keydown", "input"]) document.addEventListener(type, (event) => {
      if (event.target.type !== "checkbox") this.last = this.finger = null;
    }, true);
    for (const type of ["mousedown", "click"]) document.addEventListener(type, (event) => {
      if (!event.detail) return; // From a key.
      const button = event.target.closest("button"), tap = { time: Date.now(), x: event.clientX, y: event.clientY };
      // The header never moves, and paging and undoing are done in quick taps on purpose.
      const isDouble = this.repeats(tap) && !button?.closest("header");
      if (type === "click" && !isDouble) {
        this.last = button && tap;
        if (button) beforeButton();
      }
      // Leaving a field may have raised a question, which comes first.
      if (isDouble || (button && document.querySelector("dialog[open]")?.contains(button) === false)) {
        event.preventDefault();
        event.stopPropagation();
      }
    }, true);
  }

  repeats({ time, x, y }) {
    const { last } = this, { milliseconds, pixels } = Taps.DOUBLE;
    return Boolean(last) && Math.abs(time - last.time) < milliseconds && Math.hypot(x - last.x, y - last.y) < pixels;
  }

  // Whether the element lies at the height where the finger last came down. The gaps around it count.
  wasOn(element) {
    const { top, bottom } = element.getBoundingClientRect();
    return Boolean(this.finger) && this.finger.y >= top - 4 && this.finger.y <= bottom + 4;
  }
}
