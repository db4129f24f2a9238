/** Turns clicks and drags on the stage into selections and edits. */

import { keyOf, ownSpans } from "../state/draft.js";
import { connect, proposal, remove, resize } from "../state/editing.js";
import { selectionOf } from "../state/selecting.js";
import { charactersOf, tokensOf, within } from "../state/words.js";

/** @import {Session} from "../state/session.js" */
/** @import {Desk} from "../view/desk.js" */
/** @import {Preview, Stage} from "../view/stage.js" */

/** @typedef {{preview?: Preview, finish: () => any}} Outcome What letting go here would do. */

// A hand that clicks moves a little, and one that drags along a line strays a little.
const CLICK_PIXELS = 4;
const STRAY_PIXELS = 16;

/** One press of the pointer, from down to up. */
class Gesture {
  #moved = false;
  #linking = false;

  /** @param {Session} session @param {Stage} stage @param {PointerEvent} down */
  constructor({ sheet, kinds }, stage, down) {
    Object.assign(this, { sheet, kinds, stage });
    this.origin = stage.place(down);
    this.edge = down.target.dataset.edge;
    this.span = stage.spanAt(down.target);
    this.link = down.target.closest("[data-link]")?.dataset.link;
    this.isFar = Boolean(this.span) && !within(this.span, sheet.item);
  }

  /** @param {PointerEvent} event @returns {Outcome} */
  at(event) {
    const { stage, sheet, span, origin } = this;
    const point = stage.place(event);
    this.#moved ||= Math.hypot(point[0] - origin[0], point[1] - origin[1]) > CLICK_PIXELS;
    // Some desktops keep Alt + drag for moving windows, so Ctrl does the same.
    const fine = event.altKey || event.ctrlKey || event.metaKey;
    const units = fine ? charactersOf(sheet.item) : tokensOf(sheet.item, ownSpans(sheet.draft));
    const [from, to] = [origin, point].map((each) => stage.figure.nearest(units, ...each));
    const words = {
      start: Math.min(from.unit.start, to.unit.start),
      end: Math.max(from.unit.end, to.unit.end),
    };

    if (this.edge) return this.#resizing(to.unit);
    if (this.link) return this.#selecting({ kind: "link", id: this.link });
    if (!span)
      return this.#moved || from.distance < CLICK_PIXELS
        ? this.#words(words)
        : this.#selecting(null);
    if (!this.isFar && (fine || event.shiftKey)) return this.#words(words);
    if (!this.#moved) return this.#clickingSpan();

    // From a span: to another is a link, and along the line is a selection.
    const over = stage.spanAt(
      stage.element.getRootNode().elementFromPoint(event.clientX, event.clientY),
    );
    const target = over && keyOf(over) !== keyOf(span) ? over : undefined;
    this.#linking ||=
      Boolean(target) ||
      this.isFar ||
      (!over && (from.distance > STRAY_PIXELS || to.distance > STRAY_PIXELS + 8));
    if (!this.#linking)
      return words.start === span.start && words.end === span.end
        ? this.#clickingSpan()
        : this.#words(words);
    return {
      preview: {
        from: origin,
        to: point,
        target,
        label: target && proposal(sheet, this.kinds, span, target)?.label,
      },
      finish: () => target && connect(sheet, this.kinds, span, target),
    };
  }

  #selecting(selection) {
    return { finish: () => void (this.sheet.selection = selection) };
  }

  #words(range) {
    return { ...this.#selecting(selectionOf(range)), preview: { range } };
  }

  #clickingSpan() {
    const { sheet, span } = this;
    if (sheet.hints?.linking && span !== sheet.span)
      return { finish: () => connect(sheet, this.kinds, sheet.span, span) };
    if (this.isFar)
      return {
        finish: () =>
          `${span.label}, in another sentence. Drag from it to link it, or double-click to open that sentence.`,
      };
    return this.#selecting(selectionOf(span));
  }

  #resizing(unit) {
    const { start, end } = this.sheet.span;
    const range = { start, end, [this.edge]: unit[this.edge] };
    if (!this.#moved || range.start >= range.end)
      return { preview: { range: { start, end } }, finish: () => {} };
    return { preview: { range }, finish: () => resize(this.sheet, range) };
  }
}

/** @param {Session} session @param {Desk} desk @param {AbortSignal} signal */
export function listenToPointer(session, desk, signal) {
  /** @type {?Gesture} */
  let gesture = null;
  let draft = null;
  // A key may have changed the draft, or the sentence, in mid-drag.
  const isLive = () => gesture && gesture.sheet === session.sheet && draft === session.sheet.draft;
  const end = () => {
    if (gesture) gesture.stage.preview = null;
    gesture = null;
    session.suggester.hold(false);
    session.changed();
  };

  desk.element.addEventListener("pointerdown", (event) => {
    const onDrawing = event.target.closest(".sentence, [data-far]");
    if (event.button !== 0 || !onDrawing) return;
    gesture = new Gesture(session, desk.open.stage, event);
    draft = session.sheet.draft;
    session.sheet.typing = null;
    session.suggester.hold(true);
  });
  addEventListener(
    "pointermove",
    (event) => {
      if (!isLive()) return;
      const { stage } = gesture;
      stage.preview = gesture.at(event).preview ?? null;
      const isLinking = stage.preview?.from && !gesture.isFar;
      session.say(
        isLinking ? "Let go on a span to link it. Hold Shift to select the words instead." : "",
      );
    },
    { signal },
  );
  addEventListener(
    "pointerup",
    (event) => {
      if (isLive()) {
        const { finish } = gesture.at(event);
        session.sheet.hints = null;
        session.act(finish);
      }
      if (gesture) end();
    },
    { signal },
  );
  addEventListener("pointercancel", end, { signal });

  desk.element.addEventListener("contextmenu", (event) => {
    const { span, link } =
      event.target.closest(".sentence [data-span], .sentence [data-link]")?.dataset ?? {};
    if (!span && !link) return;
    event.preventDefault();
    session.act(() => {
      Object.assign(session.sheet, {
        selection: { kind: span ? "span" : "link", id: span ?? link },
        hints: null,
      });
      remove(session.sheet);
      session.sheet.selection = null;
    });
  });
  desk.element.addEventListener("dblclick", (event) => {
    if (!event.target.closest(".stage")) return;
    const { stage } = desk.open;
    const neighbour = event.target.closest("[data-neighbour]")?.dataset.neighbour;
    if (neighbour) return session.act(() => void session.goTo(Number(neighbour)));
    // One word of a longer span, to nest another span in it.
    const { span, item, draft } = session.sheet;
    const { unit, distance } = stage.figure.nearest(
      tokensOf(item, ownSpans(draft)),
      ...stage.place(event),
    );
    const isPart = span && within(unit, span) && !within(span, unit);
    if (isPart && distance === 0)
      session.act(() => void (session.sheet.selection = selectionOf(unit)));
  });
}
