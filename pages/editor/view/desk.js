/** The place for the open sentence, with the next one lying ready beneath it. */

import { h } from "./dom.js";
import { Spread } from "./spread.js";

/** @import {Session} from "../state/session.js" */

// Late enough for the browser to have painted whatever has just changed.
const PREPARE_MS = 20;

export class Desk {
  /** @type {?Spread} */
  open = null;
  /** @type {?Spread} */
  #next = null;
  /** @type {import("./stage.js").Metrics} */
  #metrics = {};
  #timer = 0;

  /** @param {Session} session @param {() => void} resized Called when the stage's width changes. */
  constructor(session, resized) {
    this.session = session;
    this.element = h("div.desk");
    let width = 0;
    this.resizes = new ResizeObserver(([{ contentRect }]) => {
      if (contentRect.width !== width) requestAnimationFrame(resized);
      width = contentRect.width;
    });
  }

  update() {
    const { sheet } = this.session;
    if (this.open && this.open.sheet !== sheet) this.clear();
    if (!sheet) return;
    if (!this.open) {
      [this.open, this.#next] = [this.#spreadFor(sheet), null];
      this.open.reveal();
      this.resizes.observe(this.open.stage.element);
    }
    this.open.update(sheet, this.#metrics);
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#prepare(), PREPARE_MS);
  }

  /** Take the open sentence away. */
  clear() {
    clearTimeout(this.#timer);
    this.resizes.disconnect();
    this.open?.remove();
    this.open = null;
  }

  /** Have the next update measure the fonts and the width again. */
  forgetMetrics() {
    this.#metrics = {};
  }

  #prepare() {
    const { upcoming } = this.session;
    if (!upcoming) return;
    this.#next = this.#spreadFor(upcoming);
    this.#next.prepare(upcoming, this.#metrics);
  }

  /** The spread that lies ready, if it is this sentence's, and otherwise a new one in its place. */
  #spreadFor(sheet) {
    if (this.#next?.sheet.item.id === sheet.item.id) return this.#next;
    this.#next?.remove();
    const spread = new Spread(this.session);
    this.element.append(spread.element);
    return spread;
  }
}
