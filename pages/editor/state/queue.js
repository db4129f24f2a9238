/** The sentences that come next, fetched ahead so that Enter never waits for the server. */

import { tab } from "./shelf.js";

/** @import {Item} from "../types.js" */

const AHEAD = 8;
// Only the first few are rebuilt after a correction. The others have their turn as they move up.
const REFRESHED = 3;

export class Queue {
  /** @type {Item[]} */
  items = [];
  /** Whether the server had nothing more when it was last asked. */
  exhausted = false;
  /** @type {?{document: number, after: number}} The paper being read in order, and how far. */
  reading = null;
  #taken = new Set();
  #ranking;
  #outdated = false;
  #asking = null;
  #again = null;

  /**
   * @param {import("./server.js").Server} server
   * @param {"label" | "review"} mode
   * @param {() => {held: number[], draft?: object}} situation What the editor has open or unsent.
   * @param {(answer: object) => void} answered
   */
  constructor(server, mode, situation, answered) {
    Object.assign(this, { server, mode, situation, answered });
  }

  take() {
    const item = this.items.shift();
    if (item) this.#taken.add(item.id);
    if (item && this.reading) this.reading.after = item.end;
    return item;
  }

  /** @param {Item} item */
  putBack(item) {
    this.drop([item.id]);
    this.items.unshift(item);
    this.#taken.delete(item.id);
  }

  /** @param {number[]} ids */
  drop(ids) {
    this.items = this.items.filter((item) => !ids.includes(item.id));
    for (const id of ids) this.#taken.add(id);
  }

  /** Follow a paper from an offset, or with null the ranked queue. */
  read(reading) {
    Object.assign(this, { reading, items: [], exhausted: false });
  }

  /** Top up, and renew the leases. One request runs at a time. @param {boolean} refresh */
  fill(refresh = false) {
    this.#again = Boolean(this.#again) || refresh;
    this.#asking ??= this.#askWhileWanted().finally(() => (this.#asking = null));
    return this.#asking;
  }

  async #askWhileWanted() {
    while (this.#again !== null) {
      const refresh = this.#again;
      this.#again = null;
      // The server object has noted a failure, and the session asks again shortly.
      await this.#ask(refresh).catch(() => {});
    }
  }

  async #ask(refreshing) {
    const { reading } = this;
    const { held, draft } = this.situation();
    const ids = this.items.map((item) => item.id);
    // After a new ranking the old items stay in hand until their successors have arrived.
    const kept = this.#outdated && !reading ? [] : ids;
    const refresh = kept.slice(0, this.#outdated ? AHEAD : refreshing ? REFRESHED : 0);
    const count = Math.max(AHEAD - kept.length, 0);
    const fetched = Date.now();
    this.#taken.clear();
    const answer = await this.server.call("next", {
      tab, count, refresh, draft,
      mode: this.mode,
      exclude: [...held, ...kept.slice(refresh.length)],
      ...(reading && { document: reading.document, after: this.items.at(-1)?.end ?? reading.after }),
    });
    if (reading !== this.reading) return;

    const sent = new Map(answer.items.map((item) => [item.id, { ...item, fetched }]));
    const stays = (item) => !ids.includes(item.id) || (kept.includes(item.id) && !refresh.includes(item.id));
    const old = this.items.flatMap((item) => (stays(item) ? [item] : refresh.includes(item.id) ? (sent.get(item.id) ?? []) : []));
    const added = [...sent.values()].filter(({ id }) => !this.#taken.has(id) && !old.some((item) => item.id === id));
    this.items = [...old, ...added];
    this.exhausted = count > 0 && answer.items.every((item) => refresh.includes(item.id));

    const ranking = JSON.stringify([answer.progress.ranking, answer.progress.model, answer.schema]);
    this.#outdated = ranking !== (this.#ranking ?? ranking);
    this.#ranking = ranking;
    if (this.#outdated || (!this.items.length && !this.exhausted)) this.#again ??= false;
    this.answered(answer);
  }
}
