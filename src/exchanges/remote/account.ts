import { DAY_MS } from "../../core/time.ts";
import type { Cancel } from "../../platform/clock.ts";
import type { AccountAdapter } from "../adapters/adapter.ts";
import { noneIfUnlisted, unlessMissing } from "../adapters/shared.ts";
import type {
  AccountEvent,
  AccountInfo,
  CashFlow,
  Fill,
  Order,
  OrderRef,
  OrderType,
  Position,
  TradingAccount,
} from "../port.ts";
import { gather, shared } from "../wire/gather.ts";
import { type Listing, toCoins } from "../wire/listings.ts";
import { Stream } from "../wire/stream.ts";
import type { ExchangeApi } from "./exchange-api.ts";
import { batchSender, toWireOrder, toWireRef } from "./order-batches.ts";

type Unit = Pick<Listing, "symbol" | "contractSize">;

/** No exchange's API goes back further. */
const MAX_LOOKBACK_MS = 89 * DAY_MS;
/** From this many pairs on, one list of all open orders costs less than a list for each. */
const MANY_PAIRS = 20;

/** An account on a real exchange: the adapter's calls in plain symbols and coins, shared between callers. */
export class RemoteAccount implements TradingAccount {
  readonly place: TradingAccount["place"];
  readonly amend: TradingAccount["amend"];
  readonly cancel: TradingAccount["cancel"];
  private readonly api: ExchangeApi;
  private readonly adapter: AccountAdapter;
  private readonly streams = new Set<Stream>();

  constructor(api: ExchangeApi, adapter: AccountAdapter) {
    this.api = api;
    this.adapter = adapter;
    this.place = batchSender(api.listings, adapter.place, toWireOrder);
    this.cancel = batchSender(api.listings, adapter.cancel, toWireRef);
    const amend = adapter.amend && batchSender(api.listings, adapter.amend, toWireOrder);
    this.amend = async (orders) => {
      const outcomes = orders.map((order) => {
        if (amend && this.canAmend(order.type)) return amend([order]);
        const message = `${api.name} cannot amend a ${order.type} order`;
        return [{ status: "refused", reason: "not-amendable", message } as const];
      });
      return (await Promise.all(outcomes)).flat();
    };
  }

  readonly balance = shared(() => this.adapter.balance());

  readonly positions = shared(async (): Promise<Position[]> => {
    const open = (await this.adapter.positions()).filter((position) => position.size !== 0);
    return this.convert(open, (position, { symbol, contractSize }) => {
      return { ...position, symbol, size: toCoins(position.size, contractSize) };
    });
  });

  async openOrders(symbol?: string): Promise<Order[]> {
    const listing = symbol ? await this.api.listings.find(symbol) : undefined;
    // Exchanges refuse a question about a pair that they no longer list, so its orders are sought among all.
    const orders = await this.convert(await this.readOrders(listing?.active ? listing.id : undefined), orderInCoins);
    return unique(orders).filter((order) => !symbol || order.symbol === symbol);
  }

  async fills(sinceMs: number, symbols: readonly string[]): Promise<Fill[]> {
    const listings = await Promise.all(symbols.map((symbol) => this.api.listings.find(symbol)));
    const ids = listings.flatMap((listing) => listing?.id ?? []);
    if (ids.length === 0) return [];
    const fills = await this.convert(await this.readFills({ sinceMs, ids }), fillInCoins);
    const wanted = new Set(symbols);
    return since(sinceMs, fills).filter((fill) => wanted.has(fill.symbol));
  }

  async cashFlows(sinceMs: number): Promise<CashFlow[]> {
    await this.api.listings.load();
    const flows = since(sinceMs, await this.adapter.cashFlows(await this.earliest([sinceMs])));
    return flows.map((flow) => ({ ...flow, symbol: flow.symbol ? this.unitOf(flow.symbol)?.symbol : undefined }));
  }

  async findOrder(ref: OrderRef): Promise<Order | undefined> {
    const listing = await this.api.listings.find(ref.symbol);
    if (!listing) return undefined;
    const order = await this.adapter.findOrder(toWireRef(ref, listing)).catch(unlessMissing);
    return order && orderInCoins(order, listing);
  }

  canAmend(type: OrderType): boolean {
    return this.adapter.amend?.types.includes(type) ?? false;
  }

  marketMaximum(symbol: string): number | undefined {
    return this.api.listings.withSymbol(symbol)?.marketMaximum;
  }

  async setLeverage(symbol: string, leverage: number): Promise<void> {
    await this.adapter.setLeverage((await this.api.listings.require(symbol)).id, leverage);
  }

