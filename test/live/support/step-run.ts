import { MINUTE_MS } from "../../../src/core/time.ts";
import { keyOfClientId } from "../../../src/exchanges/client-id.ts";
import type { Effect, Input } from "../../../src/live/engine/events.ts";
import { type Account, newAccount } from "../../../src/live/engine/state.ts";
import { step } from "../../../src/live/engine/step.ts";
import { accountOf, accountRowOf, botRecordOf, pairRowOf } from "../../../src/live/store/rows.ts";
import { type Random, seededRandom } from "../../../src/platform/random.ts";
import { readAccount, readStrategy } from "../../../src/settings/index.ts";
import { StepExchange, SYMBOL } from "./step-exchange.ts";
import { pickFrom } from "./strategy-file.ts";

// Drives `step` with no shell, no timers and no promises. Any request, reply or report that is on its way can come next.

const STARTS = 1_000;
const STEPS = 30;
const symbol = SYMBOL;

const average = (multiplier: number) => ({ type: "SMA", source: "close", len: 2, multiplier });
const strategy = (code: string, basic = {}, options = {}) =>
  readStrategy(
    {
      ...{ name: "bot", is_runing: true, exchange: { name: "bybit", account: "main" } },
      basic: { strategy: code, symbol, time_frame: "1m", lot_long: 1, lot_short: 1, ...basic },
      options: { stop_loss_long: 4, stop_loss_short: 4, ...options },
      mrs3: { ma_long: [0.99, 0.98].map(average), ma_short: [average(1.01)] },
      mrs2: { ma_long: average(0.99), ma_short: average(1.01) },
      ...{ dc: { len: 3, exit_len: 2 }, price_vs_ma: { len: 3 }, stateful: { gap: 1, take: 1, trail: 2, patience: 2 } },
    },
    "live",
  );
const STRATEGIES = [
  ...["mrs3", "mrs3", "mrs2", "dc", "price_vs_ma", "stateful", "stateful"].map((code) => strategy(code)),
  strategy("mrs3", { use_long: false }),
  strategy("mrs3", { lot_long: 2 }, { pause_trading_after_loss: true }),
];
const ACCOUNTS = [
  {},
  { limits: { max_total_notional: 250, max_daily_loss_percent: 0.02 } },
  { close_by_margin: { enabled: true, loss_balance: 9_997 } },
].map((more) => readAccount({ name: "main", exchange: "bybit", ...more }));
const ACTIONS = [
  ...["close", "close", "cancel-all", "withdraw-entries"].map((kind) => ({ kind })),
  ...["buy", "sell"].map((side) => ({
    kind: "market-order",
    price: 100,
    request: { side, size: 1, reduceOnly: false },
  })),
];
const setupOf = (settings) => ({ settings, isUsable: true });

export interface RunOptions {
  /** Stands in for `step`. */
  stepWith?: typeof step;
}

class Run {
  readonly faults: string[] = [];
  steps = 0;
  orders = 0;
  private state: Account = newAccount(ACCOUNTS[0]);
  /** As of the latest commit. */
  private stored = this.state;
  private now = Date.parse("2026-01-05");
  private readonly exchange: StepExchange;
  private readonly random: Random;
  private readonly stepWith: typeof step;
  /** Requests that the exchange has yet to see, and events that the engine has. */
  private onTheirWay: { request?: Effect; event?: Input; isOrphan?: boolean }[] = [];
  private timers = new Map<string, { at: number; event?: Input }>();
  /** By client id: whether it has been sent, once it has been journalled. */
  private readonly journalled: Map<string, boolean>;

