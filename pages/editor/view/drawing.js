/** Draws a figure: the text, a card for each span, and the arcs with their labels. */

import { MARGIN } from "../layout/arcs.js";
import { layOut, TAG_HEIGHT, TEXT_HEIGHT } from "../layout/figure.js";
import { isDoubtful } from "../state/draft.js";
import { byPosition, wordsOf } from "../state/words.js";
import { h } from "./dom.js";

/** @import {Draft, Item} from "../types.js" */
/** @import {Figure} from "../layout/figure.js" */

const CORNER = 7;
const ARROW = 6;
// Setting a canvas's font is slow, so each of the two fonts keeps a canvas of its own.
const newCanvas = () => document.createElement("canvas").getContext("2d");
const canvases = { text: newCanvas(), tag: newCanvas() };

/** The fonts of a drawing that will stand in `parent`. @param {HTMLElement} parent */
export function fontsOf(parent, textSize) {
  const family = getComputedStyle(parent).fontFamily;
  return { text: `400 ${textSize}px ${family}`, tag: `600 11px ${family}` };
}

/** @param {Item} item @param {Draft} draft @param {number} outerWidth @returns {Figure} */
export function figureOf(item, draft, outerWidth, fonts, leastLanes) {
  for (const [font, canvas] of Object.entries(canvases)) canvas.font = fonts[font];
  const measure = (text, font) => canvases[font].measureText(text).width;
  return layOut(item, draft, Math.max(outerWidth - 2 * MARGIN, 200), measure, leastLanes);
}

export const boxStyle = ({ left, right, top, bottom }) => ({
  left,
  top,
  width: right - left,
  height: bottom - top,
});

/** A line through the points with rounded corners, and an arrowhead at the last. */
function paths(points) {
  const toward = ([x, y], [toX, toY], most) => {
    const length = Math.hypot(toX - x, toY - y) || 1;
    const share = Math.min(most / length, 0.5);
    return [x + (toX - x) * share, y + (toY - y) * share];
  };
  const corners = points
    .slice(1, -1)
    .map(
      (corner, index) =>
        `L${toward(corner, points[index], CORNER)}Q${corner} ${toward(corner, points[index + 2], CORNER)}`,
    );
  const [x, y] = points.at(-1);
  const back = y - Math.sign(y - points.at(-2)[1]) * ARROW;
  return {
    line: `M${points[0]}${corners.join("")}L${x},${back}`,
    arrow: `M${x},${y}L${x - 3.5},${back}H${x + 3.5}Z`,
  };
}

/** The lines flow as one block, so that together they read as the sentence and nothing else. */
function drawText({ pieces, rows, cards }) {
  return [...Map.groupBy(pieces, (piece) => piece.row)].map(([row, own]) =>
    h(
      "div.line",
      {
        style: {
          "margin-top": rows[row].top - (row && rows[row - 1].top + TEXT_HEIGHT),
          "line-height": TEXT_HEIGHT,
        },
      },
      own.map((piece) =>
        h(
          "span",
          {
            "data-start": piece.start,
            class: {
              marked: cards.some(
                (card) => card.row === row && card.left <= piece.x && piece.x < card.right,
              ),
            },
            style: { width: piece.width, "margin-left": piece.before, "margin-right": piece.after },
          },
          piece.text,
        ),
      ),
    ),
  );
}

/**
 * @param {Item} item @param {Figure} figure @param {import("../state/kinds.js").Kinds} kinds
 * @param {object} fonts @param {boolean} live False for a picture that cannot be edited.
 */
export function draw(item, figure, kinds, fonts, live) {
  const cards = figure.cards
    .toSorted((a, b) => byPosition(a.span, b.span))
    .map((card) => {
      const { span } = card;
      const first = card === figure.cards.find((each) => each.span === span && each.tagged);
      return h(
        "div.card",
        {
          "data-span": span.id,
          "data-testid": live && first && "span",
          "data-label": span.label,
          class: { doubtful: isDoubtful(span), continued: !card.opens, continues: !card.closes },
          style: {
            ...boxStyle(card),
            "--type": kinds.colour(span.label),
            "z-index": String(20 - card.depth),
          },
        },
        first && h("span.spoken", {}, `${wordsOf(item, span)} `),
        card.tagged &&
          h("span.tag", { style: { font: fonts.tag, "line-height": TAG_HEIGHT } }, span.label),
      );
    });
  const linkAttributes = ({ link }) => ({
    "data-link": link.id,
    class: { doubtful: isDoubtful(link) },
  });
  const lines = figure.arcs.map((arc) => {
    const { line, arrow } = paths(arc.points);
    return h(
      "g.arc",
      linkAttributes(arc),
      h("path.reach", { d: line }),
      h("path.stroke", { d: line }),
      h("path.arrow", { d: arrow }),
    );
  });
  const labels = figure.arcs.map((arc) => {
    const { left, right, y } = arc.label;
    return h(
      "div.arc-label",
      {
        ...linkAttributes(arc),
        "data-testid": live && "relation-label",
        style: {
          left,
          top: y - TAG_HEIGHT / 2,
          width: right - left,
          font: fonts.tag,
          "line-height": TAG_HEIGHT,
        },
      },
      arc.text,
    );
  });
  const text = h(
    "div.text",
    { "data-testid": live && "sentence", "data-sentence-id": live && item.id },
    drawText(figure),
  );
  return h(
    "div.drawing",
    {
      style: {
        width: figure.width,
        height: figure.height,
        margin: `0 ${MARGIN}px`,
        font: fonts.text,
      },
    },
    text,
    h("div.layer", {}, cards),
    h("svg", { width: figure.width, height: figure.height, "aria-hidden": "true" }, lines),
    h("div.layer", {}, labels),
    h("div.overlay"),
  );
}
