/** Review: each curator's labels side by side, with what they disagree on marked. */

import { fromLabels } from "../state/draft.js";
import { adopt, borrow, differences } from "../state/settling.js";
import { h, keycap, plural, region } from "./dom.js";
import { draw, figureOf, fontsOf } from "./drawing.js";

const TEXT_SIZE = 15;
// The gap between two opinions, and each one's borders.
const GAP = 12;
const BORDERS = 2;
const STATUSES = { junk: "Junk", unsure: "Unsure" };

/** An opinion's spans, and only the relations in dispute. A click takes a difference over. */
function picture(session, draft, disputed, width, fonts) {
  const { sheet, kinds } = session;
  const shown = { ...draft, links: draft.links.filter(({ id }) => disputed.has(id)) };
  const drawing = draw(sheet.item, figureOf(sheet.item, shown, width, fonts), kinds, fonts, false);
  for (const mark of drawing.querySelectorAll("[data-span], [data-link]")) {
    const id = mark.dataset.span ?? mark.dataset.link;
    mark.classList.add(disputed.has(id) ? "disputed" : "agreed");
    if (disputed.has(id))
      mark.addEventListener("click", () => session.act(() => borrow(sheet, draft, id)));
  }
  return drawing;
}

/** @param {import("../state/session.js").Session} session @param {() => object} metrics */
export function opinions(session, metrics) {
  const element = h("div.opinions");
  return region(
    element,
    () => [session.sheet, session.kinds, metrics()],
    () => {
      const { sheet } = session;
      const all = sheet.item.opinions;
      if (!all.length) return null;
      const drafts = all.map((opinion) => fromLabels(opinion.labels, true));
      const isDispute = all.length > 1;
      const room = element.parentElement.clientWidth;
      const width = isDispute ? Math.floor((room - GAP) / 2) : room;
      const articles = all.map((opinion, index) => {
        const disputed = differences(drafts[index], drafts);
        const start = () => session.act(() => adopt(sheet, opinion));
        return h(
          "article.opinion",
          { "data-testid": "opinion", style: { width } },
          h(
            "div.actions",
            {},
            h("b", {}, opinion.curator),
            STATUSES[opinion.status] && h("span.badge", {}, STATUSES[opinion.status]),
            h("span.quiet.spacer", {}, disputed.size > 0 && plural(disputed.size, "difference")),
            isDispute &&
              h("button.button", { onclick: start }, "Start from this", keycap(String(index + 1))),
          ),
          opinion.note && h("p.note", {}, opinion.note),
          isDispute &&
            picture(session, drafts[index], disputed, width - BORDERS, fontsOf(element, TEXT_SIZE)),
        );
      });
      return [articles, h("h3", {}, "The labels to settle on")];
    },
  );
}
