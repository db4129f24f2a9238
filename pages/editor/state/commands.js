/**
 * Everything that a key or a button can do. The list of keys is drawn from this table.
 * Plain letters and digits belong to the types, so commands use Shift or other keys.
 */

import { confirmed, putLink, putSpan } from "./draft.js";
import { moveEdge, remove, reverse } from "./editing.js";
import { recut, showHistory, stepSaves } from "./moving.js";
import {
  selectionOf,
  showJumpHints,
  showLinkHints,
  stepAcross,
  stepDoubtful,
  stepLinks,
} from "./selecting.js";

/** @import {Session} from "./session.js" */
/** @import {Sheet} from "./sheet.js" */

/**
 * @typedef {object} Command
 * @property {string} title
 * @property {string[]} keys Where `stepped`, the first goes back and the second forward.
 * @property {(session: Session, sheet: Sheet, step: 1 | -1) => any} run May return a line for the
 *   curator.
 * @property {boolean} [stepped]
 * @property {boolean} [anytime] Works with no sentence open.
 */

const show = (name) => (session) => void (session.dialog = { name });
const NEEDS_SPAN = "Select a span first.";

function undo(session, sheet) {
  if (sheet?.past.length || sheet?.future.length) sheet.undo();
  else stepSaves(session, 1); // With no edit to undo, the last thing done was a save.
}

function confirm(_, sheet) {
  if (sheet.span) sheet.edit(putSpan(sheet.draft, confirmed(sheet.span)));
  else if (sheet.link) sheet.edit(putLink(sheet.draft, sheet.link));
}

function stepPaper(session, { item }, step) {
  const neighbour = step > 0 ? item.after[0] : item.before.at(-1);
  if (!neighbour)
    return step > 0 ? "This is the paper's last sentence." : "This is the paper's first sentence.";
  session.goTo(neighbour.id);
}

function toggleReading(session, { item }) {
  const route = session.queue.reading ? {} : { document: item.document.id, after: item.end };
  session.follow(route, { keepOpen: true });
}