  constructor(seed: number, { stepWith = step }: RunOptions, original?: Run) {
    this.random = seededRandom(seed);
    this.stepWith = stepWith;
    this.exchange = new StepExchange({ now: () => this.now }, original?.exchange);
    this.exchange.random = this.random;
    this.exchange.odds = this.pick(0, 0.05, 0.3);
    this.exchange.engine.subscribe((event) => this.stream(event));
    this.journalled = new Map(original?.journalled);
    if (original) {
      const { state, stored, now, onTheirWay, timers } = original;
      Object.assign(this, { state, stored, now, onTheirWay: [...onTheirWay], timers: new Map(timers) });
    } else {
      this.start();
      this.send({ type: "bot", symbol, setup: setupOf(this.pick(...STRATEGIES)) });
    }
  }

  take(steps: number): this {
    for (const end = this.steps + steps; this.steps < end && this.faults.length === 0; ) {
      const draw = this.random();
      if (draw < 0.03) this.command();
      else if (draw < 0.12) this.trade();
      else if (draw < 0.7 && this.timers.get("wake")?.at <= this.now) this.fire("wake");
      else if (draw < 0.98 && this.onTheirWay.length > 0) this.deliver();
      else this.passTime();
    }
    return this;
  }

  private pick(...choices) {
    return pickFrom(this.random, choices);
  }

  private start() {
    const capabilities = { attachesStopLoss: this.random() < 0.5, marginModeScope: "pair" };
    this.send({ type: "start", lastRun: undefined, awaitsUnjournalled: false });
    this.send({ type: "connection", connection: { capabilities, amends: this.pick(["limit"], ["limit", "stop"]) } });
  }

  private restart() {
    const stored = (value) => JSON.parse(JSON.stringify(value));
    const pairs = [...this.stored.pairs.values()];
    const bots = new Map(pairs.flatMap(({ bot }) => (bot ? [[symbol, botRecordOf(bot)]] : [])));
    const rows = new Map(pairs.map((pair) => [symbol, stored(pairRowOf(pair))]));
    this.state = accountOf(accountRowOf(this.stored, this.now), rows, bots);
    const sent = this.onTheirWay.filter(({ request }) => ["place", "amend", "cancel"].includes(request?.type));
    this.onTheirWay = sent.map((each) => ({ ...each, isOrphan: true }));
    this.timers.clear();
    this.start();
  }

  private command() {
    const { engine } = this.exchange;
    const edit = () => this.send({ type: "bot", symbol, setup: setupOf(this.pick(...STRATEGIES)) });
    const play = () => this.send({ type: "play", symbol, by: "owner" });
    const act = () =>
      this.send({ type: "action", symbol, caller: 1, request: { by: "owner", ...this.pick(...ACTIONS) } });
    const byHand = { clientId: `hand${this.now}`, symbol, type: "market", quantity: 1 };
    this.pick(
      ...[edit, edit, edit, play, play, play, act, act],
      () => this.restart(),
      () => this.send({ type: "hold", symbol, why: "paused" }),
      () => this.send({ type: "pause", symbol, by: "owner", withdraws: true }),
      () => this.send({ type: "bot-removed", symbol, hasSuccessor: false }),
      () => this.send({ type: "settings", settings: this.pick(...ACCOUNTS), fault: undefined }),
      () =>
        this.send(
          this.pick({ type: "journal-lost", loss: "lost" }, { type: "streamed", event: { type: "connected" } }),
        ),
      () => engine.place({ ...byHand, side: this.pick("buy", "sell") }),
      () => engine.cancel(this.pick(...engine.openOrders())?.clientId),
      () => (this.random() < 0.8 ? engine.transfer(this.pick(-900, 900)) : engine.liquidate(symbol)),
    )();
  }

  private trade() {
    const price = Math.round(this.exchange.price * 100 * (1 + (this.random() - 0.5) * 0.04)) / 100;
    this.exchange.engine.trade(symbol, price, this.pick(undefined, undefined, 0.3));
  }

  private stream(event) {
    if (event.type !== "order" && event.type !== "fill") return;
    const copies = this.random() < this.exchange.odds ? this.pick(0, 2) : 1;
    for (let copy = 0; copy < copies; copy++) this.onTheirWay.push({ event: { type: "streamed", event } });
  }

