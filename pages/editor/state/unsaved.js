/** Unsaved edits, kept where a reload or a crash cannot take them. */

import { tab } from "./shelf.js";

/** @import {Draft, Item} from "../types.js" */

/**
 * @typedef {object} Kept
 * @property {Item} item
 * @property {Draft} draft
 * @property {number} seconds
 * @property {?string} replaces
 * @property {boolean} skipped It waits until its sentence is opened again.
 * @property {string} tab
 */

export class Unsaved {
  /** @param {import("./shelf.js").Shelf} shelf @param {"label" | "review"} mode */
  constructor(shelf, mode) {
    this.shelf = shelf;
    this.group = `draft:${mode}`;
  }

  /** This tab's drafts, and then those of tabs that have gone. Newest first. @returns {Kept[]} */
  get own() {
    const all = this.shelf.all(this.group).reverse();
    const left = all.filter((kept) => kept.tab !== tab && !this.shelf.isOpen(kept.tab));
    return [...all.filter((kept) => kept.tab === tab), ...left];
  }

  /** The sentences that any tab is in the middle of. */
  get unfinished() {
    return this.shelf.all(this.group).flatMap((kept) => (kept.skipped ? [] : kept.item.id));
  }

  /** @param {import("./sheet.js").Sheet} sheet @returns {boolean} Whether there was room. */
  keep(sheet, skipped = false) {
    const { item, draft, seconds, replaces, edited } = sheet;
    const kept = { item, draft, seconds, replaces, skipped, tab, at: Date.now() };
    if (edited && !this.shelf.put(this.#key(tab, item.id), kept)) return false;
    this.forget(item.id, edited ? tab : null);
    return true;
  }

  /** @param {number} sentence @param {?string} sparedTab */
  forget(sentence, sparedTab = null) {
    for (const kept of this.own) {
      if (kept.item.id === sentence && kept.tab !== sparedTab)
        this.shelf.remove(this.#key(kept.tab, sentence));
    }
  }

  #key(owner, sentence) {
    return `${this.group}:${owner}:${sentence}`;
  }
}
