import { COMMANDS, run } from "../state/commands.js";
import { h, keycap } from "./dom.js";

/**
 * A button for a command, which teaches its key.
 * @param {import("../state/session.js").Session} session @param {string} name @param {string} text
 */
export function commandButton(session, name, text, { showKey = true, ...attributes } = {}) {
  const command = COMMANDS[name];
  const key = command.keys.at(command.stepped ? -1 : 0);
  return h("button.button", {
    title: `${command.title} (${key})`,
    "data-command": name,
    onclick: () => run(session, command),
    ...attributes,
  }, text, showKey && keycap(key));
}
