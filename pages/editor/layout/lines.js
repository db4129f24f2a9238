/**
 * Where the words and spans go along each line. A span is a card with its type under its words,
 * and the words spread out to make room, so types can never collide. Relations play no part
 * here: when they change, no word moves sideways.
 */

import { between, overlaps, rangesOf, slice, within } from "../state/words.js";

/** @import {Passage, Range, Span} from "../types.js" */

/**
 * @typedef {Range & {text: string, width: number, before: number, after: number, x: number, row:
 *   number}} Piece
 *   Text with no token or span edge inside it. `before` and `after` are room for the cards around
 * it.
 * @typedef {{span: Span, row: number, left: number, right: number, depth: number, opens: boolean,
 *   closes: boolean, tagged: boolean}} Card
 *   A span, or its part on one row. `depth` counts the levels of spans inside it.
 * @typedef {(text: string, font: "text" | "tag") => number} Measure
 */

const PADDING = 5;
const GAP = 1.5;
const LONGEST_PIECE = 24;

/** @param {Passage} passage @param {Span[]} spans @param {Measure} measure @returns {Piece[]} */
function cutPieces(passage, spans, measure) {
  const edges = [passage, ...spans.flatMap(rangesOf)].flatMap(({ start, end }) => [start, end]);
  // A token wider than the line has to break somewhere.
  for (const [start, end] of passage.tokens) {
    for (let at = start; at < end; at += LONGEST_PIECE) edges.push(at);
    edges.push(end);
  }
  return between(edges).map((range) => {
    const text = slice(passage, range.start, range.end).replace(/\s/g, " ");
    return {
      ...range,
      text,
      width: text.trim() ? measure(text, "text") : measure(" ", "text"),
      before: 0,
      after: 0,
    };
  });
}

const outerWidth = (piece) => piece.before + piece.width + piece.after;
const total = (pieces) => pieces.reduce((sum, piece) => sum + outerWidth(piece), 0);

/** Widen each stretch of a span to hold its type, from the innermost out. */
function makeRoom(pieces, spans, measure, width) {
  const marks = spans
    .flatMap((span) => rangesOf(span).map(({ start, end }) => ({ span, start, end })))
    .sort((a, b) => a.end - a.start - (b.end - b.start));
  marks.forEach((mark, index) => {
    mark.pieces = pieces.filter((piece) => within(piece, mark));
    const inner = marks.slice(0, index).filter((other) => overlaps(other, mark));
    mark.depth = Math.max(-1, ...inner.map((other) => other.depth)) + 1;
    const needed = Math.min(measure(mark.span.label, "tag"), width / 2);
    const room = Math.max(needed - total(mark.pieces), 0) / 2 + PADDING;
    const [first, last] = [mark.pieces[0], mark.pieces.at(-1)];
    mark.before = first.before + room;
    mark.after = last.after + room;
    first.before += room + GAP;
    last.after += room + GAP;
  });
  return marks;
}

/**
 * Give each piece its row and place. Lines break at spaces, outside spans and not after a number.
 */
function breakLines(pieces, marks, width) {
  const whole = marks.filter((mark) => total(mark.pieces) < width * 0.6);
  const mayStartLine = (piece, index) =>
    !pieces[index - 1].text.trim() &&
    !/^[\d.,]+$/.test(pieces[index - 2]?.text) &&
    !whole.some((mark) => mark.start < piece.start && piece.start < mark.end);
  let [row, x, first, lastBreak] = [0, 0, 0, 0];
  for (let index = 0; index < pieces.length; index++) {
    const piece = pieces[index];
    if (index > first && mayStartLine(piece, index)) lastBreak = index;
    if (index > first && piece.text.trim() && x + outerWidth(piece) > width) {
      first = lastBreak > first ? lastBreak : index;
      [row, x, index] = [row + 1, 0, first - 1];
      continue;
    }
    Object.assign(piece, { row, x: x + piece.before });
    x += outerWidth(piece);
  }
}

/** @returns {Card[]} */
function cardsOf(mark) {
  const { span, depth, pieces } = mark;
  const cards = [...Map.groupBy(pieces, (piece) => piece.row)].map(([row, part]) => {
    const [first, last] = [part[0], part.at(-1)];
    return {
      span,
      row,
      depth,
      left: first.x - (first === pieces[0] ? mark.before : first.before),
      right: last.x + last.width + (last === pieces.at(-1) ? mark.after : last.after),
      opens: first.start === span.start,
      closes: last.end === span.end,
      tagged: false,
    };
  });
  cards.reduce((a, b) => (b.right - b.left > a.right - a.left ? b : a)).tagged = true;
  return cards;
}

/** @param {Passage} passage @param {Span[]} spans @param {number} width @param {Measure} measure */
export function layOutLines(passage, spans, width, measure) {
  const pieces = cutPieces(passage, spans, measure);
  const marks = makeRoom(pieces, spans, measure, width);
  breakLines(pieces, marks, width);
  return { pieces, cards: marks.flatMap(cardsOf) };
}
