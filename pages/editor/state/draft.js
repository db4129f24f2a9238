/** The curator's edits, as pure functions from one draft to the next. */

import { overlaps, within } from "./words.js";

/** @import {Draft, Labels, Link, Range, Span} from "../types.js" */

const DOUBTFUL_BELOW = 0.8;

/** `crypto.randomUUID` is missing on plain HTTP. */
export const randomId = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) =>
    byte.toString(16).padStart(2, "0"),
  ).join("");

// Equal labels give equal drafts, so that a sentence drawn ahead need not be drawn again.
const LINK_ID = randomId();

/** What makes two spans the same, whatever their ids. @param {Span} span */
export const keyOf = (span) =>
  JSON.stringify([span.start, span.end, span.label, span.fragments ?? []]);

/** @param {Span | Link} mark */
export const isSuggestion = (mark) => mark.confidence != null;

/** @param {Span | Link} mark */
export const isDoubtful = (mark) => isSuggestion(mark) && mark.confidence < DOUBTFUL_BELOW;

/** The same span or relation, as the curator's own. */
export const confirmed = ({ confidence, ...mark }) => mark;

/** The spans of the sentence itself. @param {{spans: Span[]}} labels */
export const ownSpans = (labels) => labels.spans.filter((span) => !span.anchor);

/** @param {{spans: Span[]}} labels */
export const signature = (labels) => ownSpans(labels).map(keyOf).sort().join();

/** @param {{spans: Span[]}} labels @param {string} id */
export const spanOf = (labels, id) => labels.spans.find((span) => span.id === id);

/** @param {Link} link @param {string} id */
export const touches = (link, id) => link.head === id || link.tail === id;

/** What makes two relations the same, whatever their ids. */
export const linkKey = (labels, link) =>
  keyOf(spanOf(labels, link.head)) + keyOf(spanOf(labels, link.tail)) + link.label;

/** @param {Labels} labels @param {boolean} checked Whether a person saved them. @returns {Draft} */
export function fromLabels(labels, checked) {
  const own = checked ? confirmed : (mark) => mark;
  return {
    // An imported suggestion may come with no confidence.
    spans: labels.spans.map((span) => own({ confidence: 1, ...span })),
    links: (labels.relations ?? []).map((link, index) => own({ ...link, id: LINK_ID + index })),
    refused: [],
    checked: checked && labels.relations ? ownSpans(labels).map(keyOf) : [],
    suggestedFor: signature(labels),
  };
}

/** @param {Draft} draft @returns {Labels} */
export function toLabels(draft) {
  return {
    spans: draft.spans.filter(
      (span) => !span.anchor || draft.links.some((link) => touches(link, span.id)),
    ),
    relations: draft.links.map(({ id, ...relation }) => relation),
  };
}

/** Give the relations of one span to another, and drop the first. @param {Draft} draft */
export function absorb(draft, goneId, heirId) {
  const heir = (id) => (id === goneId ? heirId : id);
  const links = draft.links.map((link) => ({
    ...link,
    head: heir(link.head),
    tail: heir(link.tail),
  }));
  return {
    ...draft,
    spans: draft.spans.filter((span) => span.id !== goneId),
    links: distinct(links.filter((link) => link.head !== link.tail)),
    refused: draft.refused.map((pair) => pair.map(heir)),
  };
}

/** Of two equal relations, the curator's own stays. @param {Link[]} links */
export function distinct(links) {
  const kept = new Map();
  for (const link of links) {
    const key = JSON.stringify([link.head, link.tail, link.label]);
    if (!kept.has(key) || isSuggestion(kept.get(key))) kept.set(key, link);
  }
  return [...kept.values()];
}

/**
 * Add a span, or change the one with its id. It takes the place, and the relations, of any
 * suggestion that it plainly corrects: a doubtful one, one of the same type or extent, one that it
 * cuts across, or one that it has been stretched over. Other overlapping spans stay, nested.
 * @param {Draft} draft @param {Span} span
 */
export function putSpan(draft, span) {
  const old = spanOf(draft, span.id);
  const moved = !old || old.start !== span.start || old.end !== span.end;
  const corrects = (other) =>
    overlaps(other, span) &&
    (isDoubtful(other) ||
      other.label === span.label ||
      within(other, span) === within(span, other) ||
      (old && !overlaps(other, old)));
  const others = draft.spans.filter((other) => other !== old);
  return others
    .filter(
      (other) => keyOf(other) === keyOf(span) || (moved && isSuggestion(other) && corrects(other)),
    )
    .reduce((next, other) => absorb(next, other.id, span.id), {
      ...draft,
      spans: [...others, confirmed(span)],
    });
}

/**
 * A span with new outer edges. Fragments left outside them go.
 * @param {Span} span
 * @param {Range} range
 */
export function resized({ fragments = [], ...span }, { start, end }) {
  const kept = fragments.filter(([from, to]) => from < end && start < to).map((pair) => [...pair]);
  if (kept.length < 2) return { ...span, start, end };
  kept[0][0] = start;
  kept.at(-1)[1] = end;
  return { ...span, start, end, fragments: kept };
}

/** @param {Draft} draft @param {string} id */
export const removeSpan = (draft, id) => ({
  ...draft,
  spans: draft.spans.filter((span) => span.id !== id),
  links: draft.links.filter((link) => !touches(link, id)),
  suggestedFor: null,
});

/** Add a relation, or change the one with its id. @param {Draft} draft @param {Link} link */
export function putLink(draft, link) {
  return {
    ...draft,
    links: distinct([confirmed(link), ...draft.links.filter(({ id }) => id !== link.id)]),
  };
}

/** @param {Draft} draft @param {Link} link */
export const removeLink = (draft, link) => ({
  ...draft,
  links: draft.links.filter(({ id }) => id !== link.id),
  refused: [...draft.refused, [link.head, link.tail]],
});

/**
 * The draft's own copy of a span from elsewhere, which is added if there is none.
 * @param {Draft} draft @param {Span} span @param {Range} sentence @returns {[Draft, string]}
 */
export function including(draft, { anchor, ...span }, sentence) {
  const found = draft.spans.find((each) => keyOf(each) === keyOf(span));
  if (found) return [draft, found.id];
  const id = randomId();
  const added = within(span, sentence) ? { ...span, id } : { ...confirmed(span), id, anchor: true };
  return [{ ...draft, spans: [...draft.spans, added] }, id];
}
