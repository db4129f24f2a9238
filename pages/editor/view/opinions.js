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
function picture(session, item, draft, disputed, width, fonts) {
  const shown = { ...draft, links: draft.links.filter(({ id }) => disputed.has(id)) };
  const drawing = draw(item, figureOf(item, shown, width, fonts), session.kinds, fonts, false);
  for (const mark of drawing.querySelectorAll("[data-span], [data-link]")) {
    const id = mark.dataset.span ?? mark.dataset.link;
    mark.classList.add(disputed.has(id) ? "disputed" : "agreed");
    if (disputed.has(id))
      mark.addEventListener("click", () => session.act(() => borrow(session.sheet, draft, id)));
  }
  return drawing;
}

/**
 * @param {import("../state/session.js").Session} session
 * @param {import("./spread.js").Spread} spread
 */
export function opinions(session, spread) {
  const element = h("div.opinions");
  return region(
    element,
    () => [JSON.stringify(spread.sheet.item.opinions), session.kinds, spread.metrics],
    () => {
      const { item } = spread.sheet;
      const all = item.opinions;
      if (!all.length) return null;
      const drafts = all.map((opinion) => fromLabels(opinion.labels, true));
      const isDispute = all.length > 1;
      const room = element.parentElement.clientWidth;
      const width = isDispute ? Math.floor((room - GAP) / 2) : room;
      const fonts = fontsOf(element, TEXT_SIZE);
      const articles = all.map((opinion, index) => {
        const disputed = differences(drafts[index], drafts);
        const start = () => session.act(() => adopt(session.sheet, opinion));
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
          isDispute && picture(session, item, drafts[index], disputed, width - BORDERS, fonts),
        );
      });
      return [articles, h("h3", {}, "The labels to settle on")];
    },
  );
}
