/** What the browser keeps for one curator of one project. Every tab sees the same shelf. */

import { randomId } from "./draft.js";

const TAB = "matsci:tab";
// A hidden tab's timers fire only once a minute.
const SILENT_MS = 150_000;

// The id is in session storage only between two page loads. So a reload keeps it, and a
// duplicated tab, which copies that storage, does not.
export const tab = sessionStorage.getItem(TAB) ?? randomId();
sessionStorage.removeItem(TAB);
addEventListener("pageshow", () => sessionStorage.removeItem(TAB));
addEventListener("pagehide", () => sessionStorage.setItem(TAB, tab));

export class Shelf {
  /** @param {string} owner */
  constructor(owner) {
    this.prefix = `matsci:${owner}:`;
  }

  get(key) {
    return JSON.parse(localStorage.getItem(this.prefix + key));
  }

  /** @returns {boolean} False when the browser's storage is full. */
  put(key, value) {
    try {
      localStorage.setItem(this.prefix + key, JSON.stringify(value));
      return true;
    } catch {
      return false;
    }
  }

  remove(key) {
    localStorage.removeItem(this.prefix + key);
  }

  /** Everything filed under `group:`, oldest first. @param {string} group */
  all(group) {
    return Object.keys(localStorage)
      .filter((key) => key.startsWith(`${this.prefix}${group}:`))
      .map((key) => JSON.parse(localStorage.getItem(key)))
      .filter(Boolean)
      .sort((a, b) => a.at - b.at);
  }

  /** Tell the other tabs that this one is open, so that they leave its drafts alone. */
  arrive() {
    this.put(`open:${tab}`, Date.now());
  }

  leave() {
    this.remove(`open:${tab}`);
  }

  /** @param {string} other A tab. */
  isOpen(other) {
    return Date.now() - (this.get(`open:${other}`) ?? 0) < SILENT_MS;
  }
}
