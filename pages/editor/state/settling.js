/** Review: building the settled labels from the curators' opinions. */

import {
  absorb,
  fromLabels,
  including,
  keyOf,
  ownSpans,
  putLink,
  randomId,
  spanOf,
  touches,
} from "./draft.js";
import { overlaps } from "./words.js";

/** @import {Draft, Opinion} from "../types.js" */
/** @import {Sheet} from "./sheet.js" */

/** @param {Sheet} sheet @param {Opinion} opinion */
export function adopt(sheet, opinion) {
  sheet.edit(fromLabels(opinion.labels, true), null);
}

/** A span from an opinion takes the place, and the relations, of those that it contradicts. */
function withSpan(sheet, draft, opinion, span) {
  const [grown, id] = including(draft, span, sheet.item);
  const shared = new Set(opinion.spans.map(keyOf));
  const rivals = ownSpans(grown).filter((own) => overlaps(own, span) && !shared.has(keyOf(own)));
  return [rivals.reduce((next, rival) => absorb(next, rival.id, id), grown), id];
}

/** A relation from an opinion replaces whatever joins the same two spans. */
function withLink(sheet, draft, opinion, link) {
  const [withHead, head] = withSpan(sheet, draft, opinion, spanOf(opinion, link.head));
  const [next, tail] = withSpan(sheet, withHead, opinion, spanOf(opinion, link.tail));
  const id = next.links.find((old) => touches(old, head) && touches(old, tail))?.id ?? randomId();
  return [putLink(next, { ...link, id, head, tail }), id];
}

/**
 * Take one span or relation from an opinion. A span that is new here brings its relations along.
 * @param {Sheet} sheet @param {Draft} opinion @param {string} markId
 */
export function borrow(sheet, opinion, markId) {
  const span = spanOf(opinion, markId);
  if (!span) {
    const [draft, id] = withLink(
      sheet,
      sheet.draft,
      opinion,
      opinion.links.find((link) => link.id === markId),
    );
    return sheet.edit(draft, { kind: "link", id });
  }
  const isNew = !ownSpans(sheet.draft).some((own) => overlaps(own, span));
  let [draft, id] = withSpan(sheet, sheet.draft, opinion, span);
  const isHere = (end) => end.anchor || draft.spans.some((own) => keyOf(own) === keyOf(end));
  for (const link of isNew ? opinion.links.filter((each) => touches(each, markId)) : []) {
    if ([link.head, link.tail].every((end) => isHere(spanOf(opinion, end))))
      [draft] = withLink(sheet, draft, opinion, link);
  }
  sheet.edit(draft, { kind: "span", id });
}

/**
 * The ids of an opinion's spans and relations that another opinion lacks. A relation is no
 * difference just because one of its spans is.
 * @param {Draft} opinion @param {Draft[]} all
 */
export function differences(opinion, all) {
  const hasSpan = (span) => (other) => other.spans.some((each) => keyOf(each) === keyOf(span));
  const hasLink = (link) => (other) => {
    const endsMeet = (each) =>
      ["head", "tail"].every((end) =>
        overlaps(spanOf(other, each[end]), spanOf(opinion, link[end])),
      );
    return other.links.some((each) => each.label === link.label && endsMeet(each));
  };
  const spans = ownSpans(opinion).filter((span) => !all.every(hasSpan(span)));
  const links = opinion.links.filter((link) => !all.every(hasLink(link)));
  return new Set([...spans, ...links].map(({ id }) => id));
}
