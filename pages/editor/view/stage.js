/** The open sentence between its neighbours, with whatever is selected or being dragged. */

import { keyOf, ownSpans, spanOf, touches } from "../state/draft.js";
import { between, bioTags, slice, within } from "../state/words.js";
import { h, morph, region, steadyRegion } from "./dom.js";
import { boxStyle, draw, figureOf, fontsOf } from "./drawing.js";

/** @import {Neighbour, Range, Span} from "../types.js" */
/** @import {Session} from "../state/session.js" */

/**
 * @typedef {{range: Range} | {from: number[], to: number[], target?: Span, label?: string}} Preview
 *   What letting go of the pointer would select or link.
 */

/** @typedef {{fonts?: object, width?: number}} Metrics Replaced to have them measured again. */

export const TEXT_SIZE = 18;

/** A line between two points that arches over the words between them. */
const bow = (from, to) =>
  `M${from}Q${(from[0] + to[0]) / 2},${Math.min(from[1], to[1]) - 70} ${to}`;

export class Stage {
  /** @type {?import("../layout/figure.js").Figure} */
  figure = null;
  /** @type {?Preview} */
  preview = null;
  /** Each row keeps the most lanes that it has had, so that an edit does not pull the text up. */
  #lanes = { metrics: null, counts: [] };

