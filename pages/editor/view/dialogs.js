/** The dialogs: keys, definitions, earlier saves, a note, and the rarer commands. */

import { COMMANDS, GROUPS, run } from "../state/commands.js";
import { meaning } from "./palette.js";
import { h, keycap, region } from "./dom.js";

/** @import {Session} from "../state/session.js" */

const MOUSE = [
  ["Select words", "Click or drag"],
  ["Select characters", "Alt + drag"],
  ["Select a word inside a span", "Double-click"],
  ["Link two spans", "Drag between them"],
  ["Select across spans", "Shift + drag"],
  ["Move an edge", "Drag its handle"],
  ["Delete", "Right-click"],
  ["Open a neighbour", "Double-click"],
];
const MORE = [
  "history",
  "versions",
  "readAll",
  "mergePrevious",
  "mergeNext",
  "split",
  "reload",
  "tags",
  "definitions",
];
const STATUSES = { done: "Saved", skipped: "Skipped", unsure: "Unsure", junk: "Junk" };

const table = (title, rows) =>
  h(
    "section",
    {},
    h("h3", {}, title),
    h(
      "dl",
      {},
      rows.map(([term, detail]) => h("div", {}, h("dt", {}, term), h("dd", {}, detail))),
    ),
  );

/** Close the dialog and do something. @param {Session} session */
const closing = (session, action) => () => {
  session.dialog = null;
  action();
  session.changed();
};

/** @type {Record<string, (session: Session) => [string, any]>} Each dialog's title and body. */
const DIALOGS = {
  keys(session) {
    const extra = {
      Edit: [["Set the type", "Its key, or its name"]],
      Sentence:
        session.mode === "review" ? [["Start from an opinion", [keycap("1"), keycap("2")]]] : [],
    };
    const rows = (commands) =>
      Object.values(commands).map(({ title, keys }) => [title, keys.map(keycap)]);
    const groups = Object.entries(GROUPS).map(([name, commands]) =>
      table(name, [...(extra[name] ?? []), ...rows(commands)]),
    );
    return ["Keys", h("div.keys", {}, groups, table("Mouse", MOUSE))];
  },

  definitions({ kinds }) {
    const name = (kind) =>
      h(
        "span.type",
        { style: { "--type": kind.colour ?? "var(--quiet)" } },
        kind.key && keycap(kind.key),
        kind.name,
      );
    const list = (title, all) =>
      all.length > 0 &&
      table(
        title,
        all.map((kind) => [name(kind), meaning(kind)]),
      );
    return [
      "Definitions",
      h("div.definitions", {}, list("Spans", kinds.spans), list("Relations", kinds.relations)),
    ];
  },

  history(session) {
    const row = ({ sentence, text, status, at }, index) =>
      h(
        "button",
        { autofocus: index === 0, onclick: closing(session, () => session.goTo(sentence)) },
        h("span.badge", {}, STATUSES[status]),
        h("span.excerpt", {}, text),
        h(
          "span.quiet",
          {},
          new Date(at * 1000).toLocaleString([], { dateStyle: "medium", timeStyle: "short" }),
        ),
      );
    const { saves } = session.dialog;
    return [
      "Your latest saves",
      saves.length
        ? h("div.menu.wide", {}, saves.map(row))
        : h("p.quiet", {}, "Nothing saved yet."),
    ];
  },

  more(session) {
    const row = (command, index) =>
      h(
        "button",
        { autofocus: index === 0, onclick: closing(session, () => run(session, command)) },
        h("span.excerpt", {}, command.title),
        keycap(command.keys[0]),
      );
    return ["More", h("div.menu", {}, MORE.map((name) => COMMANDS[name]).map(row))];
  },

  note(session) {
    const flag = closing(session, () =>
      session.act(() => session.save("unsure", field.value.trim())),
    );
    const field = h(
      "textarea",
      {
        autofocus: true,
        rows: 3,
        maxlength: 2000,
        "aria-label": "Note",
        placeholder: "What should a reviewer look at?",
        onkeydown: (event) => {
          if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
          event.preventDefault();
          flag();
        },
      },
      session.sheet.item.note,
    );
    return [
      "Flag as unsure",
      [
        field,
        h(
          "div.actions",
          {},
          h(
            "span.quiet.spacer",
            {},
            "Your labels are kept, but not trained on until a reviewer settles them.",
          ),
          h("button.button.primary", { onclick: flag }, "Flag", keycap("Enter")),
        ),
      ],
    ];
  },

  discard(session) {
    const { save, item } = session.dialog.entry;
    return [
      "Discard this save?",
      [
        h("p", {}, item.text),
        h(
          "div.actions",
          {},
          h("span.quiet.spacer", {}, "The server never stored it, so your labels will be gone."),
          h(
            "button.button",
            { onclick: closing(session, () => session.outbox.discard(save.id)) },
            "Discard",
          ),
        ),
      ],
    ];
  },
};

/** Up and down move through a menu. @param {KeyboardEvent} event */
function stepMenu(event) {
  const sibling = { ArrowDown: "nextElementSibling", ArrowUp: "previousElementSibling" }[event.key];
  if (!sibling || !event.target.matches(".menu > button")) return;
  event.preventDefault();
  event.target[sibling]?.focus();
}

/** @param {Session} session */
export function dialogs(session) {
  const close = closing(session, () => {});
  const element = h("dialog", {
    oncancel: close,
    onkeydown: stepMenu,
    onmousedown: (event) => event.target === element && close(),
  });
  const content = region(
    element,
    () => [session.dialog],
    () => {
      if (!session.dialog) return null;
      const [title, body] = DIALOGS[session.dialog.name](session);
      element.setAttribute("aria-label", title);
      return h(
        "div",
        {},
        h(
          "div.actions",
          {},
          h("h2.spacer", {}, title),
          h("button.button", { onclick: close }, "Close", keycap("Esc")),
        ),
        body,
      );
    },
  );
  let shown = null;
  return {
    element,
    update() {
      if (shown === session.dialog) return;
      shown = session.dialog;
      element.close();
      content.update();
      if (shown) element.showModal();
    },
  };
}
