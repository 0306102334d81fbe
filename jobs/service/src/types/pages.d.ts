/** What a page is opened with. */
interface Visit {
  /** The counter that the path names, if any. */
  name: string;
  params: URLSearchParams;
  /** Aborted when the user leaves the page. */
  signal: AbortSignal;
  mayEdit: boolean;
  flinkUrl: string | null;
}

/** What a counter's tab is opened with. The page is left when the counter is deleted or replaced. */
interface CounterVisit extends Visit {
  /** As it is now. */
  counter(): Api.Tagged;
  /** Calls the follower at once, and whenever more than a backfill's progress has changed. */
  follow(follower: (counter: Api.Tagged) => void): void;
  /** Shows the answer to an edit without waiting for the next poll. */
  update(counter: Api.Tagged): void;
}

interface Page {
  /** Its first group is a counter's name. */
  path: RegExp;
  /** The address of the header's link that it belongs under. */
  section: string;
  open(visit: Visit): HTMLElement | Promise<HTMLElement>;
}

interface CounterTab {
  slug: string;
  label: string;
  open(visit: CounterVisit): HTMLElement | Promise<HTMLElement>;
}

/** What a folder of the portal adds to it. */
interface Feature {
  /** Links of the header, each an address and its label. */
  sections?: [string, string][];
  pages?: Page[];
  counterTabs?: CounterTab[];
}
