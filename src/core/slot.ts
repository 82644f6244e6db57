/** Long or buy is 1; short or sell is -1. */
export type Side = 1 | -1;
export type OrderType = "none" | "limit" | "stop" | "market";

/** An order in whole ticks and steps. Orders are reused in place, so that deciding allocates nothing. */
export class Order {
  type: OrderType = "none";
  side: Side = 1;
  /** The limit or the trigger. */
  ticks = 0;
  steps = 0;
  /** It was placed to close or reverse the position, and is cancelled when that position ends. */
  closes = false;
  /** It has no entry part, so it can never leave a position behind. */
  reduceOnly = false;
  /** A limit that was sent across the market: it takes on the next row, and rests as any other after that. */
  taker = false;

  set(type: OrderType, side: Side, ticks: number, steps: number, closes: boolean, reduceOnly: boolean): void {
    this.type = type;
    this.side = side;
    this.ticks = ticks;
    this.steps = steps;
    this.closes = closes;
    this.reduceOnly = reduceOnly;
    this.taker = false;
  }
}

export function crosses(type: OrderType, side: Side, ticks: number, lastTicks: number): boolean {
  const beyond = side === 1 ? ticks - lastTicks : lastTicks - ticks;
  return type === "limit" ? beyond > 0 : beyond <= 0;
}

/** Why a slot is as it is after the latest decision; `explain.ts` has the words. */
export type Reason =
  | "placed"
  | "held"
  | "crossed"
  | "left"
  | "waiting"
  | "filled"
  | "too small"
  | "side off"
  | "no adding"
  | "signal taken"
  | "not wanted";

/** A place for at most one resting order, and one held behind it. */
export class Slot {
  /** The key of its order. */
  name: string;
  readonly resting = new Order();
  /** Wanted, but it would cross. It replaces the resting order once it no longer does. */
  readonly held = new Order();
  reason: Reason = "not wanted";
  /** The level behind the latest decision, or `NO_LEVEL`. */
  levelTicks = 0;
  /** An entry that has filled during this position. */
  filled = false;
  /** What a partly filled entry still lacks. */
  remainderSteps = 0;
  /** The signal that a market entry here acts on. */
  signal = 0;

  constructor(name: string) {
    this.name = name;
  }

  cancel(reason: Reason): void {
    this.resting.type = "none";
    this.held.type = "none";
    this.reason = reason;
  }
}
