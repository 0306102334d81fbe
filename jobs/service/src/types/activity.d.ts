/** What became of events: activity, rejects and dry runs. */
declare namespace Api {
  type Outcome = "counted" | "filtered" | "repeated" | "rejected";
  type Outcomes = Record<Outcome, number>;

  interface Unmatched {
    type: string;
    events: number;
  }

  interface Activity {
    since: number | null;
    counters: Record<string, Outcomes>;
    unmatched: Unmatched[];
  }

  interface Rejected {
    counterId?: number;
    renamedTo?: string;
    formerCounter?: boolean;
  }

  interface RejectSearch {
    rejected: Rejected[];
    exhaustive: boolean;
  }

  /** The answer to a dry run. */
  interface Trial {
    accepted: number;
    counters: (Outcomes & { name: string; paused: boolean; corrections: number; total?: Value })[];
    reasons?: { code: string; counter: string | null; message: string }[];
    unmatched?: Unmatched[];
    notes?: string[];
  }
}
