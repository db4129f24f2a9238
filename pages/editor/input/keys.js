/** Turns key presses into commands. */

import { COMMANDS, run } from "../state/commands.js";
import { typeHint, typeLetter } from "../state/editing.js";
import { adopt } from "../state/moving.js";
import { slice } from "../state/words.js";

/** @import {Session} from "../state/session.js" */

const NAMES = { ArrowLeft: "←", ArrowRight: "→", ArrowUp: "↑", ArrowDown: "↓", " ": "Space", Escape: "Esc", Delete: "Del" };
const isLetter = (key) => /^\p{L}$/u.test(key);

/** A press as the command table writes it. Symbols count however the keyboard makes them. @param {KeyboardEvent} event */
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
  const isTypeKey = sheet.selection && [...kinds.spans, ...kinds.relations].some(({ key }) => key === letter);
  if (opinion && !isTypeKey) return adopt(sheet, opinion);
  return sheet.selection ? typeLetter(sheet, kinds, letter) : "Select a word or span first: click it, or use the arrow keys.";
}

/** @param {Session} session @param {KeyboardEvent} event @returns {boolean} Whether the key meant something. */
function press(session, event) {
  const keys = chord(event);
  const command = Object.values(COMMANDS).find((each) => each.keys.includes(keys));
  if (command) {
    // A key that is held down must not save sentences that nobody has read.
    if (!event.repeat || command.stepped) run(session, command, command.stepped && command.keys[0] === keys ? -1 : 1);
    return true;
  }
  if (!session.sheet || !/^[\p{L}\p{N}]$/u.test(keys)) return false;
  if (!event.repeat) session.act(() => typed(session, keys.toLowerCase()));
  return true;
}

/**
 * Listen on the window, ahead of Streamlit, so that its hotkeys never fire and no key is lost
 * while something else has taken the focus.
 * @param {Session} session @param {HTMLElement} editor @param {AbortSignal} signal
 */
export function listenToKeys(session, editor, signal) {
  const isField = (element) => element.matches?.("input, textarea, select, [contenteditable]");
  addEventListener("keydown", (event) => {
    const path = event.composedPath();
    const [target] = path;
    const inside = path.includes(editor);
    if (isField(target) || session.dialog) return;
    event.stopPropagation();
    // Streamlit's connection dialog is hidden, but one of its buttons may hold the focus.
    const isControl = target.matches("button, a, summary, [role=option], [role^=menuitem]") && target.checkVisibility({ visibilityProperty: true });
    if (isControl && (!inside || ["Enter", " "].includes(event.key))) return;
    if (press(session, event)) event.preventDefault();
  }, { capture: true, signal });

  // Seen from outside the shadow root, the editor's own fields do not look like fields.
  for (const name of ["keydown", "keyup", "keypress"]) editor.addEventListener(name, (event) => event.stopPropagation());

  addEventListener("copy", (event) => {
    const { sheet } = session;
    if (!sheet || isField(event.composedPath()[0]) || String(getSelection())) return;
    const { start, end } = sheet.range ?? sheet.item;
    event.clipboardData.setData("text/plain", slice(sheet.item, start, end));
    event.preventDefault();
  }, { signal });
}
