/** Which keys a search finds. What is typed may be a value, several of them, or a whole key. */
import { escaped, fieldsOf, isField, keyLabel, keyPrefix } from "../words/templates.js";

/** Each costs a request. */
const MOST_PREFIXES = 16;
const LONGEST_KEY_BYTES = 1024;

/** For keys that are all at hand: any part of any field, in any case. @param {string} template @param {string} typed */
export function keyMatcher(template, typed) {
  const wanted = typed.trim().normalize().toLowerCase();
  // Every key has the template's own words, so a plain word is not looked for in those.
  const maybeKey = /:|%25|%3a/.test(wanted);
  /** @param {Api.Key} key */
  return (key) => {
    const values = fieldsOf(template).map((field) => key.dimensions[field]);
    const whole = maybeKey ? [key.key, decodeURIComponent(key.key)] : [];
    const spellings = [values.join(":"), keyLabel(template, key), ...whole];
    return spellings.some((text) => text.toLowerCase().includes(wanted));
  };
}

/**
 * The prefixes that typed pieces may stand for, as each colon either ends a value or is in it.
 * @param {string[]} parts of the template, from where the pieces start @param {string[]} pieces
 * @returns {Generator<string>}
 */
function* readings([part, ...laterParts], pieces) {
  if (part === undefined) return;
  if (!isField(part)) {
    const [first = "", ...others] = pieces;
    if (!others.length && part.startsWith(first)) yield first;
    // The template's own words may be typed or left out.
    for (const rest of first === part && others.length ? [others, pieces] : [pieces])
      for (const reading of readings(laterParts, rest)) yield `${part}:${reading}`;
    return;
  }
  yield escaped(pieces.join(":"));
  for (let taken = 1; taken < pieces.length && laterParts.length; taken++) {
    const value = escaped(pieces.slice(0, taken).join(":"));
    for (const reading of readings(laterParts, pieces.slice(taken))) yield `${value}:${reading}`;
  }
}

/** For keys that only the service can search, by how they start. @param {string} template @param {string} typed */
export function keyPrefixes(template, typed) {
  const text = typed.trim();
  const parts = template.split(":");
  const lead = parts.findIndex(isField);
  const start = parts.slice(0, lead).join(":");
  const found = new Set([keyPrefix(template, text)]);
  const texts = [text.startsWith(`${start}:`) && text.slice(start.length + 1), text];
  // The list shows a dot between fields.
  for (const each of texts.flatMap((one) => (one ? [one, one.replaceAll(" · ", ":")] : []))) {
    for (const reading of readings(parts.slice(lead), each.split(":"))) {
      if (found.size === MOST_PREFIXES) break;
      found.add(`${start}:${reading}`);
    }
  }
  return [...found].filter((prefix) => new Blob([prefix]).size <= LONGEST_KEY_BYTES);
}
