/** What the pages use of the shapes in openapi.json. */
declare namespace Api {
  /** `String(value)` has every digit. `Number(value)` is only for drawing. */
  type Value = number | import("./service/json.js").Exact;
  type Operand = string | boolean | Value;
  type Resolution = "15m" | "1m";
  type Step = "1m" | "5m" | "15m" | "1h" | "1d" | "1w" | "1mo";
  type Aggregation = "count" | "sum" | "min" | "max" | "avg" | "latest" | "distinct" | "percentile";
  type Late = "reject" | "carry";
  type Bounds = { fromTime?: string | number; toTime?: string | number };

  /** What every answer about a range has. */
  interface Answer {
    fromTime: number;
    toTime: number;
    notes?: string[];
    final?: boolean;
  }

  interface Count extends Answer {
    value: Value | null;
    estimated?: boolean;
  }

  interface TotalsRow {
    dimensions: Record<string, string>;
    time?: number;
    value: Value | null;
    estimated?: boolean;
  }

  interface Totals extends Answer {
    rows: TotalsRow[];
    more?: boolean;
  }

  interface Condition {
    field: string;
    op: string;
    value?: Operand | Operand[];
  }

  interface AlertRule {
    name: string;
    window?: string;
    period?: string;
    zone?: string;
    atLeast: Value[];
    where?: Record<string, Operand>;
    p?: Value | null;
  }

  interface Definition {
    name: string;
    template: string;
    eventType: string | null;
    aggregation: Aggregation;
    valueField: string | null;
    valueExpression?: string | null;
    defaults?: Record<string, Operand>;
    each?: string | null;
    itemized?: boolean;
    late?: Late;
    resolution: Resolution;
    alerts?: AlertRule[];
    filter: Condition[];
    description: string;
    retentionDays: number | null;
    cacheMillis: number;
    backfill: boolean;
  }

  interface Counter extends Definition {
    id: number;
    paused: boolean;
    status: "pending" | "backfilling" | "active" | "paused" | "invalid";
    statusReason?: string;
    countingSince: number | null;
    closedBefore?: number | null;
    backfillProgress?: { remaining: number; total: number };
    warnings?: { code: string; message: string }[];
  }

  /** With the ETag that it came with. */
  interface Tagged extends Counter {
    tag: string;
  }

  interface Kept extends Definition {
    id: number;
    purgeAt: number;
  }

  interface Change {
    id: number;
    time: number;
    action: "created" | "edited" | "deleted" | "purged";
    via: "api" | "sql";
    by: string | null;
    from: Record<string, unknown> | null;
    to: Record<string, unknown> | null;
  }

  interface Key {
    key: string;
    dimensions: Record<string, string>;
    value?: Value;
    estimated?: boolean;
  }

  interface Keys {
    keys: Key[];
    next: string | null;
  }

  interface Top extends Answer {
    more?: boolean;
    keys: Key[];
    candidates: number;
  }

  interface Point {
    time: number;
    value: Value | null;
    estimated?: boolean;
  }

  interface Series extends Answer {
    key: string;
    step: Step;
    points: Point[];
  }

  interface Field {
    name: string;
    kind: "number" | "boolean" | "string" | "array";
    distinct: number;
    examples: string[];
  }

  interface EventType {
    type: string;
    events: number;
    example: string;
    fields: Field[];
  }

  interface Preview {
    sampled: number;
    matched: number;
    filtered: number;
    repeated: number;
    counted: number;
    rejected: number;
    keyCount: number;
    keys: Key[];
    rejects: { code: string; message: string; count: number; event: string }[];
    warnings?: Counter["warnings"];
    conflict: string | null;
  }

  interface Rejected {
    code: string;
    message: string;
    origin: string;
    counter: string | null;
    time: number;
    event: string;
    attributes?: Record<string, string>;
    truncated: boolean;
  }

  interface Status {
    state: "running" | "stalled" | "stopped";
    reason: string | null;
    lag: number | null;
    completeThrough: number;
    processed: number | null;
    warnings: { code: string; message: string }[];
  }
}
