/** A sentence with its labels as plain geometry, in pixels from the top left of its first line. */

import { keyOf, ownSpans, spanOf } from "../state/draft.js";
import { overlaps, slice, wordsOf } from "../state/words.js";
import { routeArcs } from "./arcs.js";
import { layOutLines } from "./lines.js";

/** @import {Draft, Item, Link, Range, Span} from "../types.js" */
/** @import {Measure} from "./lines.js" */
/** @typedef {ReturnType<typeof layOut>} Figure */

export const TEXT_HEIGHT = 26;
export const TAG_HEIGHT = 15;
const LANE_HEIGHT = 18;
const FIRST_LANE = 17;
const ROW_GAP = 10;
const NESTING = 3;

const shortened = (words) =>
  Array.from(words).length > 22 ? `${Array.from(words).slice(0, 20).join("")}…` : words;

/** What each relation joins and says. An end in another sentence is named in the label. */
function wantedArcs(item, draft, cards) {
  return draft.links.map((link) => {
    const spans = [link.head, link.tail].map((id) => spanOf(draft, id));
    const far = spans.find((span) => span.anchor);
    const place = (span) =>
      cards.find((card) => card.span === span && card.tagged) ??
      (span.start < item.start ? "above" : "below");
    const text = far
      ? `${link.label} ${far === spans[0] ? "from" : "to"} “${shortened(wordsOf(item, far))}”`
      : link.label;
    return { link, text, ends: spans.map(place) };
  });
}

/**
 * @param {Item} item @param {Draft} draft @param {number} width @param {Measure} measure
 * @param {number[]} leastLanes Lanes to keep on each row, so that an edit does not pull the text
 *   up.
 */
export function layOut(item, draft, width, measure, leastLanes = []) {
  const { pieces, cards } = layOutLines(item, ownSpans(draft), width, measure);
  const arcs = routeArcs(wantedArcs(item, draft, cards), width, measure);
  const runs = arcs.flatMap((arc) => arc.runs);

  let height = 0;
  const rows = Array.from({ length: pieces.at(-1).row + 1 }, (_, row) => {
    const lanes = Math.max(
      leastLanes[row] ?? 0,
      ...runs.filter((run) => run.row === row).map((run) => run.lane + 1),
    );
    const depth = Math.max(
      0,
      ...cards.filter((card) => card.row === row).map((card) => card.depth),
    );
    const floor = height + ROW_GAP + (lanes ? FIRST_LANE + (lanes - 0.5) * LANE_HEIGHT : 0);
    const top = floor + depth * NESTING;
    height = top + TEXT_HEIGHT + (depth + 1) * (TAG_HEIGHT + NESTING);
    return { lanes, floor, top, bottom: height };
  });
  height += ROW_GAP;

  for (const card of cards) {
    card.top = rows[card.row].top - card.depth * NESTING;
    card.bottom =
      rows[card.row].top + TEXT_HEIGHT + TAG_HEIGHT + 2 + card.depth * (TAG_HEIGHT + NESTING);
  }
  for (const run of runs) run.y = rows[run.row].floor - FIRST_LANE - run.lane * LANE_HEIGHT;
  for (const arc of arcs) {
    const [head, tail] = arc.ends.map((end) => {
      if (typeof end === "string") return [[arc.margin, end === "above" ? 0 : height]];
      const { y } = arc.runs.find((run) => run.ports.includes(end));
      return [[end.x, end.card.top], [end.x, y], ...(arc.side ? [[arc.margin, y]] : [])];
    });
    const { label, y } = arc.runs.find((run) => run.label);
    Object.assign(arc, { points: [...head, ...tail.reverse()], label: { ...label, y } });
  }

  /** Where a character starts, within the piece that holds it. */
  const xOf = (piece, offset) =>
    piece.x +
    (offset >= piece.end
      ? piece.width
      : offset <= piece.start
        ? 0
        : measure(slice(item, piece.start, offset), "text"));

  return {
    width,
    height,
    rows,
    pieces,
    cards,
    arcs,

    /** The boxes around some text, one for each row. @param {Range} range */
    boxes({ start, end }) {
      const touched = pieces.filter((piece) => piece.start < end && start < piece.end);
      return [...Map.groupBy(touched, (piece) => piece.row)].map(([row, part]) => ({
        left: xOf(part[0], start),
        right: xOf(part.at(-1), end),
        top: rows[row].top,
        bottom: rows[row].top + TEXT_HEIGHT,
      }));
    },

    /**
     * Where to put a hint, if the target is in this sentence.
     * @param {Span | Link | Range} target
     */
    cornerOf(target) {
      const label = arcs.find((arc) => arc.link.id === target.id)?.label;
      if (label) return { left: label.left - 11, top: label.y + 3 };
      const box =
        cards.find((card) => keyOf(card.span) === keyOf(target)) ?? this.boxes(target)[0];
      return box && { left: box.left, top: box.top };
    },

    /** The token or character nearest to a point, and how far off it is. @param {Range[]} units */
    nearest(units, x, y) {
      const away = (at, low, high) => Math.max(low - at, at - high, 0);
      const rowAway = ({ top, bottom }) => away(y, top, bottom);
      const row = rows.reduce((a, b) => (rowAway(b) < rowAway(a) ? b : a));
      const line = pieces.filter((piece) => rows[piece.row] === row);
      return units
        .filter((unit) => overlaps(unit, { start: line[0].start, end: line.at(-1).end }))
        .flatMap((unit) => this.boxes(unit).map((box) => ({ unit, box })))
        .filter(({ box }) => box.top === row.top)
        .map(({ unit, box }) => ({
          unit,
          distance: Math.hypot(away(x, box.left, box.right), away(y, box.top, box.bottom)),
        }))
        .reduce((a, b) => (b.distance < a.distance ? b : a), {
          unit: units[0],
          distance: Infinity,
        });
    },
  };
}
