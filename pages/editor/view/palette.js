/** Above the sentence: the types, a line of guidance, and the tools for what is selected. */

import { isDoubtful, ownSpans } from "../state/draft.js";
import { choices, setType } from "../state/editing.js";
import { matching } from "../state/kinds.js";
import { commandButton } from "./buttons.js";
import { h, keycap, region, steadyRegion } from "./dom.js";

/** @import {Kind} from "../types.js" */

/** @param {Kind} kind */
export const meaning = (kind) => [
  kind.definition || (!kind.examples?.length && "No definition yet."),
  kind.examples?.length > 0 && h("span.quiet", {}, ` For example: ${kind.examples.join(", ")}`),
];

export class Palette {
  /** @type {?Kind} The type under the pointer. */
  #hovered = null;

  /** @param {import("../state/session.js").Session} session */
  constructor(session) {
    this.session = session;
    const sheet = () => session.sheet;
    this.search = h("input.search", {
      placeholder: "Find a type  /",
      "aria-label": "Find a type",
      onfocus: () => session.act(() => void (session.search ??= "")),
      oninput: () => session.act(() => void (session.search = this.search.value)),
      onblur: () => {
        session.search = null;
        // The focus has not arrived anywhere yet, so an update now would take it to the editor.
        setTimeout(session.changed);
      },
      onkeydown: (event) => this.#searchKey(event),
    });
    const state = () => [
      sheet().draft,
      sheet().selection,
      sheet().hints,
      session.kinds,
      session.search,
    ];
    const guide = steadyRegion(
      h("p.guide", { role: "status" }),
      () => [...state(), session.notice, this.#hovered],
      () => this.#guide(),
    );
    const tools = steadyRegion(h("div.tools"), state, () => this.#tools());
    const offered = () =>
      this.#offered()
        .map(({ name }) => name)
        .join();
    const types = region(
      h("div.types"),
      () => [session.kinds, offered(), this.#current(), !sheet().link],
      () => this.#types(),
    );
    this.regions = [guide, tools, types];
    this.element = h(
      "div.palette",
      {},
      types.element,
      h("div.strip", {}, guide.element, tools.element, this.search),
    );
  }

  update() {
    for (const each of this.regions) each.update();
    const searching = this.session.search !== null;
    if (searching) this.search.focus();
    else if (this.search.matches(":focus")) this.search.blur();
    if (!searching) this.search.value = "";
  }

  #offered() {
    const { sheet, kinds, search } = this.session;
    return matching(choices(sheet, kinds), search ?? "");
  }

  #current() {
    const { sheet, search } = this.session;
    return search ? this.#offered()[0]?.name : (sheet.span ?? sheet.link)?.label;
  }

  #choose(kind) {
    const { session } = this;
    this.#hovered = null;
    session.act(() => {
      session.search = session.sheet.hints = null;
      return setType(session.sheet, session.kinds, kind.name);
    });
  }

  #searchKey(event) {
    const [best] = this.#offered();
    if (event.key === "Enter" && best && !event.isComposing) this.#choose(best);
    else if (event.key === "Escape") this.session.act(() => void (this.session.search = null));
  }

  #hover(kind) {
    this.#hovered = kind;
    this.session.changed();
  }

  /** One line on what matters now: a message, a definition, or what to do next. */
  #guide() {
    const { sheet, kinds, notice, search } = this.session;
    if (notice && !this.#hovered) return h("span.notice", {}, notice);
    if (sheet.hints)
      return sheet.hints.linking
        ? "Type the letter of the span to link to, or click it."
        : "Type the letter of the place to go to.";
    const mark = sheet.span ?? sheet.link;
    const kind =
      (search && this.#offered()[0]) ||
      this.#hovered ||
      (sheet.link ? kinds.relations : kinds.spans).find(({ name }) => name === mark?.label);
    if (kind) {
      const odds =
        kind.name === mark?.label &&
        isDoubtful(mark) &&
        h("span.odds", {}, `${Math.round(mark.confidence * 100)}% sure`);
      return [h("b", {}, kind.name), " ", odds, " ", meaning(kind)];
    }
    if (sheet.range) return "Press a type's key, start typing its name, or click it.";
    if (sheet.item.opinions.length > 1)
      return "Click a marked difference to take it into the labels below. Enter settles on those.";
    if (sheet.item.origin === "blank")
      return "Label this one from scratch: select words, then choose their type.";
    return h(
      "span.quiet",
      {},
      kinds.relations.length
        ? "Select words to add a span. Drag from one span to another to link them."
        : "Select words to add a span.",
    );
  }

  #tools() {
    const { session } = this;
    const { span, link, draft } = session.sheet;
    const doubts = [...ownSpans(draft), ...draft.links].filter(isDoubtful).length;
    return [
      span && session.kinds.relations.length > 0 && commandButton(session, "link", "Link"),
      link && commandButton(session, "reverse", "Reverse"),
      (span || link) && commandButton(session, "remove", "Delete"),
      doubts > 0 &&
        commandButton(session, "doubtful", `${doubts} doubtful`, { class: { doubtful: true } }),
    ];
  }

  #types() {
    const { sheet, kinds } = this.session;
    const [offered, current] = [this.#offered(), this.#current()];
    this.#hovered = null;
    const list = (all, shown) =>
      h(
        "div",
        { class: { away: !shown } },
        all.map((kind) =>
          h(
            "button.type",
            {
              tabindex: "-1",
              "data-type": shown && kind.name,
              class: { current: kind.name === current, dim: !offered.includes(kind) },
              style: { "--type": kind.colour ?? "var(--quiet)" },
              onclick: () => this.#choose(kind),
              onpointermove: () => this.#hovered !== kind && this.#hover(kind),
              onpointerleave: () => this.#hover(null),
            },
            kind.key && keycap(kind.key),
            kind.name,
          ),
        ),
      );
    // Both lists take up their room, so that the sentence never jumps.
    return [list(kinds.spans, !sheet.link), list(kinds.relations, Boolean(sheet.link))];
  }
}
