import type { Balance, TradingAccount } from "../../exchanges/port.ts";
import type { Clock } from "../../platform/clock.ts";

/** Bots that decide together share one reading. */
const FRESH_MS = 2_000;
/** An exit must not wait long for a balance that only sizes entries. */
const WAIT_MS = 1_500;

/** An account's balance. */
export class Funds {
  /** The latest known. */
  balance: Balance | undefined;
  private readonly clock: Clock;
  private requests = 0;
  private keptRequest = 0;
  private shared: { atMs: number; done: Promise<void> } | undefined;

  constructor(clock: Clock) {
    this.clock = clock;
  }

  /** Throws when the exchange does not answer. A reply that a later request's has overtaken is not kept. */
  async read(exchange: TradingAccount): Promise<Balance> {
    const request = ++this.requests;
    const balance = await exchange.balance();
    if (request < this.keptRequest) return balance;
    this.keptRequest = request;
    this.balance = balance;
    return balance;
  }

  /** Read anew unless it is fresh and nothing has filled since. The last known when the exchange is slow or fails. */
  async current(exchange: TradingAccount): Promise<Balance | undefined> {
    const atMs = this.clock.now();
    if (!this.shared || Math.abs(atMs - this.shared.atMs) > FRESH_MS) {
      const done = new Promise<void>((resolve) => {
        const cancel = this.clock.after(WAIT_MS, resolve);
        const finish = (): void => {
          cancel();
          resolve();
        };
        this.read(exchange).then(finish, finish);
      });
      this.shared = { atMs, done };
    }
    await this.shared.done;
    return this.balance;
  }

  outdate(): void {
    this.shared = undefined;
  }
}
