/** One curator's sitting: which sentence is open, and how the next one comes. */

import { Kinds } from "./kinds.js";
import { caughtUp } from "./merging.js";
import { Outbox } from "./outbox.js";
import { Queue } from "./queue.js";
import { Refusal, Server } from "./server.js";
import { Sheet } from "./sheet.js";
import { Shelf, tab } from "./shelf.js";
import { Suggester } from "./suggester.js";
import { Unsaved } from "./unsaved.js";

/** @import {Item, Route, Status} from "../types.js" */

const POLL_MS = 2000;
const RETRY_MS = 1000;
const PAINT_MS = 15;
// The longest that Enter waits for the next sentence to learn from a correction.
const CORRECTION_MS = 1500;
const FULL = "This browser's storage is full, so your work cannot be kept safe. Free some first.";

export class Session {
  /** @type {?Sheet} */
  sheet = null;
  /** @type {?Kinds} Null until the server has first answered. */
  kinds = null;
  progress = null;
  /** When this tab last saw a model rank the queue. */
  rankedAt = 0;
  /** @type {?{name: string}} The open dialog, and what it shows. */
  dialog = null;
  notice = "";
  showTags = false;
  /** @type {?string} What is typed in the search for a type, while it is open. */
  search = null;
  /** @type {?Promise<void>} While another sentence is fetched, nothing may act on this one. */
  busy = null;
  /** @type {?number[]} The sentences saved so far, newest first, once they have been asked for. */
  trail = null;
  /** @type {{words: string[], at: number}[]} What the latest saves corrected, and when. */
  #corrections = [];
  #timer = 0;
  #closed = false;
  #asked = null;

  /** @param {"label" | "review"} mode @param {() => void} changed Called after any change. */
  constructor(mode, changed) {
    this.mode = mode;
    this.changed = changed;
    this.server = new Server(changed);
    this.queue = new Queue(
      this.server,
      () => this.#situation(),
      (answer) => this.#answered(answer),
    );
    this.suggester = new Suggester(this);
  }

  /**
   * Start, or turn to what the address asks for.
   * @param {{sentence: ?number, document: ?number}} asked
   */
  begin(asked) {
    this.#asked = asked;
    this.#poll();
  }

