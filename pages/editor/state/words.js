/** Text by document offsets. JavaScript counts 𝛼 as two characters, and offsets count it as one. */

/** @import {Item, Passage, Range, Span} from "../types.js" */

const codePoints = new WeakMap();

/** @param {Passage} passage @param {number} start @param {number} end */
export function slice(passage, start, end) {
  if (!codePoints.has(passage)) codePoints.set(passage, Array.from(passage.text));
  return codePoints
    .get(passage)
    .slice(start - passage.start, end - passage.start)
    .join("");
}

/** @param {Range} a @param {Range} b */
export const overlaps = (a, b) => a.start < b.end && b.start < a.end;

/** @param {Range} inner @param {Range} outer */
export const within = (inner, outer) => outer.start <= inner.start && inner.end <= outer.end;

/** Reading order, with an outer span before those inside it. @param {Range} a @param {Range} b */
export const byPosition = (a, b) => a.start - b.start || b.end - a.end;

/** @param {Span} span @returns {Range[]} */
export const rangesOf = (span) =>
  span.fragments?.length ? span.fragments.map(([start, end]) => ({ start, end })) : [span];

/** The words of a span in this sentence or a neighbour. @param {Item} item @param {Span} span */
export function wordsOf(item, span) {
  const passage = [item, ...item.before, ...item.after].find((each) => within(span, each));
  if (!passage) return span.label;
  return rangesOf(span)
    .map(({ start, end }) => slice(passage, start, end))
    .join(" … ");
}

/** The ranges between sorted, distinct edges. @param {number[]} edges @returns {Range[]} */
export function between(edges) {
  const sorted = [...new Set(edges)].sort((a, b) => a - b);
  return sorted.slice(1).map((end, index) => ({ start: sorted[index], end }));
}

/**
 * The tokens, cut wherever a span starts or ends.
 * @param {Passage} passage
 * @param {Span[]} spans
 */
export function tokensOf(passage, spans) {
  const cuts = spans.flatMap(rangesOf).flatMap(({ start, end }) => [start, end]);
  return passage.tokens.flatMap(([start, end]) =>
    between([start, end, ...cuts.filter((cut) => start < cut && cut < end)]),
  );
}

/** Every character but white space. @param {Passage} passage @returns {Range[]} */
export const charactersOf = (passage) =>
  Array.from(passage.text).flatMap((character, index) =>
    character.trim() ? [{ start: passage.start + index, end: passage.start + index + 1 }] : [],
  );

/**
 * A range with one edge moved by one unit, or the same range where it cannot move.
 * @param {Range[]} units @param {Range} range @param {"start" | "end"} edge @param {1 | -1} step
 */
export function nudge(units, range, edge, step) {
  const edges = units.map((unit) => unit[edge]);
  const to =
    step > 0 ? edges.find((at) => at > range[edge]) : edges.findLast((at) => at < range[edge]);
  const moved = { start: range.start, end: range.end, [edge]: to };
  return to !== undefined && moved.start < moved.end ? moved : range;
}

/**
 * Each token with its IOB2 tag. As in an export, the longer of two overlapping spans wins.
 * @param {Passage} passage @param {Span[]} spans
 */
export function bioTags(passage, spans) {
  const flat = [];
  for (const span of spans.toSorted(
    (a, b) => b.end - b.start - (a.end - a.start) || a.start - b.start,
  )) {
    if (!span.fragments?.length && !flat.some((kept) => overlaps(kept, span))) flat.push(span);
  }
  return tokensOf(passage, flat).map((token) => {
    const span = flat.find((each) => overlaps(each, token));
    const tag = span ? `${token.start <= span.start ? "B" : "I"}-${span.label}` : "O";
    return { word: slice(passage, token.start, token.end), tag, label: span?.label };
  });
}
