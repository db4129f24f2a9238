/** The sentences that come next, fetched ahead so that Enter never waits for the server. */

import { tab } from "./shelf.js";

/** @import {Item, Route} from "../types.js" */

const AHEAD = 15;
// Only the first few are rebuilt after a correction. The others have their turn as they move up.
const REFRESHED = 2;

export class Queue {
  /** @type {Item[]} */
  items = [];
  /** Whether the server had nothing more when it was last asked. */
  exhausted = false;
  /** @type {Route} */
  route = {};
  #edition = "";
  /** The sentences that left the queue while the server was being asked. */
  #gone = new Set();
  #asking = null;
  /** @type {?number} How many to refresh in the next request, if one is wanted. */
  #wanted = null;

  /**
   * @param {import("./server.js").Server} server
   * @param {() => Promise<object>} situation What the editor has open or unsent.
   * @param {(answer: object) => void} answered
   */
  constructor(server, situation, answered) {
    Object.assign(this, { server, situation, answered });
  }

  /** Whether a paper is being read in order. */
  get reading() {
    return this.route.document !== undefined;
  }

  /** @param {Item} item */
  putBack(item) {
    this.drop([item.id]);
    this.items.unshift(item);
  }

  /** @param {number[]} ids */
  drop(ids) {
    this.items = this.items.filter((item) => !ids.includes(item.id));
    for (const id of ids) this.#gone.add(id);
  }

  /** @param {Route} route */
  follow(route) {
    Object.assign(this, { route, items: [], exhausted: false });
  }

  /** Top up, and renew the leases. One request runs at a time. */
  fill({ refresh = false } = {}) {
    this.#wanted = Math.max(this.#wanted ?? 0, refresh ? REFRESHED : 0);
    this.#asking ??= this.#askWhileWanted();
    return this.#asking;
  }

  async #askWhileWanted() {
    // The server object notes a failure, and the session asks again shortly.
    while (this.#wanted !== null) await this.#ask().catch(() => {});
    this.#asking = null;
  }

  async #ask() {
    const situation = await this.situation();
    const { route } = this;
    const refresh = this.#wanted;
    const ahead = this.items.map((item) => item.id);
    const fetched = Date.now();
    this.#wanted = null;
    this.#gone.clear();
    const asked = { tab, count: AHEAD, ahead, refresh, edition: this.#edition };
    const answer = await this.server.call("next", { ...asked, ...situation, ...route });
    if (route !== this.route) return;

    const sent = answer.items.map((item) => ({ ...item, fetched }));
    const known = new Map([...this.items, ...sent].map((item) => [item.id, item]));
    const putBack = this.items.filter((item) => this.#gone.has(item.id));
    const leased = answer.queue.filter((id) => !this.#gone.has(id));
    this.items = [...putBack, ...leased.map((id) => known.get(id))];
    this.exhausted = !answer.queue.length;
    this.#edition = answer.edition;
    if (!this.items.length && !this.exhausted) this.#wanted ??= 0;
    this.answered(answer);
  }
}
