/** Addresses within the portal. They lie after the `#`, so the service has one page to serve. */

/** @typedef {Record<string, string | number | undefined>} Params */

/** With its `?`, and without the empty parameters. @param {Params} params */
export function query(params) {
  const pairs = Object.entries(params)
    .filter(([, value]) => value !== undefined && value !== "")
    .map(([name, value]) => `${name}=${encodeURIComponent(String(value))}`);
  const text = pairs.join("&").replaceAll("%3A", ":").replaceAll("%2F", "/");
  return text && `?${text}`;
}

/** @param {string} name */
export const counterLink = (name) => `#/counters/${encodeURIComponent(name)}`;

/**
 * Puts a page's state in its URL, without opening the page again.
 * @param {Params} params @param {"pushState" | "replaceState"} how
 */
export function remember(params, how = "replaceState") {
  const url = (location.hash.split("?")[0] || "#/") + query(params);
  if (url !== location.hash) history[how](null, "", url);
}