  private deliver() {
    const index = this.random() < 0.7 ? 0 : Math.floor(this.random() * this.onTheirWay.length);
    const [{ request, event, isOrphan }] = this.onTheirWay.splice(index, 1);
    this.now++;
    if (event) return this.send(event);
    const answer = request.type === "commit" ? this.commit(request) : this.exchange.answer(request);
    if (!isOrphan) this.onTheirWay.push({ event: answer });
  }

  private commit({ symbol, clientIds }): Input {
    const failure = this.random() < this.exchange.odds / 3 ? "The disk is full" : undefined;
    if (!failure) this.stored = this.state;
    for (const clientId of failure ? [] : clientIds) this.journalled.set(clientId, false);
    return { type: "committed", symbol, clientIds, failure };
  }

  private passTime() {
    const minute = Math.floor(this.now / MINUTE_MS);
    this.now += this.pick(300, 5_000, 16_000, 40_000, MINUTE_MS);
    const { exchange } = this;
    if (Math.floor(this.now / MINUTE_MS) > minute) {
      exchange.closes = [...exchange.closes.slice(1), Math.round(exchange.price * 100)];
      const span = this.state.pairs.get(symbol)?.bot?.candles?.span;
      if (span) this.send({ type: "minute", symbol, candles: exchange.candles(span), closed: [], opensBar: true });
    }
    for (const [name, { at }] of [...this.timers]) if (at <= this.now && name !== "wake") this.fire(name);
  }

  private fire(name: string) {
    const { event } = this.timers.get(name);
    const prices = new Map([[symbol, this.exchange.price]]);
    this.timers.delete(name);
    this.send(event ?? { type: "wake", symbols: [symbol], prices, alerts: new Map(), seed: this.random() * 2 ** 53 });
  }

  private send(input: Input) {
    const { state, effects } = this.stepWith(this.state, { ...input, now: this.now, exchangeMs: this.now });
    this.state = state;
    this.steps++;
    for (const effect of effects) this.perform(effect);
  }

  private perform(effect: Effect) {
    const { type, delayMs } = effect;
    const later = (name: string, event?: Input) => this.timers.set(name, { at: this.now + delayMs, event });
    if (type === "place") this.checkPlaced(effect.orders);
    if (type === "cancel" && effect.orders.some(({ clientId }) => !keyOfClientId(clientId)))
      this.faults.push("a foreign order was cancelled");
    if (type === "log" && /invariant/i.test(effect.text)) this.faults.push(effect.text);

    if (type === "wake") delayMs === undefined ? this.timers.delete("wake") : later("wake");
    else if (type === "read-account-later") later("account", { type: "read-account" });
    else if (type === "time-order") later(effect.clientId, { ...effect, type: "overdue" });
    else if (/^(read-|search-|load-|set-|place|amend|cancel|commit)/.test(type))
      this.onTheirWay.push({ request: effect });
  }

  private checkPlaced(orders) {
    for (const { clientId, reduceOnly } of orders) {
      const wasSent = this.journalled.get(clientId);
      if (wasSent) this.faults.push(`${clientId} was sent twice`);
      if (wasSent === undefined && !reduceOnly) this.faults.push(`the entry ${clientId} was not journalled`);
      this.journalled.set(clientId, true);
      this.orders++;
    }
  }
}

/** Answers a function from a seed to a short run, which goes on from one of many states that longer runs have reached. */
export function stepRuns(options: RunOptions = {}) {
  const starts = new Map<number, Run>();
  return (seed: number): Pick<Run, "faults" | "steps" | "orders"> => {
    const number = seed % STARTS;
    if (!starts.has(number)) starts.set(number, new Run(-number - 1, options).take((number * 7) % 300));
    const start = starts.get(number);
    return start.faults.length > 0 ? start : new Run(seed, options, start).take(STEPS);
  };
}
