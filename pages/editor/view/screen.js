/** The whole editor, top to bottom. */

import { commandButton, footer } from "./buttons.js";
import { Desk } from "./desk.js";
import { dialogs } from "./dialogs.js";
import { h, plural, region } from "./dom.js";
import { banners, header } from "./header.js";
import { Palette } from "./palette.js";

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
    this.desk = new Desk(session, () => this.fit());
    const [top, alerts, modal] = [header(session), banners(session), dialogs(session)];
    const [palette, foot] = [new Palette(session), footer(session)];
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
    this.work = h("div.work", {}, palette.element, this.desk.element, foot.element);
    this.parts = { top, alerts, modal, empty, open: [palette, foot] };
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
    // A click on a button, a link or the sentence leaves the focus here, so that Enter still saves.
    this.element.addEventListener("mousedown", (event) => {
      if (!event.target.closest("button, a, .sentence") || event.target.closest("dialog")) return;
      event.preventDefault();
      // Ending the search now would redraw the types under a click that is half made.
      if (session.search !== null && event.target.closest(".type")) return;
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
    for (const part of [alerts, kinds && top, ...(sheet ? open : [empty]), this.desk, modal])
      part?.update();
    this.refocus();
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
    this.desk.forgetMetrics();
    this.update();
  }
}