/** @type {Record<string, Record<string, Command>>} */
export const GROUPS = {
  Sentence: {
    save: { title: "Save and go on", keys: ["Enter"], run: (session) => session.save("done") },
    skip: { title: "Skip", keys: ["Shift+S"], run: (session) => session.save("skipped") },
    unsure: { title: "Flag as unsure, with a note", keys: ["Shift+U"], run: show("note") },
    junk: { title: "Mark as junk", keys: ["Shift+J"], run: (session) => session.save("junk") },
    undo: { title: "Undo", keys: ["Ctrl+Z"], run: undo, anytime: true },
    redo: { title: "Redo", keys: ["Ctrl+Shift+Z", "Ctrl+Y"], run: (_, sheet) => sheet.redo() },
    back: {
      title: "Back to the last save",
      keys: ["Shift+B"],
      run: (session) => void stepSaves(session, 1),
      anytime: true,
    },
    forward: {
      title: "Forward again",
      keys: ["Shift+F"],
      run: (session) => void stepSaves(session, -1),
    },
    history: { title: "List your saves", keys: ["Shift+H"], run: showHistory, anytime: true },
  },
  Select: {
    across: {
      title: "Word or span",
      keys: ["←", "→"],
      stepped: true,
      run: (_, sheet, step) => stepAcross(sheet, step),
    },
    spans: {
      title: "Spans only",
      keys: ["Ctrl+←", "Ctrl+→"],
      stepped: true,
      run: (_, sheet, step) => stepAcross(sheet, step, true),
    },
    links: {
      title: "Relation (of the selected span)",
      keys: ["↑", "↓"],
      stepped: true,
      run: (_, sheet, step) => stepLinks(sheet, step),
    },
    doubtful: {
      title: "Doubtful suggestion",
      keys: ["Shift+Space", "Space"],
      stepped: true,
      run: (_, sheet, step) => stepDoubtful(sheet, step) || "Nothing here is doubtful.",
    },
    jump: {
      title: "Jump to anything by its letter",
      keys: ["."],
      run: (_, sheet) => showJumpHints(sheet),
    },
    inside: {
      title: "The span's words, to nest another",
      keys: ["Shift+W"],
      run: (_, sheet) =>
        sheet.span
          ? void (sheet.selection = selectionOf({ start: sheet.span.start, end: sheet.span.end }))
          : NEEDS_SPAN,
    },
    clear: {
      title: "Clear the selection",
      keys: ["Esc"],
      run: (_, sheet) =>
        void Object.assign(sheet, sheet.hints ? { hints: null } : { selection: null }),
    },
  },
  Edit: {
    search: {
      title: "Find a type by name",
      keys: ["/"],
      run: (session) => void (session.search = ""),
    },
    link: {
      title: "Link the span to another",
      keys: ["Shift+L", ","],
      run: (session, sheet) => (sheet.span ? showLinkHints(sheet, session.kinds) : NEEDS_SPAN),
    },
    reverse: {
      title: "Reverse the relation",
      keys: ["Shift+R"],
      run: (session, sheet) =>
        sheet.link ? reverse(sheet, session.kinds) : "Select a relation first.",
    },
    remove: { title: "Delete", keys: ["Del", "Backspace"], run: (_, sheet) => remove(sheet) },
    confirm: { title: "Confirm a doubtful suggestion", keys: ["="], run: confirm },
    end: {
      title: "Move the end by a word",
      keys: ["Shift+←", "Shift+→"],
      stepped: true,
      run: (_, sheet, step) => moveEdge(sheet, null, step),
    },
    start: {
      title: "Move the start by a word",
      keys: ["[", "]"],
      stepped: true,
      run: (_, sheet, step) => moveEdge(sheet, "start", step),
    },
    endFine: {
      title: "Move the end by a character",
      keys: ["Alt+Shift+←", "Alt+Shift+→"],
      stepped: true,
      run: (_, sheet, step) => moveEdge(sheet, "end", step, true),
    },
    startFine: {
      title: "Move the start by a character",
      keys: ["{", "}"],
      stepped: true,
      run: (_, sheet, step) => moveEdge(sheet, "start", step, true),
    },
  },
  Paper: {
    paper: {
      title: "Open the sentence before or after",
      keys: ["Shift+↑", "Shift+↓"],
      stepped: true,
      run: stepPaper,
    },
    read: { title: "Read on in order, or stop", keys: ["Shift+P"], run: toggleReading },
    readAll: {
      title: "Read the paper from its start",
      keys: ["Shift+A"],
      run: (session, { item }) => session.follow({ document: item.document.id, after: 0 }),
    },
    mergePrevious: {
      title: "Merge with the sentence before",
      keys: ["<"],
      run: (session) => recut(session, "merge-previous"),
    },
    mergeNext: {
      title: "Merge with the sentence after",
      keys: [">"],
      run: (session) => recut(session, "merge-next"),
    },
    split: {
      title: "Split before the selection",
      keys: ["Shift+X"],
      run: (session) => recut(session, "split"),
    },
    versions: {
      title: "This sentence's history",
      keys: ["Shift+V"],
      run: (_, { item }) =>
        void open(new URL(`../../history?sentence=${item.id}`, import.meta.url)),
    },
    reload: {
      title: "Load the newest suggestions",
      keys: ["Shift+N"],
      run: (session, sheet) =>
        sheet.edited ? "Undo your edits first, or save them." : void session.goTo(sheet.item.id),
    },
  },
  Show: {
    definitions: {
      title: "Definitions and examples",
      keys: ["Shift+D"],
      run: show("definitions"),
      anytime: true,
    },
    tags: {
      title: "BIO tags",
      keys: ["Shift+T"],
      run: (session) => void (session.showTags = !session.showTags),
    },
    keys: { title: "These keys", keys: ["?"], run: show("keys"), anytime: true },
  },
};

/** @type {Record<string, Command>} */
export const COMMANDS = Object.assign({}, ...Object.values(GROUPS));

/** @param {Session} session @param {Command} command @param {1 | -1} step */
export function run(session, command, step = 1) {
  const { sheet } = session;
  if (!sheet && !command.anytime) return;
  session.act(() => {
    if (sheet && command !== COMMANDS.clear) sheet.hints = null;
    return command.run(session, sheet, step);
  });
}
