/** Turns key presses into commands. */

import { COMMANDS, run } from "../state/commands.js";
import { typeHint, typeLetter } from "../state/editing.js";
import { adopt } from "../state/settling.js";
import { slice } from "../state/words.js";

/** @import {Session} from "../state/session.js" */

const NAMES = {
  ArrowLeft: "←",
  ArrowRight: "→",
  ArrowUp: "↑",
  ArrowDown: "↓",
  " ": "Space",
  Escape: "Esc",
  Delete: "Del",
};
const TYPE_AHEAD_MS = 2000;
const isLetter = (key) => /^\p{L}$/u.test(key);

/**
 * A press as the command table writes it. Symbols count however the keyboard makes them.
 * @param {KeyboardEvent} event
 */
function chord(event) {
  const key = NAMES[event.key] ?? event.key;
  const control = (event.ctrlKey && !event.altKey) || event.metaKey ? "Ctrl+" : "";
  if (key.length === 1 && !isLetter(key) && !(event.key in NAMES)) return control + key;
  return `${control}${event.altKey ? "Alt+" : ""}${event.shiftKey ? "Shift+" : ""}${isLetter(key) ? key.toUpperCase() : key}`;
}

/** A letter or digit: a hint, an opinion or a type. @param {Session} session */
function typed({ sheet, kinds, mode }, letter) {
  if (sheet.hints) return typeHint(sheet, kinds, letter);
  const opinion = mode === "review" && sheet.item.opinions?.[Number(letter) - 1];
  const isTypeKey =
    sheet.selection && [...kinds.spans, ...kinds.relations].some(({ key }) => key === letter);
  if (opinion && !isTypeKey) return adopt(sheet, opinion);
  return sheet.selection
    ? typeLetter(sheet, kinds, letter)
    : "Select a word or span first: click it, or use the arrow keys.";
}

/** What a press does, if anything. @param {Session} session @param {KeyboardEvent} event */
function actionOf(session, event) {
  const keys = chord(event);
  const command = Object.values(COMMANDS).find((each) => each.keys.includes(keys));
  // A key that is held down must not save sentences that nobody has read.
  const counts = !event.repeat || command?.stepped;
  if (command)
    return () =>
      counts && run(session, command, command.stepped && command.keys[0] === keys ? -1 : 1);
  if (/^[\p{L}\p{N}]$/u.test(keys))
    return () => counts && session.sheet && session.act(() => typed(session, keys.toLowerCase()));
}

/** Keys pressed while a sentence is fetched act once it is there, unless that took long. */
function perform(session, action, pressed = performance.now()) {
  if (session.busy) session.busy.then(() => perform(session, action, pressed));
  else if (performance.now() - pressed < TYPE_AHEAD_MS) action();
}

/**
 * Listen on the window, ahead of Streamlit, so that its hotkeys never fire and no key is lost
 * while something else has taken the focus.
 * @param {Session} session
 * @param {import("../view/screen.js").Screen} screen
 * @param {AbortSignal} signal
 */
export function listenToKeys(session, screen, signal) {
  const editor = screen.element;
  const isField = (element) => element.matches?.("input, textarea, select, [contenteditable]");
  addEventListener(
    "keydown",
    (event) => {
      const path = event.composedPath();
      const [target] = path;
      const isControl = target.closest?.(
        "button, a, summary, [role=option], [role^=menuitem], [role=dialog], [role=tab]",
      );
      if (isControl && !path.includes(editor)) return;
      if (isField(target) || session.dialog || !editor.checkVisibility()) return;
      event.stopPropagation();
      if (isControl && ["Enter", " "].includes(event.key)) return;
      // It lies beside Enter, and in Firefox it opens a search that takes the keys after it.
      if (event.key === "'") event.preventDefault();
      const pages = { PageUp: -1, PageDown: 1 }[event.key];
      const action = pages ? () => screen.desk.open?.scroll(pages) : actionOf(session, event);
      if (!action) return;
      event.preventDefault();
      perform(session, action);
    },
    { capture: true, signal },
  );

  // Seen from outside the shadow root, the editor's own fields do not look like fields.
  for (const name of ["keydown", "keyup", "keypress"])
    editor.addEventListener(name, (event) => event.stopPropagation());

  addEventListener(
    "copy",
    (event) => {
      const { sheet } = session;
      if (!sheet || isField(event.composedPath()[0]) || String(getSelection())) return;
      const { start, end } = sheet.range ?? sheet.item;
      event.clipboardData.setData("text/plain", slice(sheet.item, start, end));
      event.preventDefault();
    },
    { signal },
  );
}
