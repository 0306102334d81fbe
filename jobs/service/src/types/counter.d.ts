/** The answers under `/portal/counters`. */
declare namespace Api {
  interface CountingChanges {
    /** The latest edit of what is counted, with the values that it replaced. */
    edit?: {
      time: number;
      from: Partial<Pick<Definition, "eventType" | "filter" | "defaults">>;
      more?: boolean;
    };
    pauses: { fromTime: number; toTime: number }[];
    morePauses?: boolean;
    renamed?: boolean;
    /** The latest second that it was ever closed before, also if it has been reopened since. */
    furthestClosing?: number;
  }

  interface RecountProspect {
    obstacle: string | null;
    /** Keys were erased from this counter alone, so a copy would have them too. */
    erased: boolean;
    whole: boolean;
    oldest: number | null;
  }
}
