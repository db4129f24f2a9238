/** The abstracts that wait for a mark. A mark is in the browser's storage before the next one shows. */

import { randomId } from "../state/draft.js";
import { Outbox } from "../state/outbox.js";
import { Refusal, Server } from "../state/server.js";
import { Shelf } from "../state/shelf.js";

const LOW = 15;
const EXCLUDED = 1000;

export class Pile {
  /** @type {{item: object, label?: string}[]} What has been on the screen, in order. */
  #shown = [];
  #at = 0;
  #ahead = [];
  #fetching = null;
  /** The server's latest answer: the classes, and how the classifier stands. */
  about = null;
  problem = "";

  /** @param {{question: number, kept_out: boolean}} asked @param {() => void} changed */
  constructor(asked, changed) {
    Object.assign(this, { asked, changed });
    this.server = new Server(changed);
  }

  get current() {
    return this.#shown[this.#at];
  }

  get previous() {
    return this.#shown[this.#at - 1];
  }

  /** Mark what is on the screen. An empty label means "unsure". @param {string} label */
  mark(label) {
    if (!this.current) return;
    const { item } = this.current;
    const save = { id: randomId(), question: this.asked.question, item: item.id, label };
    if (!this.outbox.add(save, { name: item.name })) {
      this.problem = "The browser's storage is full, so that mark was not kept.";
      return this.changed();
    }
    this.current.label = label;
    this.move(1);
    if (this.#ahead.length < LOW) this.sync();
    else this.outbox.flush();
  }

  /** Go back, or forward again over what has a mark. @param {1 | -1} step */
  move(step) {
    if (step < 0 ? this.previous : this.current?.label !== undefined) this.#at += step;
    this.#draw();
  }

  /** Send the marks that wait, and fetch what should come next. */
  sync() {
    this.#fetching ??= this.#fetch()
      .catch((error) => (this.problem = error instanceof Refusal ? error.message : ""))
      .finally(() => {
        this.#fetching = null;
        this.#draw();
      });
  }

  async #fetch() {
    await this.outbox?.flush();
    const exclude = [...this.#taken()].slice(-EXCLUDED);
    const about = await this.server.call("triage/next", { ...this.asked, exclude });
    if (!this.outbox) {
      this.server.owner = about.owner;
      const sender = { call: (path, body) => this.server.call(`triage/${path}`, body) };
      this.outbox = new Outbox(new Shelf(`${about.owner}:triage`), sender, this.changed);
    }
    // Keys were pressed while the answer was on its way.
    const taken = this.#taken();
    Object.assign(this, { about, problem: "" });
    this.#ahead = about.items.filter(({ id }) => !taken.has(id));
  }

  #taken() {
    const unsent = (this.outbox?.waiting ?? []).filter(
      ({ save }) => save.question === this.asked.question,
    );
    return new Set([
      ...unsent.map(({ save }) => save.item),
      ...this.#shown.map(({ item }) => item.id),
    ]);
  }

  /** Only a key changes what is on the screen, so a mark cannot land on another abstract. */
  #draw() {
    if (!this.current && this.#ahead.length) this.#shown.push({ item: this.#ahead.shift() });
    this.changed();
  }
}
