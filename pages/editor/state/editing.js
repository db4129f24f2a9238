/** What a curator does to the open sentence. A function that cannot do it returns the reason. */

import {
  including,
  keyOf,
  ownSpans,
  putLink,
  putSpan,
  randomId,
  removeLink,
  removeSpan,
  resized,
  spanOf,
  touches,
} from "./draft.js";
import { matching } from "./kinds.js";
import { selectionOf } from "./selecting.js";
import { charactersOf, nudge, tokensOf, within } from "./words.js";

/** @import {Range, Span} from "../types.js" */
/** @import {Kinds} from "./kinds.js" */
/** @import {Sheet} from "./sheet.js" */

// Letters that follow each other faster than this spell a type's name.
const TYPING_MS = 700;

/** The types that the selection can take. @param {Sheet} sheet @param {Kinds} kinds */
export function choices(sheet, kinds) {
  if (!sheet.link) return kinds.spans;
  const [head, tail] = [sheet.link.head, sheet.link.tail].map(
    (id) => spanOf(sheet.draft, id).label,
  );
  return kinds.relations.filter((kind) => kinds.joining(head, tail).includes(kind.name));
}

/** Give the selection a type. @param {Sheet} sheet @param {Kinds} kinds @param {string} label */
export function setType(sheet, kinds, label) {
  const { draft, link, range } = sheet;
  if (link) {
    const [head, tail] = [link.head, link.tail].map((id) => spanOf(draft, id).label);
    if (kinds.allowed(head, tail).includes(label)) sheet.edit(putLink(draft, { ...link, label }));
    else if (kinds.allowed(tail, head).includes(label))
      sheet.edit(putLink(draft, { ...link, label, head: link.tail, tail: link.head }));
    else return `${label} cannot link ${head} and ${tail}.`;
  } else if (range) {
    const span = {
      ...(sheet.span ?? { id: randomId(), start: range.start, end: range.end }),
      label,
    };
    sheet.edit(putSpan(draft, span), selectionOf(span));
  } else return "Select some words first, then choose their type.";
}

/**
 * A type's key sets that type at once. More letters straight after it spell a name instead.
 * @param {Sheet} sheet @param {Kinds} kinds @param {string} letter
 */
export function typeLetter(sheet, kinds, letter) {
  const { typing, draft, selection } = sheet;
  const at = performance.now();
  const goesOn = typing && typing.result === selection && at - typing.at < TYPING_MS;
  const spelled = goesOn && matching(choices(sheet, kinds), typing.text + letter)[0];
  if (spelled) {
    sheet.undo();
    setType(sheet, kinds, spelled.name);
    sheet.typing = { text: typing.text + letter, at, result: sheet.selection };
    return;
  }
  const keyed = (all) => all.find(({ key }) => key === letter);
  const offered = choices(sheet, kinds);
  const kind =
    keyed(offered) ?? matching(offered, letter)[0] ?? keyed(sheet.link ? kinds.relations : []);
  const problem = kind ? setType(sheet, kinds, kind.name) : `No type here has the key ${letter}.`;
  sheet.typing = sheet.draft === draft ? null : { text: letter, at, result: sheet.selection };
  return problem;
}

/** Delete the selection, and stay at its place. @param {Sheet} sheet */
export function remove(sheet) {
  const { draft, span, link, selection } = sheet;
  if (span)
    sheet.edit(removeSpan(draft, span.id), selectionOf({ start: span.start, end: span.end }));
  else if (link)
    sheet.edit(removeLink(draft, link), selection.via ? { kind: "span", id: selection.via } : null);
}

/** @param {Sheet} sheet @param {Range} range */
export function resize(sheet, range) {
  const { span } = sheet;
  if (span.start !== range.start || span.end !== range.end)
    sheet.edit(putSpan(sheet.draft, resized(span, range)));
}

