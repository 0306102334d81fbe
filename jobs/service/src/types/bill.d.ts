/** What the pages for billing use of the shapes in openapi.json. */
declare namespace Api {
  interface Line {
    time: number;
    id: string | null;
    source: string | null;
    value: Value;
    kind: "event" | "void" | "amend";
    eventTime?: number;
  }

  interface Lines extends Answer {
    lines: Line[];
    next: string | null;
  }

  /** An entry of `/v1/events/fields`. */
  interface FieldsRead {
    name: string;
    fields: Record<string, "text" | "number" | "boolean">;
  }

  interface CorrectionReceipt {
    reasons?: Pick<Rejected, "code" | "counter" | "message">[];
    /** Only of a dry run. */
    counters?: { name: string; filtered: number }[];
  }

  interface ErasureRequest {
    dimensions: Record<string, string>;
    counter: string | undefined;
  }

  interface ErasurePlan {
    keys: number;
    counters: { counter: string; keys: number }[];
  }

  interface Erasure {
    id: number;
    state: "running" | "done";
    keys: number;
  }
}
