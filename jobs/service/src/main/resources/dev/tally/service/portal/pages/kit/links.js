/** Addresses within the portal. They lie after the `#`, so the service has one page to serve. */

/** A list repeats its parameter. @typedef {Record<string, string | string[] | number | undefined>} Params */

/** With its `?`, and without the empty parameters. @param {Params} params */
export function query(params) {
  const pairs = Object.entries(params)
    .flatMap(([name, values]) =>
      [values].flat().map((value) => /** @type {const} */ ([name, value])),
    )
    .filter(([, value]) => value !== undefined && value !== "")
    .map(([name, value]) => `${encodeURIComponent(name)}=${encodeURIComponent(String(value))}`);
  const text = pairs.join("&").replaceAll("%3A", ":").replaceAll("%2F", "/");
  return text && `?${text}`;
}

/** @param {string} name @param {string} tab its slug */
export const counterLink = (name, tab = "") =>
  `#/counters/${encodeURIComponent(name)}${tab && `/${tab}`}`;

/**
 * Puts a page's state in its URL, without opening the page again.
 * @param {Params} params @param {"pushState" | "replaceState"} how
 */
export function remember(params, how = "replaceState") {
  const url = (location.hash.split("?")[0] || "#/") + query(params);
  if (url !== location.hash) history[how](null, "", url);
}

/** Opens the present address anew. */
export function reopen() {
  dispatchEvent(new Event("hashchange"));
}