  /** @param {Session} session @param {import("./spread.js").Spread} spread */
  constructor(session, spread) {
    Object.assign(this, { session, spread });
    const context = (side) =>
      region(
        h(`div.context.${side}`, { tabindex: "-1" }),
        () => [
          JSON.stringify(this.sheet.item[side]),
          spread.draftKey,
          this.sheet.hints,
          session.kinds,
        ],
        () =>
          h(
            "p",
            {},
            this.sheet.item[side].map((neighbour) => this.#neighbour(neighbour)),
          ),
      );
    // What is under the pointer stays the same element when suggestions arrive.
    const sentence = steadyRegion(
      h("div.sentence"),
      () => [spread.draftKey, session.kinds, spread.metrics],
      () => this.#draw(sentence.element),
    );
    const tags = region(
      h("div.tags"),
      () => [spread.draftKey, session.showTags],
      () => session.showTags && this.#tags(),
    );
    this.regions = [context("before"), sentence, tags, context("after")];
    const [before, drawn, ...rest] = this.regions.map(({ element }) => element);
    /** Out of view when the sentence is too long for the window. */
    this.end = h("div.end");
    this.element = h("section.stage", {}, before, drawn, this.end, rest);
  }

  update() {
    for (const each of this.regions) each.update();
    this.#highlight();
    morph(this.overlay, h("div.overlay", {}, this.#marks()));
    const { selection } = this.sheet;
    if (selection && selection !== this.shown)
      this.element
        .querySelector(".card.selected, .arc-label.selected, .selection")
        ?.scrollIntoView({ block: "nearest" });
    this.shown = selection;
  }

  get sheet() {
    return this.spread.sheet;
  }

  get overlay() {
    return this.element.querySelector(".overlay");
  }

  /** A point of the window, in the figure's terms. */
  place(event) {
    const { left, top } = this.overlay.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  }

  /** The span that an element stands for, here or in a neighbour. @returns {Span | undefined} */
  spanAt(element) {
    const { draft, item } = this.sheet;
    const { span, far } = element?.closest(".stage [data-span], .stage [data-far]")?.dataset ?? {};
    return (
      spanOf(draft, span) ??
      [...item.before, ...item.after]
        .flatMap((each) => each.spans)
        .find((each) => keyOf(each) === far)
    );
  }

  /** @param {HTMLElement} place */
  #draw(place) {
    const { sheet, metrics } = this.spread;
    const { kinds } = this.session;
    // Asking the browser for these makes it lay the page out, so it is not done for each sentence.
    const fonts = (metrics.fonts ??= fontsOf(place, TEXT_SIZE));
    const width = (metrics.width ||= place.clientWidth);
    const spare = kinds.relations.length ? 1 : 0;
    if (this.#lanes.metrics !== metrics)
      this.#lanes = { metrics, counts: [2 * spare, ...Array(20).fill(spare)] };
    this.figure = figureOf(sheet.item, sheet.draft, width, fonts, this.#lanes.counts);
    this.figure.rows.forEach((row, index) => (this.#lanes.counts[index] = row.lanes));
    return draw(sheet.item, this.figure, kinds, fonts, true);
  }

  /**
   * A neighbour is quiet running text. Only the spans linked to this sentence stand out.
   * @param {Neighbour} neighbour
   */
  #neighbour(neighbour) {
    const { draft, hints } = this.sheet;
    const { kinds } = this.session;
    const linked = draft.spans.filter(
      (span) => within(span, neighbour) && draft.links.some((link) => touches(link, span.id)),
    );
    const spans = [
      ...linked,
      ...neighbour.spans.toSorted((a, b) => a.end - a.start - (b.end - b.start)),
    ];
    const parts = between([neighbour, ...spans].flatMap(({ start, end }) => [start, end])).map(
      (part) => {
        const words = slice(neighbour, part.start, part.end);
        const span = spans.find((each) => within(part, each));
        if (!span) return words;
        const isLinked = linked.includes(span);
        const codes = hints?.targets
          .filter(({ target }) => target.start === part.start)
          .map(({ code }) => code);
        return h(
          "span.far",
          {
            "data-far": keyOf(span),
            "data-span": isLinked && span.id,
            "data-hint": codes?.join(" ") || null,
            "data-type": isLinked && span.end === part.end && span.label,
            title: span.label,
            class: { linked: isLinked },
            style: { "--type": kinds.colour(span.label) },
          },
          words,
        );
      },
    );
    return h("span.neighbour", { "data-neighbour": neighbour.id }, parts, " ");
  }

  #tags() {
    const { item, draft } = this.sheet;
    const { kinds } = this.session;
    return h(
      "ol",
      { "data-testid": "bio-tags" },
      bioTags(item, ownSpans(draft)).map(({ word, tag, label }) =>
        h(
          "li",
          { class: { outside: !label }, style: { "--type": kinds.colour(label) } },
          h("span", {}, word),
          h("code", {}, tag),
        ),
      ),
    );
  }

  /** Bring the selection forward, and dim what has nothing to do with it. */
  #highlight() {
    const { draft, span, link, selection, isFocused } = this.sheet;
    const { preview } = this;
    const links = span ? draft.links.filter((each) => touches(each, span.id)) : link ? [link] : [];
    const related = new Set([
      span?.id,
      ...links.flatMap((each) => [each.id, each.head, each.tail]),
    ]);
    const dimming = isFocused && !preview;
    for (const element of this.element.querySelectorAll("[data-span], [data-link], [data-far]")) {
      const id = element.dataset.span ?? element.dataset.link;
      const { target } = preview ?? {};
      element.classList.toggle("selected", id !== undefined && id === selection?.id);
      element.classList.toggle("related", Boolean(dimming && id && related.has(id)));
      element.classList.toggle("dim", Boolean(dimming && id && !related.has(id)));
      const { far } = element.dataset;
      const isTarget = target && (far ? far === keyOf(target) : id === target.id);
      element.classList.toggle("target", Boolean(isTarget));
    }
  }

  /** What lies over the drawing: selected words, handles, hints and the link being dragged. */
  #marks() {
    const { span, selection, hints } = this.sheet;
    const { preview, figure } = this;
    const range = preview ? preview.range : selection?.kind === "text" && selection;
    const cards =
      span && !hints && !preview ? figure.cards.filter((card) => card.span.id === span.id) : [];
    const handle = (card, edge) =>
      h("div.handle", {
        "data-edge": edge,
        title: `Drag to move the ${edge}`,
        style: { left: edge === "start" ? card.left : card.right, top: card.top },
      });
    return [
      ...(range ? figure.boxes(range) : []).map((box) =>
        h("div.selection", { style: boxStyle(box) }),
      ),
      ...cards.filter((card) => card.opens).map((card) => handle(card, "start")),
      ...cards.filter((card) => card.closes).map((card) => handle(card, "end")),
      ...(hints?.targets ?? []).flatMap(({ code, target }) => {
        const corner = figure.cornerOf(target);
        return corner ? h("kbd.hint", { style: corner }, code) : [];
      }),
      ...(preview?.from
        ? [h("svg", {}, h("path.band", { d: bow(preview.from, preview.to) }))]
        : []),
      ...(preview?.label
        ? [h("div.proposal", { style: { left: preview.to[0], top: preview.to[1] } }, preview.label)]
        : []),
    ];
  }
}
