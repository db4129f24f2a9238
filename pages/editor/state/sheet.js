/** The open sentence: its draft, what is selected, and the way back through the edits. */

import {
  confirmed,
  fromLabels,
  keyOf,
  linkKey,
  ownSpans,
  randomId,
  signature,
  spanOf,
  toLabels,
} from "./draft.js";
import { withSuggestions } from "./merging.js";
import { wordsOf } from "./words.js";

/** @import {Draft, Item, Labels, Link, Range, Selection, Span, Status} from "../types.js" */

// A longer pause is a break, and does not count as time spent on the sentence.
const IDLE_SECONDS = 60;

const content = (labels) =>
  [...ownSpans(labels).map(keyOf), ...(labels.relations ?? []).map((link) => linkKey(labels, link))]
    .sort()
    .join();

export class Sheet {
  /** @type {?Selection} */
  selection = null;
  /** @type {?Selection} The selection that the last edit ended with. */
  leftByEdit = null;
  /** @type {?Labels} The model's best relation type for every ordered pair of spans. */
  likeliest = null;
  /** @type {?{linking: boolean, typed: string, targets: {code: string, target: Span | Range}[]}} */
  hints = null;
  /** @type {?{text: string, at: number, result: Selection}} A type's name being typed. */
  typing = null;
  /** @type {?string} The rejected save that this sheet was reopened from. */
  replaces = null;
  seconds = 0;
  spansEditedAt = Date.now();
  past = [];
  future = [];
  #active = performance.now();

  /** @param {Item} item @param {Draft} [draft] */
  constructor(item, draft) {
    this.item = item;
    this.draft = fromLabels(item.labels, item.origin === "saved");
    if (draft) this.edit(draft);
  }

  get labels() {
    return toLabels(this.draft);
  }

  /** Whether the draft differs from what the sentence opened with. */
  get edited() {
    return content(this.labels) !== content(this.item.labels);
  }

  /** The words of each span that the curator has added or taken away. */
  get correctedWords() {
    const [before, after] = [this.item.labels, this.draft].map(ownSpans);
    const notIn = (others) => (span) => !others.some((other) => keyOf(other) === keyOf(span));
    const changed = [...before.filter(notIn(after)), ...after.filter(notIn(before))];
    return changed.map((span) => wordsOf(this.item, span));
  }

  /** Whether to dim what the selection is not linked to. After an edit the curator reads on. */
  get isFocused() {
    return Boolean(this.span ?? this.link) && this.selection !== this.leftByEdit && !this.hints;
  }

  /** @returns {Span | undefined} */
  get span() {
    return this.selection?.kind === "span" ? spanOf(this.draft, this.selection.id) : undefined;
  }

  /** @returns {Link | undefined} */
  get link() {
    return this.selection?.kind === "link"
      ? this.draft.links.find(({ id }) => id === this.selection.id)
      : undefined;
  }

  /** The selected words, be they a span or not. @returns {Range | undefined} */
  get range() {
    return this.selection?.kind === "text" ? this.selection : this.span;
  }

  /** One step that can be undone. @param {Draft} draft @param {?Selection} selection */
  edit(draft, selection = this.selection) {
    this.past.push({ draft: this.draft, selection: this.selection });
    this.future = [];
    this.#become({ draft, selection });
  }

  undo() {
    this.#travel(this.past, this.future);
  }

  redo() {
    this.#travel(this.future, this.past);
  }

  #travel(from, to) {
    if (!from.length) return;
    to.push({ draft: this.draft, selection: this.selection });
    this.#become(from.pop());
  }

  #become({ draft, selection }) {
    if (signature(draft) !== signature(this.draft)) this.spansEditedAt = Date.now();
    Object.assign(this, { draft, selection, leftByEdit: selection });
  }

  /**
   * Suggestions belong to the span edit that called for them, and are undone with it.
   * @param {Labels} relations
   */
  suggest(relations) {
    this.draft = withSuggestions(this.draft, relations, this.item);
    if (this.selection?.kind === "link" && !this.link) this.selection = null;
  }

  /** What api/editor.py stores. @param {Status} status @param {string} note */
  toSave(status, note) {
    const { id: sentence, parent, model, reason, origin, labels: shown } = this.item;
    const { spans, relations } = this.labels;
    // Fixing a span in a file that had no relations does not say that there are none.
    const isSilent = origin === "saved" && !shown.relations && !relations.length;
    const labels = {
      spans: spans.map(confirmed),
      relations: isSilent ? undefined : relations.map(confirmed),
    };
    return {
      id: randomId(),
      sentence,
      parent,
      status,
      labels,
      shown,
      model,
      reason,
      seconds: this.seconds,
      note: note.toWellFormed(),
    };
  }

  /** Count the time since the curator last did something. */
  clock() {
    const now = performance.now();
    this.seconds += Math.min((now - this.#active) / 1000, IDLE_SECONDS);
    this.#active = now;
  }
}
