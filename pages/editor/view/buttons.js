/** Buttons for commands, and the row of them at the foot of the screen. */

import { COMMANDS, run } from "../state/commands.js";
import { h, keycap, region } from "./dom.js";

/**
 * A button for a command, which teaches its key.
 * @param {import("../state/session.js").Session} session @param {string} name @param {string} text
 */
export function commandButton(session, name, text, { showKey = true, ...attributes } = {}) {
  const command = COMMANDS[name];
  const key = command.keys.at(command.stepped ? -1 : 0);
  return h(
    "button.button",
    {
      title: `${command.title} (${key})`,
      "data-command": name,
      onclick: (event) => run(session, COMMANDS[event.currentTarget.dataset.command]),
      ...attributes,
    },
    text,
    showKey && keycap(key),
  );
}

/** @param {import("../state/session.js").Session} session */
export function footer(session) {
  const button = (name, text, options) => commandButton(session, name, text, options);
  const inputs = () => [session.sheet.past.length > 0, session.sheet.future.length > 0];
  return region(h("footer.actions"), inputs, () => [
    button("back", "Back"),
    button("undo", "Undo", { showKey: false, disabled: !session.sheet.past.length }),
    button("redo", "Redo", { showKey: false, disabled: !session.sheet.future.length }),
    h(
      "button.button",
      { onclick: () => session.act(() => void (session.dialog = { name: "more" })) },
      "More…",
    ),
    h("span.spacer"),
    button("junk", "Junk"),
    button("unsure", "Unsure"),
    button("skip", "Skip"),
    button("save", session.mode === "review" ? "Settle" : "Save", { class: { primary: true } }),
  ]);
}
