/**
 * Routes the relations. An arc rises from a card to a lane above its row. One that joins two rows
 * runs on down the margin, unbroken, and one to another sentence leaves by the margin.
 * A label takes up room in its lane as the line does, so labels can never collide.
 */

/** @import {Card, Measure} from "./lines.js" */

/**
 * @typedef {{card: Card, x: number, toward: number}} Port Where an arc meets a card.
 * @typedef {{row: number, left: number, right: number, ports: Port[], lane: number, label?: {left:
 *   number, right: number}}} Run
 *   An arc's level stretch on one row.
 * @typedef {object} Arc
 * @property {import("../types.js").Link} link
 * @property {string} text
 * @property {(Port | "above" | "below")[]} ends Head and tail.
 * @property {Run[]} runs In the order of `ends`.
 * @property {number} [margin] The x at which it runs up or down the margin.
 */

export const MARGIN = 26;
const LABEL_PADDING = 4;
const CLEARANCE = 3;

const middle = (card) => (card.left + card.right) / 2;

/** Each arc's ends, and the margin that it takes: -1 for the left, 1 for the right, 0 for none. */
function plan(link, text, ends, width) {
  const cards = ends.filter((end) => typeof end !== "string");
  const inRow = cards.length === 2 && cards[0].row === cards[1].row;
  const mean = cards.reduce((sum, card) => sum + middle(card), 0) / cards.length;
  const side = inRow ? 0 : mean < width / 2 ? -1 : 1;
  const toward = (index) => (side ? side * 1e6 : middle(ends[1 - index]));
  return {
    link,
    text,
    side,
    ends: ends.map((card, index) =>
      typeof card === "string" ? card : { card, toward: toward(index) },
    ),
  };
}

/** Spread the arcs along a card, in the order that keeps them from crossing. */
function placePorts(arcs) {
  const ports = arcs.flatMap((arc) => arc.ends).filter((end) => typeof end !== "string");
  for (const [card, own] of Map.groupBy(ports, (port) => port.card)) {
    const goesRight = (port) => Number(port.toward > middle(card));
    own.sort((a, b) => goesRight(a) - goesRight(b) || b.toward - a.toward);
    const step = Math.min((card.right - card.left - 12) / Math.max(own.length - 1, 1), 13);
    own.forEach((port, index) =>
      Object.assign(port, {
        x: middle(card) + (index - (own.length - 1) / 2) * step,
        crowd: own.length,
      }),
    );
  }
}

/** Give each arc in a margin a track of its own, where they pass the same rows. */
function placeMargins(arcs, width) {
  const rowOf = (end) => (end === "above" ? -1 : end === "below" ? 1e6 : end.card.row);
  const reach = (arc) => arc.ends.map(rowOf).sort((a, b) => a - b);
  for (const side of [-1, 1]) {
    const own = arcs
      .filter((arc) => arc.side === side)
      .sort((a, b) => reach(a)[1] - reach(a)[0] - (reach(b)[1] - reach(b)[0]));
    const tracks = [];
    for (const arc of own) {
      const apart = (other) => reach(other)[1] < reach(arc)[0] || reach(arc)[1] < reach(other)[0];
      const free = tracks.find((track) => track.every(apart));
      if (free) free.push(arc);
      else tracks.push([arc]);
    }
    const step = Math.min(6, (MARGIN - 12) / tracks.length);
    tracks.forEach((track, index) => {
      for (const arc of track) arc.margin = (side > 0 ? width : 0) + side * (9 + index * step);
    });
  }
}

/** @returns {Run[]} The label goes with the less crowded end, where it is plain whose it is. */
function runsOf(arc, measure, width) {
  const ports = arc.ends.filter((end) => typeof end !== "string");
  const quiet = ports.reduce((a, b) => (b.crowd < a.crowd ? b : a));
  const run = (own, xs) => ({
    row: own[0].card.row,
    left: Math.min(...xs),
    right: Math.max(...xs),
    ports: own,
    ...(own.includes(quiet) && {
      near: quiet.x,
      labelWidth: Math.min(measure(arc.text, "tag") + 2 * LABEL_PADDING, width),
    }),
  });
  return arc.side
    ? ports.map((port) => run([port], [port.x, arc.margin]))
    : [
        run(
          ports,
          ports.map((port) => port.x),
        ),
      ];
}

/** The places along a run where its label could stand, best first. */
function labelPlaces({ left, right, near, labelWidth }, width) {
  const slack = right - left - labelWidth;
  const inset = Math.min(slack / 2, 16);
  const best =
    slack < 90 ? left + slack / 2 : near === left ? left + inset : right - inset - labelWidth;
  const [from, to] =
    slack > 12
      ? [left + 6, right - 6 - labelWidth]
      : [left + Math.min(slack, 0) - 4, left + Math.max(slack, 0) + 4];
  const places = [best];
  for (let at = from; at <= to; at += 4) places.push(at);
  return places
    .sort((a, b) => Math.abs(a - best) - Math.abs(b - best))
    .map((at) => Math.max(Math.min(at, width - labelWidth), 0))
    .map((at) => ({ left: at, right: at + labelWidth }));
}

/**
 * Put a row's runs in lanes, shortest lowest, with labels clear of other arcs' legs where possible.
 */
function stack(runs, width) {
  const lanes = [];
  for (const run of runs.sort((a, b) => a.right - a.left - (b.right - b.left))) {
    const places = run.labelWidth ? labelPlaces(run, width) : [undefined];
    const extent = (label) => ({
      left: Math.min(run.left, label?.left ?? Infinity),
      right: Math.max(run.right, label?.right ?? 0),
    });
    for (let lane = 0; run.lane === undefined; lane++) {
      const taken = (lanes[lane] ??= []);
      const fits = (label) => {
        const { left, right } = extent(label);
        return taken.every(
          (other) => other.right + CLEARANCE <= left || right + CLEARANCE <= other.left,
        );
      };
      const free = places.filter(fits);
      if (!free.length) continue;
      const legs = runs
        .filter((other) => other !== run && !(other.lane < lane))
        .flatMap((other) => other.ports);
      run.label =
        free.find((label) => !legs.some(({ x }) => label?.left - 2 < x && x < label?.right + 2)) ??
        free[0];
      run.lane = lane;
      taken.push(extent(run.label));
    }
  }
}

/**
 * @param {{link: object, text: string, ends: (Card | "above" | "below")[]}[]} wanted
 * @param {number} width @param {Measure} measure @returns {Arc[]}
 */
export function routeArcs(wanted, width, measure) {
  const arcs = wanted.map(({ link, text, ends }) => plan(link, text, ends, width));
  placePorts(arcs);
  placeMargins(arcs, width);
  for (const arc of arcs) arc.runs = runsOf(arc, measure, width);
  for (const runs of Map.groupBy(
    arcs.flatMap((arc) => arc.runs),
    (run) => run.row,
  ).values())
    stack(runs, width);
  return arcs;
}
