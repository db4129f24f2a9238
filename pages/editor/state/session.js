/** One curator's sitting: which sentence is open, and how the next one comes. */

import { confirmed, fromLabels, randomId, toLabels } from "./draft.js";
import { Kinds } from "./kinds.js";
import { afterNeighbour, missedBy, patched } from "./merging.js";
import { Outbox } from "./outbox.js";
import { Queue } from "./queue.js";
import { Refusal, Server } from "./server.js";
import { Sheet } from "./sheet.js";
import { Shelf, tab } from "./shelf.js";
import { Suggester } from "./suggester.js";

/** @import {Item, Status} from "../types.js" */

const POLL_MS = 3000;
const FULL = "This browser's storage is full, so your work cannot be kept safe. Free some, then try again.";

export class Session {
  /** @type {?Sheet} */
  sheet = null;
  /** @type {?Kinds} Null until the server has first answered. */
  kinds = null;
  progress = null;
  /** When this tab saw a new model take over. */
  modelSince = 0;
  /** @type {?{name: string}} The open dialog, and what it shows. */
  dialog = null;
  notice = "";
  showTags = false;
  /** @type {?string} What is typed in the search for a type, while it is open. */
  search = null;
  /** While another sentence is being fetched, keys must not act on this one. */
  busy = false;
  /** @type {?number[]} The sentences saved so far, newest first, once they have been asked for. */
  trail = null;
  #timer = 0;
  #closed = false;
  #asked = null;

  /** @param {"label" | "review"} mode @param {() => void} changed Called after any change of state. */
  constructor(mode, changed) {
    this.mode = mode;
    this.changed = changed;
    this.server = new Server(changed);
    this.queue = new Queue(this.server, mode, () => this.#situation(), (answer) => this.#answered(answer));
    this.suggester = new Suggester(this);
  }

  /** Start, or turn to what the address asks for. @param {{sentence: ?number, document: ?number}} asked */
  async begin(asked) {
    this.#asked = asked;
    await this.#poll();
  }

  close() {
    this.#closed = true;
    clearTimeout(this.#timer);
    this.shelf?.leave();
  }

  async #poll() {
    try {
      if (!this.kinds) await this.#start();
      this.shelf.arrive();
      if (this.#asked) await this.#follow(this.#asked);
      await this.outbox.flush();
      await this.queue.fill();
      this.suggester.follow();
    } catch (error) {
      if (this.server.link === "online") this.say(error.message);
    }
    clearTimeout(this.#timer);
    if (!this.#closed) this.#timer = setTimeout(() => this.#poll(), this.server.link === "online" ? POLL_MS : 1000);
  }

  async #start() {
    const { project, curator, schema, likely, progress } = await this.server.call("start");
    this.server.openedFor = `${project}:${curator.id}`;
    this.shelf ??= new Shelf(this.server.openedFor);
    this.outbox ??= new Outbox(this.shelf, this.server, this.changed);
    this.kinds = new Kinds(schema, likely, this.shelf.get("keys") ?? {});
    this.shelf.put("keys", this.kinds.keys);
    this.progress = progress;
    this.changed();
  }

  async #follow({ sentence, document }) {
    this.#asked = null;
    const reading = JSON.parse(sessionStorage.getItem(`${this.shelf.prefix}reading:${this.mode}`));
    if (sentence != null) await this.goTo(sentence);
    else if (document != null) this.read({ document, after: 0 });
    else if (!this.sheet) this.read(reading);
  }

  #situation() {
    const { sheet } = this;
    const held = this.outbox.entries.map((entry) => entry.save.sentence);
    held.push(...this.shelf.all(`draft:${this.mode}`).map((kept) => kept.item.id));
    if (!sheet) return { held };
    const draft = { sentence: sheet.item.id, labels: toLabels(sheet.draft), shown: sheet.item.labels };
    return { held: [...held, sheet.item.id], draft: sheet.edited ? draft : undefined };
  }

  #answered({ progress, schema }) {
    const newModel = progress.model !== this.progress.model;
    if (newModel) this.modelSince = Date.now();
    // A new model comes with new gold, and so with new counts of the likely relation types.
    if (newModel || schema !== this.kinds.version) this.#start().catch(() => {});
    this.progress = progress;
    if (!this.sheet && !this.busy) this.advance();
    this.changed();
  }

  /** @param {string} notice */
  say(notice) {
    this.notice = notice;
    this.changed();
  }

  /** Do something that the curator asked for. It may return a line to tell them. @param {() => any} action */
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

  /** Wait for the server with the keys held off. @param {() => Promise<void>} work */
  async waitFor(work) {
    this.busy = true;
    try {
      await work();
    } catch (error) {
      this.notice = error.message;
    }
    this.busy = false;
    this.changed();
  }