  info(): Promise<AccountInfo> {
    return this.adapter.info();
  }

  watch(listener: (event: AccountEvent) => void): Cancel {
    const { listings, time, parts, rest } = this.api;
    const protocol = this.adapter.stream((event) => {
      const converted = this.eventInCoins(event);
      if (converted) listener(converted);
    });
    const url = async (): Promise<string> => {
      // The log-in is signed with the time, and a wrong time may be why the last connection failed.
      await Promise.all([listings.load(), time.measure()]);
      return protocol.url();
    };
    const describe = (text: string): string => rest.describe(text);
    const stream = new Stream({ clock: parts.clock, protocol: { ...protocol, url }, notify: listener, describe });
    this.streams.add(stream);
    return () => {
      this.streams.delete(stream);
      stream.close();
    };
  }

  close(): void {
    for (const stream of this.streams) stream.close();
  }

  private readonly readOrders = gather((ids: (string | undefined)[]) => {
    const distinct = [...new Set(ids)];
    const all = distinct.includes(undefined) || distinct.length >= MANY_PAIRS ? this.adapter.openOrders() : undefined;
    const replies = new Map(distinct.map((id) => [id, all ?? this.adapter.openOrders(id).catch(noneIfUnlisted)]));
    return ids.flatMap((id) => replies.get(id) ?? []);
  });

  private readonly readFills = gather((asked: { sinceMs: number; ids: string[] }[]) => {
    const ids = [...new Set(asked.flatMap((one) => one.ids))];
    const reply = this.earliest(asked.map((one) => one.sinceMs)).then((sinceMs) => this.adapter.fills(sinceMs, ids));
    return asked.map(() => reply);
  });

  private async earliest(timesMs: number[]): Promise<number> {
    await this.api.time.ready();
    const nowMs = this.api.time.now();
    return Math.floor(Math.min(Math.max(Math.min(...timesMs), nowMs - MAX_LOOKBACK_MS), nowMs));
  }

  /** A pair that was delisted before this start is in no list, yet may still have a position. */
  private unitOf(id: string): Unit | undefined {
    const unlisted = /^[^-_]+-?USDT$/.test(id) ? { symbol: id.replace("-", ""), contractSize: 1 } : undefined;
    return this.api.listings.withId(id) ?? unlisted;
  }

  /** Leaves out what is not a USDT perpetual. */
  private async convert<Row extends { symbol: string }>(
    rows: Row[],
    change: (row: Row, unit: Unit) => Row,
  ): Promise<Row[]> {
    const { listings } = this.api;
    await listings.load();
    if (rows.some((row) => /USDT(-SWAP)?$/.test(row.symbol) && !this.unitOf(row.symbol))) await listings.reload();
    return rows.flatMap((row) => {
      const unit = this.unitOf(row.symbol);
      return unit ? [change(row, unit)] : [];
    });
  }

  private eventInCoins(event: AccountEvent): AccountEvent | undefined {
    if (event.type === "order") {
      const unit = this.unitOf(event.order.symbol);
      return unit && { type: "order", order: orderInCoins(event.order, unit) };
    }
    if (event.type === "fill") {
      const unit = this.unitOf(event.fill.symbol);
      return unit && { type: "fill", fill: fillInCoins(event.fill, unit) };
    }
    if (event.type !== "changed") return event;
    const unit = this.unitOf(event.symbol);
    return unit && { type: "changed", symbol: unit.symbol };
  }
}

function orderInCoins(order: Order, { symbol, contractSize }: Unit): Order {
  const [quantity, filled] = [toCoins(order.quantity, contractSize), toCoins(order.filled, contractSize)];
  return { ...order, symbol, quantity, filled };
}

function fillInCoins(fill: Fill, { symbol, contractSize }: Unit): Fill {
  // Most exchanges number trades per pair.
  return { ...fill, id: `${symbol}:${fill.id}`, symbol, quantity: toCoins(fill.quantity, contractSize) };
}

/** Pages can overlap. */
function unique<Row extends { id: string; symbol?: string }>(rows: Row[]): Row[] {
  return [...new Map(rows.map((row) => [`${row.symbol} ${row.id}`, row])).values()];
}

/** The sort is stable, so rows of one millisecond keep the adapter's order. */
function since<Row extends { id: string; timeMs: number }>(sinceMs: number, rows: Row[]): Row[] {
  return unique(rows.filter((row) => row.timeMs >= sinceMs)).sort((a, b) => a.timeMs - b.timeMs);
}
