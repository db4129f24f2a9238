/** Mounts the editor in Streamlit's page. See pages/component.py. */

import { listenToKeys } from "./input/keys.js";
import { listenToPointer } from "./input/pointer.js";
import { savedElsewhere } from "./state/moving.js";
import { Session } from "./state/session.js";
import { dismissConnectionDialog, h } from "./view/dom.js";
import { Screen } from "./view/screen.js";

const styles = await Promise.all(
  ["frame", "stage", "drawing", "controls"].map(async (name) =>
    (await fetch(new URL(`styles/${name}.css`, import.meta.url))).text(),
  ),
);

/** Only one editor listens at a time, even if Streamlit never said that the last one went. */
let mounted = null;

/** @param {ShadowRoot} parent @param {"label" | "review"} mode */
function mount(parent, mode) {
  const controller = new AbortController();
  const { signal } = controller;
  let due = false;
  const session = new Session(mode, () => {
    if (due) return;
    due = true;
    queueMicrotask(() => {
      due = false;
      if (!signal.aborted) screen.update();
    });
  });
  const screen = new Screen(session);
  const sheet = h("style", {}, styles.join(""));
  parent.append(sheet, screen.element);

  listenToKeys(session, screen, signal);
  listenToPointer(session, screen.desk, signal);
  const dialogs = new MutationObserver(() => {
    dismissConnectionDialog();
    screen.refocus();
  });
  dialogs.observe(document.body, { childList: true, subtree: true });
  document.fonts.addEventListener("loadingdone", () => screen.fit(), { signal });
  addEventListener(
    "storage",
    ({ key, oldValue, newValue }) => {
      if (!key?.startsWith(`${session.shelf?.prefix}save:`)) return;
      session.outbox.reload();
      if (!oldValue) savedElsewhere(session, JSON.parse(newValue));
    },
    { signal },
  );
  addEventListener("pagehide", () => session.leave(), { signal });
  screen.fit();
  screen.element.focus({ preventScroll: true });

  return {
    parent,
    mode,
    session,
    asked: "",
    unmount() {
      controller.abort();
      screen.desk.clear();
      dialogs.disconnect();
      session.close();
      sheet.remove();
      screen.element.remove();
      mounted = null;
    },
  };
}

/** Streamlit calls this on mounting, and again whenever `data` changes. */
export default function ({ parentElement, data: { mode, ...asked } }) {
  if (mounted?.parent !== parentElement || mounted.mode !== mode) {
    mounted?.unmount();
    mounted = mount(parentElement, mode);
  }
  const editor = mounted;
  if (editor.asked !== JSON.stringify(asked)) {
    editor.asked = JSON.stringify(asked);
    editor.session.begin(asked);
    // The address has been followed. A reload should carry on from where the curator is by then.
    const address = new URL(location);
    for (const name of Object.keys(asked)) address.searchParams.delete(name);
    history.replaceState(history.state, "", address);
  }
  // Streamlit also cleans up after a call that a newer one has overtaken.
  return () => mounted === editor && !parentElement.isConnected && editor.unmount();
}
