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
  }

  interface RecountProspect {
    obstacle: string | null;
    whole: boolean;
    oldest: number | null;
  }
}
