/** Review: each curator's labels side by side, with what they disagree on marked. */

import { fromLabels, keyOf, linkKey, ownSpans } from "../state/draft.js";
import { adopt, borrow } from "../state/settling.js";
import { h, keycap, plural, region } from "./dom.js";
import { draw, figureOf, fontsOf } from "./drawing.js";

const TEXT_SIZE = 15;
// The gap between two opinions, and each one's border.
const GAP = 12;
const BORDERS = 2;

/** What each span and relation of a draft says, by its id. @param {import("../types.js").Draft} draft */
const claims = (draft) =>
  new Map([...ownSpans(draft).map((span) => [span.id, keyOf(span)]), ...draft.links.map((link) => [link.id, linkKey(draft, link)])]);

/** @param {import("../state/session.js").Session} session @param {() => object} metrics */
export function opinions(session, metrics) {
  const element = h("div.opinions");
  return region(element, () => [session.sheet, session.kinds, metrics()], () => {
    const { sheet, kinds, mode } = session;
    const all = mode === "review" ? (sheet.item.opinions ?? []) : [];
    const drafts = all.map((opinion) => fromLabels(opinion.labels, true));
    const said = drafts.map((draft) => new Set(claims(draft).values()));
    const columns = Math.min(all.length, 2);
    const fonts = fontsOf(element, TEXT_SIZE);
    return all.map((opinion, index) => {
      const width = Math.floor((element.parentElement.clientWidth - GAP * (columns - 1)) / columns);
      const drawing = draw(sheet.item, figureOf(sheet.item, drafts[index], width - BORDERS, fonts), kinds, fonts, false);
      const disputed = new Set([...claims(drafts[index])].filter(([, claim]) => !said.every((each) => each.has(claim))).map(([id]) => id));
      for (const mark of drawing.querySelectorAll("[data-span], [data-link]")) {
        const id = mark.dataset.span ?? mark.dataset.link;
        if (all.length > 1) mark.classList.add(disputed.has(id) ? "disputed" : "agreed");
        if (disputed.has(id)) mark.addEventListener("click", () => session.act(() => borrow(sheet, drafts[index], id)));
      }
      return h("article.opinion", { "data-testid": "opinion", style: { width } },
        h("div.actions", {},
          h("b", {}, opinion.curator),
          opinion.status !== "done" && h("span.badge", {}, opinion.status === "junk" ? "Junk" : "Unsure"),
          h("span.quiet.spacer", {}, all.length > 1 && disputed.size > 0 && `${plural(disputed.size, "difference")}: click one to take it`),
          h("button.button", { onclick: () => session.act(() => adopt(sheet, opinion)) }, "Start from this", keycap(String(index + 1))),
        ),
        opinion.note && h("p.note", {}, opinion.note),
        drawing,
      );
    });
  });
}
