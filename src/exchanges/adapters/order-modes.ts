import { groupBy } from "../../platform/lists.ts";
import type { MarginMode, Position } from "../port.ts";
import { shared } from "../wire/gather.ts";
import type { Priority } from "../wire/rate-budget.ts";
import type { WireOrder } from "./adapter.ts";

export const modeOf = ({ cross }: Pick<Position, "cross">): MarginMode => (cross ? "cross" : "isolated");

/**
 * Each pair's margin mode, for exchanges that want it on every order. An open position decides it, because an order in
 * the other mode would not close that position.
 */
export class OrderModes {
  private readonly read: (priority?: Priority) => Promise<Position[]>;
  private readonly modes = new Map<string, MarginMode>();
  /** The pairs that had a position at the last reading. */
  private held?: Set<string>;

  constructor(readPositions: (priority?: Priority) => Promise<Position[]>) {
    this.read = readPositions;
  }

  of(symbol: string): MarginMode {
    return this.modes.get(symbol) ?? "cross";
  }

  set(symbol: string, mode: MarginMode): void {
    this.modes.set(symbol, mode);
  }

  async positions(priority?: Priority): Promise<Position[]> {
    const open = (await this.read(priority)).filter((position) => position.size !== 0);
    const bySymbol = groupBy(open, (position) => position.symbol);
    for (const [symbol, [first, ...others]] of bySymbol) {
      // OKX can hold a position in each mode, and then the mode in use stays.
      if (first && others.every((other) => other.cross === first.cross)) this.set(symbol, modeOf(first));
    }
    this.held = new Set(bySymbol.keys());
    return open;
  }

  /** Reads the positions if these orders may meet one that has not been seen. A failure must not hold back an exit. */
  async prepareFor(orders: readonly WireOrder[]): Promise<void> {
    const { held } = this;
    if (!held || orders.some((order) => order.reduceOnly && !held.has(order.symbol))) await this.readUrgently();
  }

  private readonly readUrgently = shared(() => this.positions("exit").catch(() => []));
}
