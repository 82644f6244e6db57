import { inTicks } from "../../core/decision.ts";
import { money } from "../../platform/wording.ts";
import type { Effect, Event, Subject } from "./events.ts";
import { factsOf, instrumentOf } from "./holding.ts";
import { appended, type LogEntry } from "./log.ts";
import type { BotChange } from "./records.ts";
import { type Account, newPair, type Pair } from "./state.ts";
import { TIMINGS } from "./timings.ts";

type Untimed<Entry> = Entry extends unknown ? Omit<Entry, "timeMs"> : never;

/** The next state and its effects, while one step builds them. The state that it was made from is never changed. */
export class Draft {
  readonly account: Account;
  readonly effects: Effect[] = [];
  /** The pairs that this step may have changed. */
  readonly changed = new Map<string, Pair>();
  readonly now: number;
  readonly exchangeMs: number;
  private pairs: Map<string, Pair> | undefined;

  constructor(account: Account, { now, exchangeMs }: Event) {
    this.account = { ...account, step: account.step + 1, funds: { ...account.funds } };
    this.now = now;
    this.exchangeMs = exchangeMs;
  }

  /** A copy that may be changed down to its orders, bot and actions. Whatever lies deeper is replaced whole. */
  pair(symbol: string): Pair {
    const known = this.changed.get(symbol);
    if (known) return known;
    const old = this.account.pairs.get(symbol) ?? newPair(symbol);
    const pair = { ...old };
    pair.orders = old.orders.map((order) => ({ ...order }));
    pair.actions = old.actions.map((action) => ({ ...action }));
    pair.bot = old.bot && { ...old.bot };
    pair.position = { ...old.position };
    pair.told = { ...old.told };
    this.changed.set(symbol, pair);
    this.ownPairs().set(symbol, pair);
    return pair;
  }

  allPairs(): Pair[] {
    return [...this.account.pairs.keys()].map((symbol) => this.pair(symbol));
  }

  dropPair({ symbol }: Pair): void {
    this.ownPairs().delete(symbol);
    this.changed.delete(symbol);
    this.emit({ type: "save-pair", symbol });
    this.emit({ type: "wake", symbol, delayMs: undefined });
  }

  emit(effect: Effect): void {
    this.effects.push(effect);
  }

  /** Has the pair act as soon as the events that have already come are taken. */
  wake(pair: Pair): void {
    if (pair.wakeAt === 0) return;
    pair.wakeAt = 0;
    this.emit({ type: "wake", symbol: pair.symbol, delayMs: 0 });
  }

  wakeAll(): void {
    for (const pair of this.allPairs()) this.wake(pair);
  }

  /** Has the pair read from the exchange before it decides again. */
  reread(pair: Pair): void {
    pair.isOutdated = true;
    pair.readDueAt = 0;
    this.wake(pair);
  }

  save(pair: Pair): void {
    pair.fillsSavedMs = pair.fillsReadMs;
    this.emit({ type: "save-pair", symbol: pair.symbol });
  }

  saveAccount(): void {
    this.account.savedAt = this.now;
    this.emit({ type: "save-account" });
  }

  append(pair: Pair, entry: Untimed<LogEntry>, timeMs = this.exchangeMs): void {
    pair.log = appended(pair.log, { ...entry, timeMs });
    if (entry.kind !== "decision") pair.revision++;
    this.save(pair);
  }

  record(pair: Pair, change: BotChange): void {
    const facts = factsOf(pair);
    const { size, entryPrice } = facts;
    const standing = { size, entryPrice, memory: inTicks(facts, instrumentOf(pair)) };
    const event = { ...change, ...standing, timeMs: this.exchangeMs, wallet: this.account.funds.balance?.wallet };
    this.emit({ type: "record-event", symbol: pair.symbol, strategy: pair.bot?.settings.name, event });
  }

  /** Without a pair, it is about the account. */
  log(pair: Pair | undefined, level: "info" | "warn" | "error", text: string): void {
    this.emit({ type: "log", subject: pair && subjectOf(pair), level, text });
  }

  notify(pair: Pair | undefined, text: string): void {
    this.emit({ type: "notify", subject: pair && subjectOf(pair), text });
  }

  alert(pair: Pair | undefined, text: string): void {
    this.log(pair, "error", text);
    this.notify(pair, text);
  }

  /** Whether to tell of a kind of trouble now. */
  isNews(kind: string): boolean {
    const recent = Object.entries(this.account.toldAt).filter(([, at]) => this.now - at < TIMINGS.repeatAlert);
    if (recent.some(([told]) => told === kind)) return false;
    this.account.toldAt = { ...Object.fromEntries(recent), [kind]: this.now };
    return true;
  }

  money(amount: number): string {
    return money(amount, this.account.settings.settlement_coin);
  }

  private ownPairs(): Map<string, Pair> {
    this.pairs ??= new Map(this.account.pairs);
    this.account.pairs = this.pairs;
    return this.pairs;
  }
}

function subjectOf({ symbol, bot }: Pair): Subject {
  return { symbol, settings: bot?.settings };
}
