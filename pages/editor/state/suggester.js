/** Asks the model again when the spans change: for their relations, and for the sentences ahead. */

import { ownSpans, signature } from "./draft.js";

// Long enough that a sentence accepted at a glance costs the predictor nothing.
const GLANCE_MS = 250;

export class Suggester {
  /** While the pointer is down, new arcs would move its target. */
  #held = false;
  #answer = null;
  #asking = false;
  #last = { sheet: null, spans: "" };
  #timer = 0;

  /** @param {import("./session.js").Session} session */
  constructor(session) {
    this.session = session;
  }

  /** Catch up with the open draft. */
  follow() {
    const { sheet, queue, busy } = this.session;
    if (!sheet || busy || this.#asking) return;
    const spans = signature(sheet.draft);
    const stale = spans !== sheet.draft.suggestedFor;
    if (this.#last.sheet === sheet && this.#last.spans === spans && !stale) return;
    const edited = this.#last.sheet === sheet;
    clearTimeout(this.#timer);
    if (edited) this.#timer = setTimeout(() => queue.fill({ refresh: true }), 100);
    if (stale || edited) this.#ask(sheet, spans);
    else
      this.#timer = setTimeout(
        () => this.session.sheet === sheet && this.#ask(sheet, spans),
        GLANCE_MS,
      );
    this.#last = { sheet, spans };
  }

  /** @param {boolean} held */
  hold(held) {
    this.#held = held;
    this.#apply();
  }

  async #ask(sheet, spans) {
    const { server, kinds } = this.session;
    let answer = { relations: null, likeliest: null };
    if (sheet.item.origin !== "blank" && kinds.relations.length) {
      this.#asking = true;
      // With no answer the relations stay as they are, for the curator to fix.
      answer = await server
        .call("relations", { sentence: sheet.item.id, spans: ownSpans(sheet.draft) })
        .catch(() => answer);
      this.#asking = false;
    }
    this.#answer = { sheet, spans, ...answer };
    this.#apply();
  }

  #apply() {
    if (this.#held || !this.#answer) return;
    const { sheet, spans, relations, likeliest } = this.#answer;
    this.#answer = null;
    // An answer that comes after Enter, or after a further edit, is dropped.
    if (sheet === this.session.sheet && !this.session.busy && spans === signature(sheet.draft)) {
      sheet.likeliest = likeliest;
      if (spans !== sheet.draft.suggestedFor) {
        if (relations) sheet.suggest(relations);
        else sheet.draft = { ...sheet.draft, suggestedFor: spans };
        this.session.keep(sheet);
        this.session.changed();
      }
    }
    this.follow();
  }
}
