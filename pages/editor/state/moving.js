/** Turning to other sentences: earlier saves, rejected ones, and those that a new cut makes. */

import { fromLabels, ownSpans } from "./draft.js";
import { carriedOver } from "./merging.js";
import { Refusal } from "./server.js";
import { Sheet } from "./sheet.js";

/** @import {Entry} from "../types.js" */
/** @import {Session} from "./session.js" */

/**
 * This curator's latest saves, newest first, those still on their way included.
 * @param {Session} session
 */
async function recentSaves({ server, outbox }) {
  const local = (entries) =>
    entries
      .map(({ save, item, at }) => ({
        sentence: item.id,
        text: item.text,
        status: save.status,
        at: at / 1000,
      }))
      .reverse();
  const waiting = local(outbox.waiting);
  const stored = await server.call("recent").catch(() => local(outbox.known));
  return [...waiting, ...stored].filter(
    (one, index, all) => all.findIndex((each) => each.sentence === one.sentence) === index,
  );
}

/** @param {Session} session */
export function showHistory(session) {
  session.waitFor(async () => {
    session.dialog = { name: "history", saves: await recentSaves(session) };
  });
}

/**
 * Open the save before the open one, or after it.
 * @param {Session} session
 * @param {1 | -1} step 1 goes back.
 */
export async function stepSaves(session, step) {
  if (!session.trail)
    await session.waitFor(
      async () => (session.trail = (await recentSaves(session)).map((each) => each.sentence)),
    );
  const index = session.trail.indexOf(session.sheet?.item.id) + step;
  if (session.trail[index] !== undefined) await session.goTo(session.trail[index]);
  else if (index === -1) session.act(() => session.advance());
  else
    session.say(
      step > 0
        ? "There is no earlier save."
        : "This is the newest sentence. Enter saves it and moves on.",
    );
}

/**
 * Open a save that the server refused, as it was made.
 * @param {Session} session
 * @param {Entry} entry
 */
export function reopen(session, { save, item, error }) {
  session.waitFor(async () => {
    session.open(
      await session
        .fetchItem(item.id)
        .catch((problem) => (problem instanceof Refusal ? item : Promise.reject(problem))),
    );
    const { sheet } = session;
    sheet.edit(carriedOver(fromLabels(save.labels, true), item, sheet.item, sheet.draft));
    sheet.replaces = save.id;
    session.keep(sheet);
    session.notice = `Not saved: ${error}`;
  });
}

/** @param {Session} session @param {"merge-next" | "merge-previous" | "split"} action */
export function recut(session, action) {
  const { item, draft, range } = session.sheet;
  const at = action === "split" ? range?.start : undefined;
  if (action === "split") {
    if (!(at > item.start))
      return "Select the word that should start the second sentence, then split.";
    if (ownSpans(draft).some((span) => span.start < at && at < span.end))
      return "A sentence cannot be split inside a span.";
  }
  session.waitFor(async () => {
    await session.outbox.flush();
    if (session.outbox.waiting.length)
      throw new Error("Merging and splitting need the server, which cannot be reached.");
    const fetched = Date.now();
    const { items, retired } = await session.server.call("recut", {
      sentence: item.id,
      action,
      at,
      mode: session.mode,
    });
    // A neighbour that was left unfinished brings its draft along too.
    const others = session.unsaved.own.filter(
      (kept) => kept.item.id !== item.id && retired.includes(kept.item.id),
    );
    const sheets = items.map((sent) => {
      const made = { ...sent, fetched };
      const carry = (sheet, old) =>
        new Sheet(made, carriedOver(old.draft, old.item, made, sheet.draft));
      return [...others, { draft, item }].reduce(carry, new Sheet(made));
    });
    session.queue.drop(retired);
    session.sheet = null;
    for (const sheet of sheets.toReversed()) {
      session.keep(sheet);
      session.queue.putBack(sheet.item);
    }
    for (const id of retired) session.unsaved.forget(id);
    if (session.queue.reading) session.queue.route.after = items[0].end;
    session.open(sheets[0].item);
    session.queue.fill({ refresh: true });
    session.notice = action === "split" ? "Split. The second half comes next." : "Merged.";
  });
}

/**
 * Another tab has saved a sentence, which this one must not overwrite unawares.
 * @param {Session} session
 * @param {Entry} entry
 */
export function savedElsewhere(session, { save }) {
  const { sheet, queue } = session;
  queue.drop([save.sentence]);
  if (sheet?.item.id !== save.sentence || save.status === "skipped") return;
  session.act(() => {
    if (sheet.edited)
      return "You have saved this sentence in another tab. Saving it here replaces that.";
    session.advance();
    return "You saved the sentence that was here in another tab.";
  });
}
