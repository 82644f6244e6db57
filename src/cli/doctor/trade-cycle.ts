import { randomBytes } from "node:crypto";
import { type Instrument, toPrice, toQuantity, toTicks } from "../../core/instrument.ts";
import type { SettlementCoin } from "../../core/settlement.ts";
import type { AccountEvent, Connection, Order, OrderRequest, Outcome, PriceEvent } from "../../exchanges/port.ts";
import { plainDecimal } from "../../exchanges/wire/listings.ts";
import { type Clock, sleep } from "../../platform/clock.ts";
import type { Report } from "./report.ts";

export interface CycleParts extends Pick<Connection, "account" | "prices"> {
  clock: Clock;
  symbol: string | undefined;
  /** The pairs of the account's strategies, whose bots would act on the test's position. */
  taken: string[];
  settlement: SettlementCoin;
}

const LARGE_COINS = ["ETH", "BTC", "SOL", "XRP", "DOGE"];
const POLL_MS = 250;
const PATIENCE_MS = 30_000;

/** Takes the smallest order through all that a bot relies on, and leaves the pair as it found it. */
export async function runTradeCycle(report: Report, parts: CycleParts): Promise<void> {
  const { symbol, rules } = await freePair(parts);
  const { last } = await parts.prices.quote(symbol);
  const cycle = new Cycle(parts, symbol, rules, last);
  const stops = [
    parts.account.watch((event) => cycle.accountEvents.push(event)),
    parts.prices.watch(symbol, (event) => cycle.priceEvents.push(event)),
  ];
  try {
    for (const [subject, step] of cycle.steps()) if (!(await report.check(subject, step))) break;
    await report.check("Clean up", () => cycle.cleanUp());
  } finally {
    for (const stop of stops) stop();
  }
}

async function freePair({
  account,
  prices,
  symbol,
  taken,
  settlement,
}: CycleParts): Promise<{ symbol: string; rules: Instrument }> {
  const held = [...(await account.positions()), ...(await account.openOrders())].map((one) => one.symbol);
  for (const candidate of symbol ? [symbol] : LARGE_COINS.map((coin) => coin + settlement)) {
    const rules = await prices.instrument(candidate);
    if (rules && !taken.includes(candidate) && !held.includes(candidate)) return { symbol: candidate, rules };
  }
  throw new Error("--trade needs a listed pair with no strategy, position or order. Name one with --symbol");
}

class Cycle {
  readonly accountEvents: AccountEvent[] = [];
  readonly priceEvents: PriceEvent[] = [];
  private readonly parts: CycleParts;
  private readonly symbol: string;
  private readonly rules: Instrument;
  private readonly last: number;
  private readonly quantity: number;
  private readonly clientIds = new Set<string>();

  constructor(parts: CycleParts, symbol: string, rules: Instrument, last: number) {
    this.parts = parts;
    this.symbol = symbol;
    this.rules = rules;
    this.last = last;
    const least = Math.max(rules.min_qty, (rules.min_notional * 1.1) / last, rules.qty_step);
    this.quantity = toQuantity(Math.ceil(least / rules.qty_step - 1e-6), rules);
  }

  steps(): [subject: string, step: () => Promise<string>][] {
    const { account, prices } = this.parts;
    const { symbol, quantity } = this;
    const sinceMs = prices.now() - 60_000;
    const limit = this.order({ side: "buy", type: "limit", price: this.below(2), postOnly: true });
    const entry = this.order({ side: "buy", type: "market" });
    const stopLoss = this.order({ side: "sell", type: "stop", price: this.below(4), reduceOnly: true });
    const isFill = (event: AccountEvent): boolean =>
      event.type === "fill" ? event.fill.symbol === symbol : event.type === "changed" && event.symbol === symbol;
    return [
      ["Streams", () => this.streamsConnect()],
      ["Place", () => this.rest(limit)],
      ["Amend", () => this.amend(limit, this.below(3))],
      ["Cancel", () => this.cancel(limit)],
      [
        "Fill",
        async () => {
          expectAccepted(await account.place([entry]));
          await this.waitFor("the position", async () => (await this.size()) === quantity);
          const isOurs = async () =>
            (await account.fills(sinceMs, [symbol])).find((fill) => fill.clientId === entry.clientId);
          const { price, fee } = await this.waitFor("the fill", isOurs);
          await this.waitFor("word of the fill on the stream", async () => this.accountEvents.some(isFill));
          return `bought ${plainDecimal(quantity)} ${symbol} at ${plainDecimal(price)}, fee ${plainDecimal(fee)}`;
        },
      ],
      ["Stop loss", () => this.rest(stopLoss)],
      ["Amend the stop", () => this.amend(stopLoss, this.below(5))],
      ["Cancel the stop", () => this.cancel(stopLoss)],
      ["Close", () => this.close()],
    ];
  }

