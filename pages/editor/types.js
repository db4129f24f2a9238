/**
 * The shapes that the editor's modules share. Every offset counts code points from the start of
 * the document. `Labels` is `LabelsRecord` in matsci/records.py; the rest come from api/editor.py.
 *
 * @typedef {{start: number, end: number}} Range
 *
 * @typedef {object} Span
 * @property {string} id
 * @property {number} start
 * @property {number} end
 * @property {string} label
 * @property {[number, number][]} [fragments]
 * @property {number} [confidence] Only a suggestion that the curator has not touched has one.
 * @property {boolean} [anchor] The far end of a relation, in another sentence.
 *
 * @typedef {{head: string, tail: string, label: string, confidence?: number}} Relation
 * @typedef {{spans: Span[], relations?: Relation[]}} Labels
 *
 * @typedef {Relation & {id: string}} Link A relation in a draft, where it can be selected.
 *
 * @typedef {object} Draft The labels being edited. An edit makes a new draft.
 * @property {Span[]} spans
 * @property {Link[]} links
 * @property {[string, string][]} refused Pairs of span ids whose relation the curator deleted.
 * @property {string[]} checked Keys of the spans whose relations a person has already checked.
 * @property {?string} suggestedFor The spans that the suggested relations were made for.
 *
 * @typedef {Range & {id: number, text: string, tokens: [number, number][]}} Passage
 * @typedef {Passage & {checked: boolean, spans: Span[]}} Neighbour
 * @typedef {{revision: string, curator: string, status: string, note: string, labels: Labels}}
 *   Opinion
 *
 * @typedef {Passage & {
 *   labels: Labels, origin: "saved" | "suggested" | "blank", state: string, note: string,
 *   parent: ?string, model: ?number, schema: number, reason: string,
 *   document: {id: number, name: string, title: string, doi: string, section: string},
 *   before: Neighbour[], after: Neighbour[], opinions: Opinion[], fetched: number,
 * }} Item A sentence to label. `fetched` is when this browser asked for it.
 *
 * @typedef {{document?: number, after?: number, skipped?: boolean}} Route Where the next sentences
 *   come from: a paper in order from an offset, or else the ranked queue, with or without skips.
 *
 * @typedef {"done" | "skipped" | "unsure" | "junk"} Status
 * @typedef {{id: string, sentence: number, status: Status, labels: Labels, shown: Labels, note:
 *   string}} Save
 * @typedef {{save: Save, item: Item, at: number, error?: string, stored?: number}} Entry
 *   A save on its way. `stored` is when the server confirmed it, and `error` why it refused.
 *
 * @typedef {object} Kind A span or relation type.
 * @property {string} name
 * @property {string} definition
 * @property {string[]} examples
 * @property {string} key
 * @property {string} [colour]
 * @property {string[]} [heads]
 * @property {string[]} [tails]
 *
 * @typedef {Range & {kind: "text", backward?: boolean}
 *   | {kind: "span", id: string}
 *   | {kind: "link", id: string, via?: string}} Selection
 *   `via` is the span whose relations the curator is stepping through.
 */
export {};
