/** Alerts, and what a preview says of rules. */
declare namespace Api {
  interface Alert {
    id: string;
    time: string;
    data: {
      counter: string;
      alert: string;
      key: string;
      dimensions: Record<string, string>;
      threshold: Value;
      value: Value;
      estimated?: boolean;
      fromTime: number;
      toTime: number;
    };
  }

  interface Alerts {
    alerts: Alert[];
    counterIds?: (number | null)[];
    more?: boolean;
    next: string;
  }

  interface Preview {
    alerts?: { name: string; keyCount: number; fromTime: number; toTime: number }[];
  }
}