  async cleanUp(): Promise<string> {
    const { account } = this.parts;
    const ours = async (): Promise<Order[]> =>
      (await account.openOrders(this.symbol)).filter((order) => this.clientIds.has(order.clientId));
    await account.cancel(await ours());
    await this.close();
    await this.waitFor("its orders to go", async () => (await ours()).length === 0);
    return `nothing is left on ${this.symbol}`;
  }

  private async streamsConnect(): Promise<string> {
    for (const events of [this.accountEvents, this.priceEvents]) {
      const notice = await this.waitFor("the streams", async () =>
        events.find(({ type }) => type.endsWith("connected")),
      );
      if (notice.type === "disconnected") throw new Error(notice.why);
    }
    return "prices and the account's are connected";
  }

  private async rest(order: OrderRequest & { price: number }): Promise<string> {
    expectAccepted(await this.parts.account.place([order]));
    return this.restsAt(order, order.price);
  }

  private async amend(order: OrderRequest, price: number): Promise<string> {
    const { account } = this.parts;
    if (!account.canAmend(order.type)) return "not on this exchange, so bots cancel and place anew";
    expectAccepted(await account.amend([{ ...order, price }]));
    return this.restsAt(order, price);
  }

  private async restsAt({ clientId, type, side }: OrderRequest, price: number): Promise<string> {
    await this.waitFor("it among the open orders", async () => {
      const open = await this.parts.account.openOrders(this.symbol);
      return open.some((order) => order.clientId === clientId && order.price === price);
    });
    return `a ${side} ${type} rests at ${plainDecimal(price)}`;
  }

  private async cancel(order: OrderRequest): Promise<string> {
    const { account } = this.parts;
    expectAccepted(await account.cancel([order]));
    await this.waitFor("it to read as cancelled", async () => (await account.findOrder(order))?.status === "cancelled");
    return "found as cancelled by its client id";
  }

  private async close(): Promise<string> {
    const size = await this.size();
    const closing = { ...this.order({ side: "sell", type: "market", reduceOnly: true }), quantity: size };
    if (size > 0) expectAccepted(await this.parts.account.place([closing]));
    await this.waitFor("the position to close", async () => (await this.size()) === 0);
    return "the position is flat";
  }

  private async size(): Promise<number> {
    return (await this.parts.account.positions()).find(({ symbol }) => symbol === this.symbol)?.size ?? 0;
  }

  private order<Terms extends Omit<OrderRequest, "clientId" | "symbol" | "quantity">>(
    terms: Terms,
  ): OrderRequest & Terms {
    const clientId = `doctor${randomBytes(8).toString("hex")}`;
    this.clientIds.add(clientId);
    return { clientId, symbol: this.symbol, quantity: this.quantity, ...terms };
  }

  private below(percent: number): number {
    return toPrice(toTicks(this.last * (1 - percent / 100), this.rules), this.rules);
  }

  private async waitFor<Value>(what: string, read: () => Promise<Value | undefined | false>): Promise<Value> {
    for (let waitedMs = 0; waitedMs < PATIENCE_MS; waitedMs += POLL_MS) {
      const value = await read();
      if (value) return value;
      await sleep(this.parts.clock, POLL_MS);
    }
    throw new Error(`waited ${PATIENCE_MS / 1000} s in vain for ${what}. Look at ${this.symbol} on the exchange`);
  }
}

function expectAccepted(outcomes: Outcome[]): void {
  for (const outcome of outcomes) if (outcome.status !== "accepted") throw new Error(outcome.message);
}
