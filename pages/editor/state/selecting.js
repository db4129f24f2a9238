/** Moving the selection without a mouse. */

import { isDoubtful, ownSpans, spanOf, touches } from "./draft.js";
import { byPosition, overlaps, rangesOf, slice, tokensOf } from "./words.js";

/** @import {Draft, Link, Range, Selection, Span} from "../types.js" */
/** @import {Kinds} from "./kinds.js" */
/** @import {Sheet} from "./sheet.js" */

const HINT_KEYS = [..."asdfghjklqwertyuiopzxcvbnm"];

/** @param {Span | Link | Range} target @returns {Selection} */
export const selectionOf = (target) =>
  target.id === undefined
    ? { kind: "text", start: target.start, end: target.end }
    : { kind: "head" in target ? "link" : "span", id: target.id };

/** Every span, and every word outside the spans, in reading order. @param {Sheet} sheet */
function stops({ item, draft }) {
  const spans = ownSpans(draft);
  const covered = spans.flatMap(rangesOf);
  const words = tokensOf(item, spans).filter(
    (token) => !covered.some((range) => overlaps(range, token)),
  );
  return [...spans, ...words].sort(byPosition);
}

/** The relations in reading order. @param {Draft} draft */
export function orderedLinks(draft) {
  const starts = (link) =>
    [link.head, link.tail].map((id) => spanOf(draft, id).start).sort((a, b) => a - b);
  return draft.links.toSorted((a, b) => starts(a)[0] - starts(b)[0] || starts(a)[1] - starts(b)[1]);
}

/** The entry after or before the one at `index`, going round. An index of -1 starts at an end. */
const around = (list, index, step) =>
  list.at(index < 0 ? Math.min(step, 0) : (index + step) % list.length);

/** @param {Sheet} sheet @param {1 | -1} step @param {boolean} spansOnly */
export function stepAcross(sheet, step, spansOnly = false) {
  const { link, draft, selection } = sheet;
  if (link) {
    const ends = [selection.via, link.head, link.tail].map((id) => spanOf(draft, id));
    sheet.selection = selectionOf(ends.find((span) => span && !span.anchor));
    return;
  }
  const all = stops(sheet).filter((stop) => !spansOnly || stop.id !== undefined);
  const here = sheet.range;
  const beyond = () =>
    step > 0
      ? all.find((stop) => stop.start >= here.end)
      : all.findLast((stop) => stop.end <= here.start);
  const next = (here && !sheet.span && beyond()) || around(all, all.indexOf(sheet.span), step);
  if (next) sheet.selection = selectionOf(next);
}

/**
 * Step through the selected span's relations, or through all.
 * @param {Sheet} sheet
 * @param {1 | -1} step
 */
export function stepLinks(sheet, step) {
  const via = sheet.span?.id ?? sheet.selection?.via;
  const all = orderedLinks(sheet.draft);
  const own = all.filter((link) => touches(link, via));
  const links = own.length ? own : all;
  const next = around(links, links.indexOf(sheet.link), step);
  if (next) sheet.selection = { kind: "link", id: next.id, via: own.length ? via : undefined };
}

/**
 * Select the next doubtful suggestion. Spans come first, as fixing one changes the relations.
 * @param {Sheet} sheet @param {1 | -1} step @returns {boolean} Whether there was one.
 */
export function stepDoubtful(sheet, step) {
  const here = sheet.span ?? sheet.link;
  const marks = [...ownSpans(sheet.draft).sort(byPosition), ...orderedLinks(sheet.draft)];
  if (!marks.some(isDoubtful)) return false;
  const stopsHere = marks.filter((mark) => isDoubtful(mark) || mark === here);
  const next = around(stopsHere, stopsHere.indexOf(here), step);
  sheet.selection = selectionOf(next);
  return true;
}

/** Codes of which none begins another, as short as the count allows. @param {number} count */
function codes(count) {
  const all = [...HINT_KEYS];
  while (all.length < count) {
    const shortest = all.findLastIndex((code) => code.length === all[0].length);
    all.splice(shortest, 1, ...HINT_KEYS.map((key) => all[shortest] + key));
  }
  return all;
}

/** @param {(Span | Link | Range)[]} places */
function hintsFor(places, linking) {
  const letters = codes(places.length);
  return {
    linking,
    typed: "",
    targets: places.map((target, index) => ({ code: letters[index], target })),
  };
}

/** Put a letter on every span, relation and word. @param {Sheet} sheet */
export function showJumpHints(sheet) {
  const isWord = ({ start, end }) => /[^.,;:()]/.test(slice(sheet.item, start, end));
  const words = stops(sheet).filter((stop) => stop.id === undefined && isWord(stop));
  sheet.hints = hintsFor(
    [...ownSpans(sheet.draft).sort(byPosition), ...orderedLinks(sheet.draft), ...words],
    false,
  );
}

/**
 * Put a letter on every span that the selected one may link to.
 * @param {Sheet} sheet
 * @param {Kinds} kinds
 */
export function showLinkHints(sheet, kinds) {
  const { item, draft, span } = sheet;
  const nearestFirst = [
    item.before.at(-1),
    item.after[0],
    ...item.before.slice(0, -1),
    ...item.after.slice(1),
  ];
  const places = [
    ...ownSpans(draft).sort(byPosition),
    ...nearestFirst.flatMap((each) => each?.spans ?? []),
  ].filter((other) => other !== span && kinds.joining(span.label, other.label).length);
  if (!places.length) return `Nothing here can be linked to ${span.label}.`;
  sheet.hints = hintsFor(places, true);
}
