/** Above the sentence: where it is from, why it came, how far the work is, and any trouble. */

import { reopen } from "../state/moving.js";
import { commandButton } from "./buttons.js";
import { h, plural, region, steadyRegion } from "./dom.js";

/** @import {Session} from "../state/session.js" */

const STATES = {
  done: "Checked before",
  unsure: "Flagged as unsure",
  junk: "Marked as junk",
  conflict: "Curators disagree",
};

/** @param {Session} session */
function source(session) {
  const { sheet, queue } = session;
  if (!sheet) return null;
  const { document: paper, reason, state, note, origin } = sheet.item;
  const address = `https://doi.org/${paper.doi?.split("/").map(encodeURIComponent).join("/")}`;
  const why = queue.reading
    ? "Reading this paper in order"
    : origin === "saved" || !reason
      ? ""
      : origin === "blank"
        ? reason
        : `Why this one: ${reason}`;
  return [
    h(
      "div.paper",
      {},
      h("b", { title: paper.title }, paper.title || paper.name),
      paper.section && h("span.quiet", {}, paper.section),
      paper.doi && h("a", { href: address, target: "_blank", rel: "noreferrer" }, paper.doi),
    ),
    h(
      "div.why",
      { "data-testid": "reason" },
      STATES[state] && h("span.badge", {}, STATES[state]),
      h(
        "span.quiet",
        { title: why },
        [session.mode === "label" && note && `“${note}”`, why].filter(Boolean).join(" · "),
      ),
      session.mode === "label" &&
        commandButton(session, "read", queue.reading ? "Back to the queue" : "Read on in order", {
          showKey: false,
          class: { plain: true },
        }),
    ),
  ];
}

function modelState({ model, activity, until_retrain: left }) {
  if (activity) return activity;
  if (model == null)
    return left > 0 ? `No model yet: it trains after ${plural(left, "more save")}` : "No model yet";
  return left > 0 ? `Retrains after ${plural(left, "more save")}` : "About to retrain";
}

/** @param {Session} session */
function progress({ progress: now, mode }) {
  if (mode === "review")
    return h(
      "div",
      {},
      `${plural(now.conflicts, "conflict")} and ${plural(now.flagged, "flag")} to settle`,
    );
  return [
    h(
      "div",
      {},
      h("b", {}, now.labelled.toLocaleString("en")),
      ` of ${now.sentences.toLocaleString("en")} labelled`,
      h("span.quiet", {}, ` · ${now.mine.toLocaleString("en")} by you`),
    ),
    h(
      "div.bar",
      {},
      h("div", { style: { width: `${(100 * now.labelled) / (now.sentences || 1)}%` } }),
    ),
    h("div.quiet", {}, modelState(now)),
  ];
}

/** @param {Session} session */
function saveState({ outbox, server, sheet }) {
  if (outbox.rejected.length) return ["trouble", `${outbox.rejected.length} not saved`];
  if (outbox.waiting.length)
    return server.link === "online"
      ? ["sending", "Saving…"]
      : ["trouble", `${outbox.waiting.length} waiting`];
  return sheet?.edited ? ["edited", "Unsaved edits"] : ["saved", "All saved"];
}

/** @param {Session} session */
export function header(session) {
  const state = () => {
    const [kind, text] = saveState(session);
    return h(`span.${kind}`, { "data-testid": "save-state" }, text);
  };
  const regions = [
    steadyRegion(
      h("div.source"),
      () => [session.sheet, session.queue.reading],
      () => source(session),
    ),
    steadyRegion(
      h("div.progress", { "data-testid": "progress" }),
      () => [JSON.stringify(session.progress)],
      () => progress(session),
    ),
    steadyRegion(h("div.save-state"), () => saveState(session), state),
  ];
  return {
    element: h(
      "header",
      {},
      regions.map(({ element }) => element),
      commandButton(session, "keys", "Keys"),
    ),
    update: () => regions.forEach((each) => each.update()),
  };
}

/** @param {Session} session */
export function banners(session) {
  const rejected = () => session.outbox?.rejected ?? [];
  const hasNewModel = () => {
    const { origin, model, fetched, labels } = session.sheet?.item ?? {};
    const isBare = origin === "suggested" && model == null && !labels.relations?.length;
    return isBare && fetched < session.rankedAt && !session.sheet.edited;
  };
  const inputs = () => [
    session.server.link,
    hasNewModel(),
    session.sheet?.replaces,
    ...rejected().map(({ save }) => save.id),
  ];
  const banner = (...children) => h("div.banner", { role: "alert" }, children);
  const login = new URL("../../login", import.meta.url);
  return region(h("div.banners"), inputs, () => [
    session.server.link === "offline" &&
      banner(
        h(
          "span",
          {},
          "The server cannot be reached. Your saves are kept in this browser, and go out when it is back.",
        ),
      ),
    session.server.link === "signed-out" &&
      banner(
        h(
          "span",
          {},
          "You are signed out. Your saves are kept in this browser, and go out when you are back.",
        ),
        h("a.button", { href: login, target: "_blank" }, "Sign in again"),
      ),
    rejected()
      .filter(({ save }) => save.id !== session.sheet?.replaces)
      .map((entry) =>
        banner(
          h(
            "span",
            { "data-testid": "rejected" },
            h("b", {}, "Not saved: "),
            entry.error,
            h("span.quiet.excerpt", {}, entry.item.text),
          ),
          h(
            "button.button",
            { onclick: () => session.act(() => reopen(session, entry)) },
            "Reopen",
          ),
          h(
            "button.button",
            {
              onclick: () => session.act(() => void (session.dialog = { name: "discard", entry })),
            },
            "Discard…",
          ),
        ),
      ),
    hasNewModel() &&
      h(
        "div.banner.news",
        {},
        h("span", {}, "The model is ready."),
        commandButton(session, "reload", "Show its suggestions"),
      ),
  ]);
}
