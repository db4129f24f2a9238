/** Mounts triage in Streamlit's page. See pages/triage.py. */

import { dismissConnectionDialog, h, keycap, morph, plural } from "../view/dom.js";
import { Pile } from "./pile.js";

const SYNC_MS = 2000;
const LINKS = {
  offline:
    "The server cannot be reached. Marks are kept in this browser, and sent when it is back.",
  "signed-out": "You are signed out. Marks are kept in this browser until you sign in again.",
};

const styles = await Promise.all(
  ["../styles/frame", "../styles/controls", "triage"].map(async (name) =>
    (await fetch(new URL(`${name}.css`, import.meta.url))).text(),
  ),
);

let mounted = null;

/** What a key does, if anything. Each button names its key. @param {Pile} pile @param {string} key */
function actionOf(pile, key) {
  const chosen = pile.about?.classes.find((each) => each.key === key.toLowerCase());
  if (chosen) return () => pile.mark(chosen.name);
  if (key === " ") return () => pile.mark("");
  const step = { ArrowLeft: -1, Backspace: -1, ArrowRight: 1 }[key];
  return step && (() => pile.move(step));
}

const button = (key, shown, text, attributes) =>
  h("button.button", { "data-key": key, tabindex: -1, ...attributes }, keycap(shown), text);

/** @param {Pile} pile */
function view({ about, current, previous, outbox, server, problem, asked }) {
  const chosen = (label) => ({ disabled: !current, class: { chosen: current?.label === label } });
  const empty = asked.kept_out
    ? "The classifier keeps out no paper that you have not seen."
    : "Nothing is left to mark.";
  const { id, title, name, text } = current?.item ?? {};
  return h(
    "div.editor.triage",
    {},
    h(
      "div.classes",
      {},
      about?.classes.map((each) =>
        button(
          each.key,
          each.key,
          [each.name, h("span.quiet", {}, `(${each.marks})`)],
          chosen(each.name),
        ),
      ),
      h("span.spacer"),
      button(" ", "Space", "Unsure", chosen("")),
      button("ArrowLeft", "←", "Back", { disabled: !previous }),
    ),
    current
      ? h(
          "article",
          { "data-testid": "abstract", "data-item-id": id, "aria-live": "polite" },
          h("h2", {}, title || name),
          h("p", {}, text),
        )
      : h(
          "article.quiet",
          {},
          about && server.link === "online" && !outbox.waiting.length ? empty : "Fetching…",
        ),
    h(
      "div.quiet.status",
      {},
      h(
        "span.excerpt",
        {},
        previous && `${previous.label || "Unsure"}: ${previous.item.title || previous.item.text}`,
      ),
      h(
        "span",
        { "data-testid": "unsent" },
        outbox?.waiting.length ? `${plural(outbox.waiting.length, "mark")} to send` : "All saved",
      ),
    ),
    h("div.quiet", {}, [about?.classifier, about?.keptOut].join(" ")),
    h(
      "div.banners",
      { role: "alert" },
      [LINKS[server.link], problem].map((words) => words && h("div.banner", {}, words)),
      outbox?.rejected.map(({ save, item, error }) =>
        h(
          "div.banner",
          {},
          h("span", {}, `"${save.label}" was not stored for ${item.name}. ${error}`),
          h("button.button", { "data-discard": save.id }, "Dismiss"),
        ),
      ),
    ),
  );
}

/** @param {ShadowRoot} parent @param {string} asked */
function mount(parent, asked) {
  const controller = new AbortController();
  const { signal } = controller;
  const element = h("div");
  const sheet = h("style", {}, styles.join(""));
  const pile = new Pile(JSON.parse(asked), () => {
    const article = element.querySelector("article");
    if (article && article.dataset.itemId !== String(pile.current?.item.id)) article.scrollTop = 0;
    morph(element, h("div", { tabindex: -1 }, view(pile)));
  });
  parent.append(sheet, element);
  pile.changed();
  element.focus({ preventScroll: true });

  // On the window and ahead of Streamlit, so that no key is lost while the focus is elsewhere.
  addEventListener(
    "keydown",
    (event) => {
      const [target] = event.composedPath();
      const isTyping = target.matches?.(
        "input:not([type=radio]), textarea, select, [contenteditable]",
      );
      const isControl =
        event.key === " " && !element.contains(target) && target.closest?.("button, a, summary");
      const action = !(event.ctrlKey || event.metaKey || event.altKey) && actionOf(pile, event.key);
      if (!action || isTyping || isControl || !element.checkVisibility()) return;
      event.preventDefault();
      event.stopPropagation();
      // A key that is held down must not mark what nobody has read.
      if (!event.repeat) action();
    },
    { capture: true, signal },
  );
  element.addEventListener("click", ({ target, detail }) => {
    const { key, discard } = target.closest("button")?.dataset ?? {};
    if (discard) pile.outbox.discard(discard);
    // The second half of a double click would land on the next abstract.
    else if (key && detail < 2) actionOf(pile, key)();
  });
  const dialogs = new MutationObserver(dismissConnectionDialog);
  dialogs.observe(document.body, { childList: true, subtree: true });
  const timer = setInterval(() => (document.hidden ? pile.outbox?.flush() : pile.sync()), SYNC_MS);
  pile.sync();

  return {
    parent,
    asked,
    unmount() {
      controller.abort();
      dialogs.disconnect();
      clearInterval(timer);
      pile.outbox?.flush();
      sheet.remove();
      element.remove();
      mounted = null;
    },
  };
}

/** Streamlit calls this on mounting, and again whenever `data` changes. */
export default function ({ parentElement, data }) {
  const asked = JSON.stringify(data);
  if (mounted?.parent !== parentElement || mounted.asked !== asked) {
    mounted?.unmount();
    mounted = mount(parentElement, asked);
  }
  const own = mounted;
  return () => mounted === own && !parentElement.isConnected && own.unmount();
}