  /** Put a draft where a reload or a crash cannot take it. @param {Sheet} sheet */
  keep(sheet) {
    const { item, draft, seconds, replaces } = sheet;
    if (!sheet.edited) this.forget(item.id);
    else if (!this.shelf.put(this.#draftKey(item.id), { item, draft, seconds, replaces, tab, at: Date.now() })) this.notice = FULL;
  }

  /** @param {number} sentence */
  forget(sentence) {
    for (const kept of this.shelf.drafts(this.mode)) {
      if (kept.item.id === sentence) this.shelf.remove(this.#draftKey(sentence, kept.tab));
    }
  }

  #draftKey(sentence, owner = tab) {
    return `draft:${this.mode}:${owner}:${sentence}`;
  }

  /** Open an item, with any draft that waits for it and any save that it has missed. @param {Item} item */
  open(item) {
    const left = this.sheet;
    if (left && left.item.id !== item.id && !left.edited && left.item.origin !== "saved" && !this.queue.reading) {
      this.queue.putBack(left.item);
    }
    this.queue.drop([item.id]);
    const kept = this.shelf.drafts(this.mode).find((each) => each.item.id === item.id);
    let draft = kept?.draft;
    item = kept?.item ?? item;
    for (const entry of missedBy(item, this.outbox.known)) {
      item = patched(item, entry);
      if (draft && entry.save.sentence !== item.id && entry.save.status === "done") draft = afterNeighbour(draft, entry, item);
    }
    this.sheet = new Sheet(item, draft);
    if (kept) {
      Object.assign(this.sheet, { seconds: kept.seconds, replaces: kept.replaces });
      this.sheet.past.push({ draft: fromLabels(item.labels, item.origin === "saved"), selection: null });
      this.forget(item.id);
      this.keep(this.sheet);
    }
    const { reading } = this.queue;
    const place = reading?.document === item.document.id ? { ...reading, after: item.start } : reading;
    sessionStorage.setItem(`${this.shelf.prefix}reading:${this.mode}`, JSON.stringify(place));
    this.suggester.follow();
  }

  /** Open whatever comes next. Unfinished drafts come before the queue. */
  advance() {
    this.sheet = null;
    const { queue } = this;
    const isHere = ({ item }) => !queue.reading || item.document.id === queue.reading.document;
    const item = this.shelf.drafts(this.mode).find(isHere)?.item ?? queue.take();
    if (item) this.open(item);
    else if (queue.reading && queue.exhausted) {
      this.read(null);
      this.notice = "That was the end of the paper. Back to the ranked queue.";
    }
  }

  /** Read a paper in order, or with null go back to the queue. @param {?{document: number, after: number}} reading */
  read(reading, keepOpen = false) {
    this.queue.read(reading);
    const place = reading && keepOpen ? { ...reading, after: this.sheet.item.start } : reading;
    sessionStorage.setItem(`${this.shelf.prefix}reading:${this.mode}`, JSON.stringify(place));
    if (!keepOpen) this.advance();
    this.queue.fill();
  }

  /** A sentence from the server, or from this tab's own saves when the server is away. @returns {Promise<Item>} */
  async fetchItem(sentence) {
    const own = (entries) => entries.findLast((entry) => entry.save.sentence === sentence)?.item;
    const fetched = Date.now();
    try {
      return own(this.outbox.waiting) ?? { ...(await this.server.call(`sentences/${sentence}?mode=${this.mode}`)), fetched };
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
      const { reading } = this.queue;
      if (reading?.document === item.document.id) this.read({ ...reading, after: item.end }, true);
    });
  }

  /** Save what is on screen and move on. @param {Status} status */
  save(status, note = this.sheet.item.note) {
    const { item, draft, seconds, replaces } = this.sheet;
    const { spans, relations } = toLabels(draft);
    const save = {
      id: randomId(),
      sentence: item.id,
      parent: item.parent,
      schema: this.kinds.version === item.schema || !this.sheet.edited ? item.schema : this.kinds.version,
      status,
      labels: { spans: spans.map(confirmed), relations: relations.map(confirmed) },
      shown: item.labels,
      model: item.model,
      seconds,
      reason: item.reason,
      note: note.toWellFormed(),
      settles: this.mode === "review",
    };
    if (!this.outbox.add(save, item)) return FULL;
    if (replaces) this.outbox.discard(replaces);
    this.forget(item.id);
    this.trail = null;
    this.advance();
    if (this.queue.items.length < 2) this.queue.fill();
    this.outbox.flush().then(() => this.queue.fill(true));
  }
}
