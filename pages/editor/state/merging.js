/** Changes that reach a draft from outside: new suggestions, a neighbour's save, a new cut. */

import {
  absorb,
  distinct,
  fromLabels,
  including,
  isSuggestion,
  keyOf,
  linkKey,
  ownSpans,
  randomId,
  removeSpan,
  signature,
  spanOf,
  toLabels,
  touches,
} from "./draft.js";
import { overlaps, within } from "./words.js";

/** @import {Draft, Entry, Item, Labels, Range, Relation} from "../types.js" */

/** Copy relations, and any span that they need, from other labels. */
function graft(draft, labels, relations, sentence) {
  for (const relation of relations) {
    let head, tail;
    [draft, head] = including(draft, spanOf(labels, relation.head), sentence);
    [draft, tail] = including(draft, spanOf(labels, relation.tail), sentence);
    draft = { ...draft, links: [...draft.links, { ...relation, id: randomId(), head, tail }] };
  }
  return { ...draft, links: distinct(draft.links) };
}

/**
 * Replace the suggested relations. A pair of spans that a person has ruled on is left alone.
 * @param {Draft} draft @param {Labels} suggested @param {Range} sentence @returns {Draft}
 */
export function withSuggestions(draft, suggested, sentence) {
  const own = draft.links.filter((link) => !isSuggestion(link));
  const ruled = [...own.map((link) => [link.head, link.tail]), ...draft.refused];
  const isChecked = (span) => span.anchor || draft.checked.includes(keyOf(span));
  const offers = (suggested.relations ?? []).map((relation) => ({ confidence: 1, ...relation }));
  const next = graft({ ...draft, links: [] }, suggested, offers, sentence);
  const isOpen = (link) =>
    !ruled.some((pair) => pair.every((id) => touches(link, id))) &&
    !(isChecked(spanOf(next, link.head)) && isChecked(spanOf(next, link.tail)));
  // A suggestion that stands keeps its id, so that it stays selected.
  const ids = new Map(draft.links.map((link) => [linkKey(draft, link), link.id]));
  const fresh = next.links
    .filter(isOpen)
    .map((link) => ({ ...link, id: ids.get(linkKey(next, link)) ?? link.id }));
  return { ...next, links: [...own, ...fresh], suggestedFor: signature(draft) };
}

/**
 * Follow the save of another sentence: its spans as anchors, and its relations into this one.
 * @param {Draft} draft @param {Entry} entry @param {Range} sentence @returns {Draft}
 */
function afterNeighbour(draft, { save, item }, sentence) {
  const keys = (labels) => new Set(labels.relations?.map((link) => linkKey(labels, link)));
  const [shown, saved] = [keys(save.shown), keys(save.labels)];
  const isRemoved = (key) => shown.has(key) && !saved.has(key);
  let next = { ...draft, links: draft.links.filter((link) => !isRemoved(linkKey(draft, link))) };
  const spans = ownSpans(save.labels);
  for (const anchor of draft.spans.filter((span) => within(span, item))) {
    if (spans.some((span) => keyOf(span) === keyOf(anchor))) continue;
    const heir = spans.find((span) => overlaps(span, anchor));
    if (heir) {
      const [grown, id] = including(next, heir, sentence);
      next = absorb(grown, anchor.id, id);
    } else next = removeSpan(next, anchor.id);
  }
  // The neighbour saw this sentence's spans as they were then. A span is never added twice over.
  const nearest = (span) =>
    ownSpans(next).find((own) => keyOf(own) === keyOf(span)) ??
    ownSpans(next).find((own) => overlaps(own, span));
  const ends = save.labels.spans.map((span) => ({ ...(nearest(span) ?? span), id: span.id }));
  const reaching = (save.labels.relations ?? []).filter((link) =>
    ends.some((span) => touches(link, span.id) && within(span, sentence)),
  );
  return graft(next, { spans: ends }, reaching, sentence);
}

/**
 * The saves that the server had not stored when it built an item.
 * @param {Item} item
 * @param {Entry[]} entries
 */
const missedBy = (item, entries) =>
  entries.filter(
    (entry) =>
      entry.item.document.id === item.document.id &&
      entry.save.status !== "skipped" &&
      !entry.error &&
      (entry.stored ?? Infinity) >= item.fetched,
  );

/**
 * An item as the server would build it after this save.
 * @param {Item} item
 * @param {Entry} entry
 * @returns {Item}
 */
function patched(item, entry) {
  const { save } = entry;
  if (save.sentence === item.id) {
    return {
      ...item,
      labels: save.labels,
      origin: "saved",
      state: save.status,
      note: save.note,
      parent: save.id,
    };
  }
  if (save.status !== "done") return item;
  const update = (neighbour) =>
    neighbour.id === save.sentence
      ? { ...neighbour, checked: true, spans: ownSpans(save.labels) }
      : neighbour;
  const labels = toLabels(afterNeighbour(fromLabels(item.labels, false), entry, item));
  return { ...item, labels, before: item.before.map(update), after: item.after.map(update) };
}

/**
 * An item, and the draft made from it, brought up to date with this browser's saves.
 * @param {{item: Item, draft?: Draft}} fetched @param {Entry[]} entries
 */
export function caughtUp({ item, draft }, entries) {
  for (const entry of missedBy(item, entries)) {
    const { sentence, status } = entry.save;
    item = patched(item, entry);
    if (draft && sentence !== item.id && status === "done")
      draft = afterNeighbour(draft, entry, item);
  }
  return { item, draft };
}

/**
 * The draft for a sentence that a merge or split made. Where it covers the old sentence it holds
 * what was on screen, and elsewhere what the server sent.
 * @param {Draft} draft @param {Range} old @param {Range} item @param {Draft} sent @returns {Draft}
 */
export function carriedOver(draft, old, item, sent) {
  const spans = draft.spans.map(({ anchor, ...span }) =>
    within(span, item) ? span : { ...span, anchor: true },
  );
  const links = draft.links.filter((link) =>
    spans.some((span) => !span.anchor && touches(link, span.id)),
  );
  let next = { ...draft, spans, links, checked: [...draft.checked, ...sent.checked] };
  for (const span of ownSpans(sent)) if (!overlaps(span, old)) [next] = including(next, span, item);
  const elsewhere = sent.links.filter(
    (link) => !sent.spans.some((span) => touches(link, span.id) && overlaps(span, old)),
  );
  next = graft(next, sent, elsewhere, item);
  return { ...next, suggestedFor: signature(next) };
}