  close() {
    this.#closed = true;
    clearTimeout(this.#timer);
    this.leave();
  }

  /** Let other tabs have this one's drafts, and other curators the sentences that it fetched. */
  leave() {
    if (!this.shelf) return;
    this.shelf.leave();
    this.server.tell("next", { tab, count: 0, exclude: this.#unsent() });
  }

  async #poll() {
    try {
      if (!this.kinds) await this.#start();
      if (this.#closed) return;
      this.shelf.arrive();
      if (this.#asked) await this.#follow(this.#asked);
      await this.queue.fill();
    } catch (error) {
      if (this.server.link === "online") this.say(error.message);
    }
    clearTimeout(this.#timer);
    const pause = this.server.link === "online" ? POLL_MS : RETRY_MS;
    if (!this.#closed) this.#timer = setTimeout(() => this.#poll(), pause);
  }

  async #start() {
    const { owner, schema, likely, progress } = await this.server.call("start");
    this.server.owner = owner;
    this.shelf ??= new Shelf(owner);
    this.unsaved ??= new Unsaved(this.shelf, this.mode);
    this.outbox ??= new Outbox(this.shelf, this.server, this.changed);
    this.kinds = new Kinds(schema, likely, this.shelf.get("keys") ?? {});
    this.shelf.put("keys", this.kinds.keys);
    this.progress = progress;
    this.changed();
  }

  async #follow({ sentence, document }) {
    this.#asked = null;
    if (sentence != null) await this.goTo(sentence);
    else if (document != null) this.follow({ document, after: 0 });
    else if (!this.sheet) this.follow(JSON.parse(sessionStorage.getItem(this.#routeKey)) ?? {});
  }

  get #routeKey() {
    return `${this.shelf.prefix}route:${this.mode}`;
  }

  /** A reload carries on along the same route, at the open sentence. */
  #rememberRoute() {
    const { sheet, queue } = this;
    const isOnRoute = sheet && sheet.item.document.id === queue.route.document;
    const route = isOnRoute ? { ...queue.route, after: sheet.item.start } : queue.route;
    sessionStorage.setItem(this.#routeKey, JSON.stringify(route));
  }

  #unsent() {
    return [...this.outbox.entries.map((entry) => entry.save.sentence), ...this.unsaved.unfinished];
  }

  /** Saves go first, so that whatever the server builds next has learnt from them. */
  async #situation() {
    await this.outbox.flush();
    const { sheet, mode } = this;
    if (!sheet) return { mode, exclude: this.#unsent() };
    const { item, labels, edited } = sheet;
    const draft = edited ? { sentence: item.id, labels, shown: item.labels } : undefined;
    return { mode, exclude: [...this.#unsent(), item.id], draft };
  }

  #answered({ progress, schema }) {
    if (progress.model != null && progress.ranking !== this.progress.ranking)
      this.rankedAt = Date.now();
    // A new model comes with new gold, and so with new counts of the likely relation types.
    if (progress.model !== this.progress.model || schema !== this.kinds.version)
      this.#start().catch(() => {});
    this.progress = progress;
    if (!this.sheet && !this.busy && !this.#closed) this.advance();
    this.changed();
  }

  /** @param {string} notice */
  say(notice) {
    this.notice = notice;
    this.changed();
  }

  /** Do what the curator asked for. It may return a line to tell them. @param {() => any} action */
  act(action) {
    if (this.busy || !this.kinds) return;
    const { sheet } = this;
    const draft = sheet?.draft;
    sheet?.clock();
    this.notice = "";
    const outcome = action();
    if (typeof outcome === "string") this.notice = outcome;
    if (sheet && sheet === this.sheet && sheet.draft !== draft) {
      this.keep(sheet);
      this.suggester.follow();
    }
    this.changed();
  }

  /** Wait for the server with the keys held off. @param {() => Promise<any>} work */
  waitFor(work) {
    this.busy = work()
      .catch((error) => (this.notice = error.message))
      .finally(() => {
        this.busy = null;
        this.suggester.follow();
        this.changed();
      });
    return this.busy;
  }

  /** @param {Sheet} sheet */
  keep(sheet) {
    if (!this.unsaved.keep(sheet)) this.notice = FULL;
  }

  /**
   * Open an item, with any draft that waits for it and any save that it missed.
   * @param {Item} item
   */
  open(item) {
    const { sheet: left, queue } = this;
    if (left && !left.edited && left.item.origin !== "saved" && !queue.reading)
      queue.putBack(left.item);
    queue.drop([item.id]);
    const kept = this.#kept(item);
    this.sheet = this.#sheetOf(kept ?? { item });
    if (kept) {
      Object.assign(this.sheet, { seconds: kept.seconds, replaces: kept.replaces });
      this.keep(this.sheet);
    }
    this.#rememberRoute();
    this.suggester.follow();
  }

  /** @returns {Sheet | undefined} What the queue would open next, for drawing it ahead. */
  get upcoming() {
    const [item] = this.queue.items;
    return item && this.#sheetOf(this.#kept(item) ?? { item });
  }

  /** @param {Item} item */
  #kept(item) {
    return this.unsaved.own.find((each) => each.item.id === item.id);
  }

  #sheetOf(fetched) {
    const { item, draft } = caughtUp(fetched, this.outbox.known);
    return new Sheet(item, draft);
  }

  /** Open whatever comes next. Unfinished drafts come before the queue. */
  advance() {
    this.sheet = null;
    const { queue } = this;
    const isDue = ({ item, skipped }) =>
      !skipped && (!queue.reading || item.document.id === queue.route.document);
    const unfinished = this.unsaved.own.find(isDue)?.item;
    const item = unfinished ?? queue.items[0];
    if (item) {
      if (queue.reading && !unfinished) queue.route.after = item.end;
      this.open(item);
    } else if (queue.reading && queue.exhausted) {
      this.follow({});
      this.notice = "That was the end of the paper. Back to the queue.";
    }
  }

  /** Take the next sentences from another route. @param {Route} route */
  follow(route, { keepOpen = false } = {}) {
    this.queue.follow(route);
    if (!keepOpen) this.advance();
    this.#rememberRoute();
    this.queue.fill();
  }

  /**
   * A sentence from the server, or from this tab's own saves when the server is away.
   * @returns {Promise<Item>}
   */
  async fetchItem(sentence) {
    const own = (entries) => entries.findLast((entry) => entry.save.sentence === sentence)?.item;
    const fetched = Date.now();
    try {
      return (
        own(this.outbox.waiting) ?? {
          ...(await this.server.call(`sentences/${sentence}?mode=${this.mode}`)),
          fetched,
        }
      );
    } catch (error) {
      if (error instanceof Refusal || !own(this.outbox.known)) throw error;
      return own(this.outbox.known);
    }
  }

  /** @param {number} sentence */
  goTo(sentence) {
    return this.waitFor(async () => {
      const item = await this.fetchItem(sentence);
      this.open(item);
      const { document } = this.queue.route;
      if (document === item.document.id)
        this.follow({ document, after: item.end }, { keepOpen: true });
    });
  }

  /** Save what is on screen and move on. @param {Status} status */
  save(status, note = this.sheet.item.note) {
    const { sheet, queue } = this;
    const { item, replaces } = sheet;
    // Where a type was renamed under the open sentence, the server translates from the old names.
    const schema =
      sheet.edited && this.kinds.knows(sheet.labels) ? this.kinds.version : item.schema;
    const save = { ...sheet.toSave(status, note), schema, settles: this.mode === "review" };
    if (!this.outbox.add(save, item)) return FULL;
    if (replaces && status !== "skipped") this.outbox.discard(replaces);
    if (status === "skipped") this.unsaved.keep(sheet, true);
    else this.unsaved.forget(item.id);
    this.trail = null;
    if (status === "done" && sheet.edited) {
      this.#corrections = [
        ...this.#corrections.slice(-20),
        { words: sheet.correctedWords, at: sheet.spansEditedAt },
      ];
    }
    if (!this.#missesCorrection(queue.items[0]) || this.server.link !== "online") {
      this.advance();
      // The save is safe in the outbox, so the new sentence can be painted before anything is sent.
      setTimeout(() => this.#send(), PAINT_MS);
      return;
    }
    const patience = new Promise((resolve) => setTimeout(resolve, CORRECTION_MS));
    this.waitFor(() => Promise.race([this.#send(), patience]).then(() => this.advance()));
  }

  #send() {
    this.outbox.flush();
    return this.queue.fill({ refresh: true });
  }

  /** Whether an item holds words that were corrected after it was fetched. @param {Item} [item] */
  #missesCorrection(item) {
    const holds = (words) => item.text.toLowerCase().includes(words.toLowerCase());
    return (
      item?.origin === "suggested" &&
      this.#corrections.some(({ words, at }) => item.fetched <= at && words.some(holds))
    );
  }
}
