/** The service's reject codes in plain words. */

/** Each code's title, and what to do about it. @type {Map<string, [string, string]>} */
export const REJECT_CODES = new Map([
  [
    "malformed_event",
    [
      "Not an event",
      "An event must be one JSON object with a type or a key. Mend it where it is made, and send it again.",
    ],
  ],
  [
    "bad_time",
    [
      "Unusable time",
      "Write the time like 2025-03-14T09:30:00Z or as a Unix time, and send the event again. It must lie between 1971 and 24 hours from now.",
    ],
  ],
  [
    "missing_field",
    [
      "Missing field",
      "The counter needs a field that is absent or empty. If that is expected, give the field a default, or give the counter the condition “is present”.",
    ],
  ],
  [
    "bad_field",
    [
      "Unusable field",
      "A value must be a plain number, without a unit. A part of a key must be text, a number, true or false. Mend the event, and send it again.",
    ],
  ],
  [
    "unknown_counter",
    [
      "No such counter",
      "The event's key fits no counter's template, or it was sent to a counter that does not exist. Mend the key or create the counter, and send it again.",
    ],
  ],
  [
    "expired",
    [
      "Older than the retention",
      "The counter does not keep totals that far back. Check the event's time, or count it with a counter that keeps more.",
    ],
  ],
  [
    "too_large",
    [
      "Too large",
      "Send less. An event may have 1 MiB and 64 levels, and a key 1,024 bytes. An itemized counter takes 1,024 characters of source and id.",
    ],
  ],
  [
    "closed",
    [
      "In a closed period",
      "The counter is closed for that time. Have it carry late events into the open period, or reopen it, and then send the event again.",
    ],
  ],
  [
    "unknown_event",
    [
      "Nothing to correct",
      "Check the source and the id. The counter never counted that event, or no longer remembers it. If a voided event comes later, it will not count.",
    ],
  ],
  [
    "not_itemized",
    [
      "Counter takes no corrections",
      "Only an itemized counter can void or amend an event, so this one is unchanged. Create an itemized counter if you need that.",
    ],
  ],
]);

/** A later release's job may write a code that is not known here. @param {string} code */
export function codeInWords(code) {
  const [title, advice] = REJECT_CODES.get(code) ?? ["Another cause", "Each message says why."];
  return { title, advice };
}
