import { MINUTE_MS } from "../../../src/core/time.ts";
import { keyOfClientId } from "../../../src/exchanges/client-id.ts";
import type { Connection } from "../../../src/exchanges/port.ts";
import { Fleet } from "../../../src/live/fleet.ts";
import { seededRandom } from "../../../src/platform/random.ts";
import { readAccount, readStrategy } from "../../../src/settings/index.ts";
import { MatchingEngine } from "../../stand-ins/matching-engine.ts";
import { ManualClock } from "../../support/clock.ts";
import { calm, faultyExchange, type Outages } from "./faulty-exchange.ts";
import { memoryParts } from "./memory-parts.ts";

export const ACCOUNT = "main";
export const BY = { by: "owner" };

export interface WorldOptions {
  seed?: number;
  account?: object;
  likeBinance?: boolean;
  /** Stands between the fleet and the network. */
  wrap?(connection: Connection): Connection;
}

/** A live account on a matching engine, with a fleet that can be killed and started again over the same database. */
export class World {
  readonly clock = new ManualClock("2026-01-05T00:00:00Z");
  readonly engine = new MatchingEngine({ clock: this.clock, balance: 10_000 });
  readonly weather = calm();
  readonly outages: Outages = new Map();
  readonly random;
  readonly parts;
  readonly lines;
  readonly notices: string[];
  /** Each order action that reached the exchange. */
  readonly actions: { kind: string; order; timeMs: number }[] = [];
  /** What must never happen, in words. */
  readonly violations: string[] = [];
  fleet: Fleet;
  isRunning = false;
  private readonly options: WorldOptions;
  private readonly placedIds = new Set<string>();
  private endProcess = () => {};

  constructor(options: WorldOptions = {}) {
    const { seed = 1 } = options;
    this.options = options;
    this.random = seededRandom(seed);
    ({ parts: this.parts, lines: this.lines, notices: this.notices } = memoryParts(this.clock, { seed: seed + 1e9 }));
    this.saveAccount(options.account);
  }

  saveAccount(settings = {}) {
    this.parts.settings.accounts.save(readAccount({ name: ACCOUNT, exchange: "bybit", ...settings }));
  }

  saveStrategy({ name, ...rest }, source = "save") {
    const exchange = { name: "bybit", account: ACCOUNT, ...rest.exchange };
    this.parts.settings.strategies.save(readStrategy({ name, is_runing: true, ...rest, exchange }, "live"), source);
  }

  async start() {
    const { engine, clock, random, weather, outages, options } = this;
    let isAlive = true;
    const wire = {
      ...{ engine, clock, random, weather, outages, likeBinance: options.likeBinance ?? false },
      isAlive: () => isAlive,
      kill: () => this.kill(),
      onAction: (kind, order) => this.audit(kind, order),
    };
    const connection = faultyExchange(wire);
    const ownClock = { now: () => clock.now(), after: (ms, action) => clock.after(ms, () => isAlive && action()) };
    this.endProcess = () => {
      isAlive = false;
      void connection.close();
    };
    this.setDiskFull(false);
    const exchanges = { connect: async () => options.wrap?.(connection) ?? connection };
    const { isSet, set } = this.parts.journalMark;
    const journalMark = { isSet, set: (value: boolean) => isAlive && set(value) };
    this.fleet = new Fleet({ ...this.parts, clock: ownClock, exchanges, journalMark });
    this.isRunning = true;
    await this.fleet.start();
  }

  /** Nothing is sent, saved or heard from now on. */
  kill() {
    this.endProcess();
    this.isRunning = false;
    this.parts.settings.strategies.dropListeners();
    this.parts.settings.accounts.dropListeners();
    this.setDiskFull(true);
  }

  setDiskFull(isFull: boolean) {
    this.parts.database.exec(`PRAGMA query_only = ${isFull}`);
  }

  /** Lets time pass at unchanged prices, closing each minute that ends. */
  async pass(durationMs = 0, { candles = true } = {}) {
    const { clock, engine } = this;
    const endMs = clock.now() + durationMs;
    for (let closeMs = (Math.floor(clock.now() / MINUTE_MS) + 1) * MINUTE_MS; closeMs <= endMs; closeMs += MINUTE_MS) {
      await clock.advanceTo(closeMs);
      for (const { symbol, price, listed } of candles ? engine.pairs.values() : []) {
        const flat = { openMs: closeMs - MINUTE_MS, open: price, high: price, low: price, close: price, volume: 1 };
        if (listed) engine.closeMinute(symbol, flat);
      }
    }
    await clock.advanceTo(endMs);
  }

  /** Waits for a call that needs time to pass. */
  async during<Result>(call: Promise<Result>): Promise<Result> {
    let isDone = false;
    const finish = () => {
      isDone = true;
    };
    call.then(finish, finish);
    await this.pass();
    while (!isDone) await this.pass(1_000);
    return call;
  }

  /** burrow's open orders on the exchange, by slot. */
  resting(symbol: string) {
    const own = this.engine.openOrders(symbol).filter((order) => keyOfClientId(order.clientId));
    return Object.fromEntries(own.map((order) => [keyOfClientId(order.clientId), order]));
  }

  placed(slot: string) {
    return this.actions.filter(({ kind, order }) => kind === "place" && keyOfClientId(order.clientId) === slot);
  }

  private audit(kind: string, order) {
    const { clientId, symbol } = order;
    const slot = keyOfClientId(clientId);
    const violate = (text: string) =>
      this.violations.push(`${new Date(this.clock.now()).toISOString()} ${symbol}: ${text}`);
    this.actions.push({ kind, order, timeMs: this.clock.now() });
    if (!slot) violate(`a foreign order was touched (${kind} ${clientId})`);
    if (kind !== "place") return;
    if (this.placedIds.has(clientId)) violate(`an order was doubled: ${clientId} was sent twice`);
    this.placedIds.add(clientId);
    if (slot !== "manual" && this.resting(symbol)[slot])
      violate(`an order was doubled: ${slot} already has one resting`);
    if (!order.reduceOnly && slot !== "manual" && this.hasFilledInThisPosition(symbol, slot)) {
      violate(`an order was doubled: ${slot} has already filled in this position`);
    }
  }

  /** Only for a position that burrow's bots alone have made: a trade by hand can end one unseen. */
  private hasFilledInThisPosition(symbol: string, slot: string) {
    const { engine } = this;
    let { size } = engine.pair(symbol);
    const side = Math.sign(size);
    let hasFilled = false;
    for (const fill of engine.fills.filter((each) => each.symbol === symbol).reverse()) {
      if (side === 0 || size * side < 1e-9) break;
      if (!keyOfClientId(fill.clientId)) return false;
      const isEntry = (fill.side === "buy" ? 1 : -1) === side && keyOfClientId(fill.clientId) === slot;
      hasFilled ||= isEntry && engine.find(fill.clientId).status === "filled";
      size -= fill.side === "buy" ? fill.quantity : -fill.quantity;
    }
    return hasFilled;
  }
}
