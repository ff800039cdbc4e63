/** What the input does not show, such as a parameter with no value. The same object is the same value. */
export class Unknown {
  private static count = 0;
  public readonly serial = Unknown.count++;

  /** `reason` is a noun phrase, such as "the parameter VpcId". It stands for the value in messages. */
  constructor(public readonly reason: string) {}

  public toString(): string {
    return this.reason;
  }

  public toJSON(): string {
    return this.reason;
  }
}

export type Value<T> = T | Unknown;

export function isKnown<T>(value: Value<T>): value is T {
  return !(value instanceof Unknown);
}

export function known<T>(value: Value<T> | undefined): T | undefined {
  return value instanceof Unknown ? undefined : value;
}

export function firstUnknown(values: readonly unknown[]): Unknown | undefined {
  return values.find((value): value is Unknown => value instanceof Unknown);
}

/** What follows from a value, and is unknown for the same reason if that is. */
export function derive<T, U>(value: Value<T>, from: (own: T) => Value<U>): Value<U> {
  return isKnown(value) ? from(value) : value;
}

/** A key for a map, which tells apart unknown values that read alike. */
export function keyOf(...values: readonly unknown[]): string {
  return values.map(keyPart).join('|');
}

function keyPart(value: unknown): unknown {
  return value instanceof Unknown ? `?${value.serial}` : Array.isArray(value) ? `[${keyOf(...value)}]` : value;
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && isKnown(value);
}
