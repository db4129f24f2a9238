/** The relations in words: "0.811 g → Fe(NO3)3·9H2O, amount". */

import { isDoubtful, spanOf, touches } from "../state/draft.js";
import { inWords } from "../state/kinds.js";
import { orderedLinks } from "../state/selecting.js";
import { wordsOf } from "../state/words.js";
import { h, region } from "./dom.js";

/** @import {Draft, Item, Link} from "../types.js" */

/** One end of a relation. A unit means little alone, so it brings the number linked to it. */
function phrase(item, draft, link, id) {
  const span = spanOf(draft, id);
  const number = draft.links
    .filter((other) => other !== link && other.tail === id)
    .map((other) => spanOf(draft, other.head))
    .find(
      (head) =>
        [0, 1].includes(span.start - head.end) && /^[^\p{L}]*\d$/u.test(wordsOf(item, head)),
    );
  return wordsOf(item, number ? { ...span, start: number.start, fragments: [] } : span);
}

/** @param {Item} item @param {Draft} draft @param {Link} link */
export const relationInWords = (item, draft, link) => [
  `${phrase(item, draft, link, link.head)} → ${phrase(item, draft, link, link.tail)}`,
  h("span.quiet", {}, `, ${inWords(link.label)}`),
];

/**
 * @param {import("../state/session.js").Session} session
 * @param {import("./spread.js").Spread} spread
 */
export function relationList(session, spread) {
  return region(
    h("aside.relations"),
    () => [spread.draftKey, spread.sheet.selection, spread.sheet.isFocused, session.kinds],
    () => {
      const { sheet } = spread;
      const { item, draft, span } = sheet;
      if (!session.kinds.relations.length) return null;
      const row = (link) =>
        h(
          "li",
          {},
          h(
            "button",
            {
              tabindex: "-1",
              "data-testid": "relation-row",
              class: {
                selected: link === sheet.link,
                dim: span && sheet.isFocused && !touches(link, span.id),
                doubtful: isDoubtful(link),
              },
              onclick: () =>
                session.act(() => void (spread.sheet.selection = { kind: "link", id: link.id })),
            },
            relationInWords(item, draft, link),
          ),
        );
      return [
        h("h2", {}, "Relations"),
        draft.links.length
          ? h("ol", {}, orderedLinks(draft).map(row))
          : h("p.quiet", {}, "None. Drag from one span to another to link them."),
      ];
    },
  );
}
