/** The whole editor, top to bottom. */

import { commandButton, footer } from "./buttons.js";
import { dialogs } from "./dialogs.js";
import { h, keycap, plural, region } from "./dom.js";
import { banners, header } from "./header.js";
import { opinions } from "./opinions.js";
import { Palette } from "./palette.js";
import { relationList } from "./relations.js";
import { Stage } from "./stage.js";

/** @import {Session} from "../state/session.js" */

const NOTHING_LEFT = "Nothing left to label";

/** Why no sentence is open, as a title and a line. @param {Session} session */
function whyEmpty({ kinds, queue, server, progress, mode }) {
  if (server.link !== "online")
    return ["Waiting for the server", "The next sentence comes as soon as it answers."];
  if (!kinds || !queue.exhausted) return ["", "Loading…"];
  if (mode === "review")
    return ["Nothing to review", "Disagreements and flagged sentences appear here."];
  if (!progress.sentences)
    return ["No text yet", "Add papers on the Import page, and their sentences appear here."];
  if (progress.labelled >= progress.sentences)
    return [
      "Every sentence is labelled",
      "Export your work, or add more papers on the Import page.",
    ];
  return [
    NOTHING_LEFT,
    "The other sentences are skipped, flagged, junk, or open for another curator.",
  ];
}

export class Screen {
  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    this.stage = new Stage(session);
    const [top, alerts, modal] = [header(session), banners(session), dialogs(session)];
    const [palette, list, foot] = [new Palette(session), relationList(session), footer(session)];
    const compared = opinions(session, () => this.stage.metrics);
    const empty = region(
      h("div.empty", { "data-testid": "empty" }),
      () => [...whyEmpty(session), session.notice],
      () => {
        const [title, line] = whyEmpty(session);
        const again = h(
          "button.button",
          { onclick: () => session.act(() => session.follow({ skipped: true })) },
          "Go through the ones you skipped",
        );
        const aside =
          session.progress?.aside > 0 &&
          h(
            "a.button",
            { href: new URL("../../triage", import.meta.url) },
            `${plural(session.progress.aside, "sentence")} kept out as off-topic`,
          );
        const actions = h(
          "div.actions",
          {},
          title === NOTHING_LEFT && !session.queue.route.skipped && again,
          aside,
          commandButton(session, "history", "Your latest saves"),
        );
        return [
          h("h2", {}, title),
          h("p.quiet", {}, session.notice || line),
          title && session.kinds && actions,
        ];
      },
    );
    this.scroller = h(
      "div.scroller",
      { tabindex: "-1", onscroll: () => (this.scrolled = true) },
      h("div.column", {}, compared.element, this.stage.element),
      list.element,
    );
    this.more = h(
      "button.button.more",
      { tabindex: "-1", hidden: true, onclick: () => this.scroll(1) },
      "More of this sentence",
      keycap("PgDn"),
    );
    // Nobody should accept labels without knowing that some are out of view.
    const showMore = (entries) => {
      const { isIntersecting, boundingClientRect, rootBounds } = entries.at(-1);
      this.more.hidden = isIntersecting || boundingClientRect.top <= rootBounds.top;
    };
    new IntersectionObserver(showMore, { root: this.scroller, rootMargin: "0px 0px 20px" }).observe(
      this.stage.end,
    );
    this.work = h(
      "div.work",
      {},
      palette.element,
      h("div.window", {}, this.scroller, this.more),
      foot.element,
    );
    // The drawings come last, as they fill the width that the rest leaves.
    this.parts = { top, alerts, modal, empty, open: [palette, list, foot, compared, this.stage] };
    this.element = h(
      "div.editor",
      {
        tabindex: "0",
        role: "application",
        "aria-label": "Sentence editor",
        "data-testid": "editor",
      },
      top.element,
      alerts.element,
      this.work,
      empty.element,
      modal.element,
    );
    // A click on a button or on the sentence leaves the focus here, so that Enter still saves.
    this.element.addEventListener("mousedown", (event) => {
      if (!event.target.closest("button, .sentence") || event.target.closest("dialog")) return;
      event.preventDefault();
      this.element.focus({ preventScroll: true });
    });
  }

  update() {
    const { sheet, kinds } = this.session;
    const { top, alerts, modal, empty, open } = this.parts;
    this.work.hidden = !sheet;
    top.element.hidden = !kinds;
    if (sheet) empty.element.remove();
    else this.work.after(empty.element);
    for (const part of [alerts, ...(kinds ? [top] : []), ...(sheet ? open : [empty]), modal])
      part.update();
    if (!sheet) this.stage.sentence.element.replaceChildren();
    if (sheet !== this.shown && this.scrolled) this.scroller.scrollTop = 0;
    if (sheet !== this.shown) this.scrolled = false;
    this.shown = sheet;
    this.refocus();
  }

  /** @param {1 | -1} pages */
  scroll(pages) {
    this.scroller.scrollBy({ top: pages * 0.7 * this.scroller.clientHeight });
  }

  /** Take the focus back whenever the page around the editor is left holding it. */
  refocus() {
    const [holder, { host }] = [document.activeElement, this.element.getRootNode()];
    if (holder !== host && holder.contains(host)) this.element.focus({ preventScroll: true });
  }

  /** Fill the window below whatever the page has put above, and measure the text again. */
  fit() {
    const top = Math.max(this.element.getBoundingClientRect().top, 0);
    this.element.style.setProperty("--above", `${Math.min(top, 260)}px`);
    this.stage.metrics = {};
    this.update();
  }
}
