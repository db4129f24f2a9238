/** Saves on their way to the server. Each stays in the browser's storage until it is confirmed. */

import { Refusal } from "./server.js";

/** @import {Entry, Item, Save} from "../types.js" */

const BATCH = 25;
const REMEMBERED = 50;

export class Outbox {
  /** @type {Entry[]} This tab's latest saves, oldest first, confirmed or not. */
  #recent = [];
  #sending = null;

  /**
   * @param {import("./shelf.js").Shelf} shelf
   * @param {import("./server.js").Server} server
   * @param {() => void} changed
   */
  constructor(shelf, server, changed) {
    Object.assign(this, { shelf, server, changed });
    this.reload();
  }

  /** Any tab sends any tab's saves. The ids make a second sending harmless. */
  reload() {
    /** @type {Entry[]} */
    this.entries = this.shelf.all("save");
    for (const entry of this.#recent) {
      const kept = this.entries.find(({ save }) => save.id === entry.save.id);
      if (kept) entry.error = kept.error;
      else entry.stored ??= Date.now();
    }
    this.changed();
  }

  get waiting() {
    return this.entries.filter((entry) => !entry.error);
  }

  get rejected() {
    return this.entries.filter((entry) => entry.error);
  }

  /** Every save that this tab knows of, oldest first. */
  get known() {
    return [...this.#recent.filter((entry) => entry.stored), ...this.waiting].sort(
      (a, b) => a.at - b.at,
    );
  }

  /** @param {Save} save @param {Item} item @returns {boolean} Whether the browser could keep it. */
  add(save, item) {
    const at = Math.max(
      Date.now(),
      ...[...this.entries, ...this.#recent].map((entry) => entry.at + 1),
    );
    const entry = { save, item, at };
    if (!this.shelf.put(`save:${save.id}`, entry)) return false;
    this.#recent = [...this.#recent.slice(-REMEMBERED), entry];
    this.reload();
    return true;
  }

  /** @param {string} id */
  discard(id) {
    this.shelf.remove(`save:${id}`);
    this.reload();
  }

  /** Send what waits, one batch at a time. After a failure it all waits for the next call. */
  flush() {
    this.#sending ??= this.#drain()
      .catch(() => {})
      .finally(() => (this.#sending = null));
    return this.#sending;
  }

  async #drain() {
    while (this.waiting.length) await this.#send(this.waiting.slice(0, BATCH));
  }

  /** @param {Entry[]} batch */
  async #send(batch) {
    let results;
    try {
      ({ results } = await this.server.call("saves", { saves: batch.map((entry) => entry.save) }));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (batch.length > 1) {
        // One save that the server cannot even read must not hold up the others.
        for (const entry of batch) await this.#send([entry]);
        return;
      }
      results = [{ id: batch[0].save.id, error: error.message }];
    }
    for (const { id, error } of results) {
      const entry = this.shelf.get(`save:${id}`);
      if (!error) this.shelf.remove(`save:${id}`);
      else if (entry && !this.shelf.put(`save:${id}`, { ...entry, error })) throw new Error(error);
    }
    this.reload();
  }
}
