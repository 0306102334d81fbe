/** What a preview says of a draft, and what its form holds. */
declare namespace Api {
  interface Field {
    /** Those of an array's elements. */
    fields?: Field[];
  }

  interface Key {
    p90?: Value;
    p99?: Value;
  }

  interface SampleWarning {
    code: string;
    message: string;
    field?: string;
    given?: string;
    nearest?: string;
    event?: string;
  }

  interface Addition extends Key {
    member?: string;
    operands?: Record<string, string>;
  }

  interface Example {
    origin: string;
    event: string;
    bucket: number;
    additionCount: number;
    additions: Addition[];
  }

  interface Preview {
    more?: boolean;
    fromTime: number | null;
    toTime: number | null;
    withoutId: number;
    additionCount: number;
    tested: number;
    untested?: number;
    held: number[];
    defaulted: Record<string, number>;
    examples: Example[];
  }
}

/** The form of a counter as it is typed. It keeps what a choice has hidden, in case that comes back. */
interface Entries {
  name: string;
  template: string;
  /** The name follows the choices, and the template the name, until the user types in them. */
  ownName: boolean;
  ownTemplate: boolean;
  eventType: string;
  filter: import("./words/conditions.js").TypedCondition[];
  each: string;
  defaults: { field: string; text: string }[];
  aggregation: Api.Aggregation;
  valueFrom: "field" | "formula";
  valueField: string;
  valueExpression: string;
  description: string;
  backfill: boolean;
  itemized: boolean;
  late: Api.Late;
  resolution: Api.Resolution;
  retentionDays: string;
  cacheMillis: string;
  /** The complete rules, and once they are touched all that is typed for them. */
  alerts: Api.AlertRule[];
  typedRules?: import("./watch/typed-rules.js").TypedRule[];
}