/**
 * Move an edge of the selected span or words. With no edge named, words grow from where they began.
 * @param {Sheet} sheet @param {?("start" | "end")} edge @param {1 | -1} step
 */
export function moveEdge(sheet, edge, step, byCharacter = false) {
  const { item, range, span } = sheet;
  if (!range) return "Select a word or a span first.";
  const units = byCharacter ? charactersOf(item) : tokensOf(item, ownSpans(sheet.draft));
  if (span) return resize(sheet, nudge(units, span, edge ?? "end", step));
  let moving = edge ?? (range.backward ? "start" : "end");
  if (
    !edge &&
    nudge(units, range, moving, step) === range &&
    step === (moving === "end" ? -1 : 1)
  ) {
    moving = moving === "end" ? "start" : "end";
  }
  sheet.selection = {
    ...nudge(units, range, moving, step),
    kind: "text",
    backward: moving === "start",
  };
}

/** The model's choice for this pair where the schema allows it, else the commonest allowed type. */
function likeliestType({ likeliest }, kinds, head, tail) {
  const allowed = kinds.allowed(head.label, tail.label);
  const idOf = (span) => likeliest?.spans.find((each) => keyOf(each) === keyOf(span))?.id;
  const [from, to] = [idOf(head), idOf(tail)];
  const best = likeliest?.relations?.find((link) => link.head === from && link.tail === to)?.label;
  return allowed.includes(best) ? best : allowed[0];
}

/** The relation that linking two spans would make. It turns round if only that way is allowed. */
export function proposal(sheet, kinds, from, to) {
  return [
    [from, to],
    [to, from],
  ]
    .map(([head, tail]) => ({ head, tail, label: likeliestType(sheet, kinds, head, tail) }))
    .find(({ label }) => label);
}

/**
 * Link two spans, of which one may be a neighbour's.
 * @param {Sheet} sheet
 * @param {Kinds} kinds
 * @param {Span} from
 * @param {Span} to
 */
export function connect(sheet, kinds, from, to) {
  const { item } = sheet;
  if (!within(from, item) && !within(to, item))
    return "One end of a relation must be in this sentence.";
  const made = proposal(sheet, kinds, from, to);
  if (!made) return `No relation type links ${from.label} and ${to.label}.`;
  const [withHead, head] = including(sheet.draft, made.head, item);
  const [draft, tail] = including(withHead, made.tail, item);
  // Drawing over a relation confirms it, or turns it round. It never adds a second one.
  const old = draft.links.find((link) => touches(link, head) && touches(link, tail));
  const link = old?.head === head ? old : { id: randomId(), ...old, head, tail, label: made.label };
  const via = [from, to].find((span) => within(span, item)).id;
  sheet.edit(putLink(draft, link), { kind: "link", id: link.id, via });
}

/** @param {Sheet} sheet @param {Kinds} kinds */
export function reverse(sheet, kinds) {
  const { draft, link } = sheet;
  const [head, tail] = [link.tail, link.head].map((id) => spanOf(draft, id));
  const label = kinds.allowed(head.label, tail.label).includes(link.label)
    ? link.label
    : likeliestType(sheet, kinds, head, tail);
  if (!label) return `No relation type runs from ${head.label} to ${tail.label}.`;
  sheet.edit(putLink(draft, { ...link, head: head.id, tail: tail.id, label }));
}

/** One letter of a hint's code. @param {Sheet} sheet @param {Kinds} kinds @param {string} letter */
export function typeHint(sheet, kinds, letter) {
  const { linking, targets } = sheet.hints;
  const typed = sheet.hints.typed + letter;
  const left = targets.filter(({ code }) => code.startsWith(typed));
  if (!left.length) return "No hint has that letter. Esc cancels.";
  sheet.hints = left[0].code === typed ? null : { linking, typed, targets: left };
  if (sheet.hints) return;
  if (linking) return connect(sheet, kinds, sheet.span, left[0].target);
  sheet.selection = selectionOf(left[0].target);
}
