/** The project's types, with a key and a colour for each. */

/** @import {Kind, Labels} from "../types.js" */

// Okabe and Ito's palette, with violet for its black, which would vanish on a dark page.
// More types than colours share them: a span's type is always written out as well.
const COLOURS = [
  "#0072b2",
  "#e69f00",
  "#009e73",
  "#cc79a7",
  "#56b4e9",
  "#d55e00",
  "#f0e442",
  "#8833ff",
];
const ANY_KEY = [..."abcdefghijklmnopqrstuvwxyz1234567890"];

const partsOf = (name) =>
  name
    .replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu) ?? [name];

/**
 * Keys from the schema come first, then those given before, so that a new type takes nobody's key.
 * The rest get an initial, else another letter of their name, else whatever is free.
 * @param {Kind[]} kinds @param {Record<string, string>} earlier @returns {Kind[]}
 */
export function withKeys(kinds, earlier = {}) {
  const keys = new Map();
  const wishes = [
    (kind) => [kind.key?.toLowerCase()],
    (kind) => [Object.hasOwn(earlier, kind.name) && earlier[kind.name]],
    (kind) => (partsOf(kind.name).length === 1 ? [partsOf(kind.name)[0][0]] : []),
    (kind) => [partsOf(kind.name)[0][0]],
    (kind) => partsOf(kind.name).map((part) => part[0]),
    (kind) => [...partsOf(kind.name).join("")].filter((letter) => ANY_KEY.includes(letter)),
    () => ANY_KEY,
  ];
  for (const wish of wishes) {
    for (const kind of kinds.filter((each) => !keys.has(each))) {
      const key = wish(kind).find((each) => each && ![...keys.values()].includes(each));
      if (key) keys.set(kind, key);
    }
  }
  return kinds.map((kind) => ({ ...kind, key: keys.get(kind) ?? "" }));
}

/**
 * The types that a few typed letters could mean, best first: "au" and "amo" both find Amount-Unit.
 * @param {Kind[]} kinds @param {string} typed
 */
export function matching(kinds, typed) {
  if (!typed.trim()) return kinds;
  const words = partsOf(typed);
  const query = words.join("");
  const rank = (kind) => {
    const parts = partsOf(kind.name);
    return [
      parts.join("") === query,
      parts.length > 1 && parts.map((part) => part[0]).join("") === query,
      parts.join("").startsWith(query),
      words.every((word) => parts.some((part) => part.startsWith(word))),
      parts.join("").includes(query),
    ].indexOf(true);
  };
  return kinds.filter((kind) => rank(kind) >= 0).sort((a, b) => rank(a) - rank(b));
}

/** A relation type as it reads in a list: "Amount_Of" is "amount". @param {string} name */
export const inWords = (name) =>
  name
    .replace(/[_ ]of$/i, "")
    .replaceAll("_", " ")
    .replace(/\p{Lu}(?=\p{Ll})/gu, (c) => c.toLowerCase());

export class Kinds {
  /**
   * @param {{version: number, spans: Kind[], relations: Kind[]}} schema
   * @param {Record<string, Record<string, string[]>>} likely Relation types by frequency in the
   *   gold.
   * @param {{spans?: Record<string, string>, relations?: Record<string, string>}} earlierKeys
   */
  constructor(schema, likely, earlierKeys) {
    this.version = schema.version;
    this.likely = likely;
    this.spans = withKeys(schema.spans, earlierKeys.spans).map((kind, index) => ({
      ...kind,
      colour: kind.colour || COLOURS[index % COLOURS.length],
    }));
    this.relations = withKeys(schema.relations, earlierKeys.relations);
  }

  get keys() {
    const byName = (kinds) => Object.fromEntries(kinds.map((kind) => [kind.name, kind.key]));
    return { spans: byName(this.spans), relations: byName(this.relations) };
  }

  /** @param {Labels} labels */
  knows({ spans, relations }) {
    const isIn =
      (kinds) =>
      ({ label }) =>
        kinds.some(({ name }) => name === label);
    return spans.every(isIn(this.spans)) && relations.every(isIn(this.relations));
  }

  /** @param {string} label */
  colour(label) {
    return this.spans.find((kind) => kind.name === label)?.colour ?? COLOURS.at(-1);
  }

  /** The relation types that may join two span types, either way. @returns {string[]} */
  joining(one, other) {
    return [...this.allowed(one, other), ...this.allowed(other, one)];
  }

  /**
   * The relation types that may run between two span types, likeliest first.
   * @returns {string[]}
   */
  allowed(head, tail) {
    const fits = (names, name) => !names?.length || names.includes(name);
    const names = this.relations
      .filter((kind) => fits(kind.heads, head) && fits(kind.tails, tail))
      // With no gold to go by, a type made for this pair beats one that allows any.
      .sort(
        (a, b) =>
          Number(!a.heads?.length) +
          Number(!a.tails?.length) -
          Number(!b.heads?.length) -
          Number(!b.tails?.length),
      )
      .map((kind) => kind.name);
    return [
      ...new Set([
        ...(this.likely[head]?.[tail] ?? []).filter((name) => names.includes(name)),
        ...names,
      ]),
    ];
  }
}
