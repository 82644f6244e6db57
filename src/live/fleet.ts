import { randomInt } from "node:crypto";
import { DAY_MINUTES } from "../core/time.ts";
import type { Exchanges } from "../exchanges/exchanges.ts";
import type { MarketData } from "../exchanges/history/market-data.ts";
import { isTraded } from "../exchanges/names.ts";
import { PaperStore } from "../exchanges/paper/state.ts";
import type { AccountInfo, PriceFeed } from "../exchanges/port.ts";
import { type Cancel, sleep } from "../platform/clock.ts";
import { AppError } from "../platform/errors.ts";
import type { Platform } from "../platform/platform.ts";
import { type AccountSettings, sameName } from "../settings/index.ts";
import type { Account } from "./account/account.ts";
import { type AccountFiles, AccountList } from "./account/account-list.ts";
import type { Link } from "./account/link.ts";
import type { Bot } from "./bot/bot.ts";
import { runAll, type Task } from "./manual/bulk.ts";
import { cancelOrder, cancelOwnOrders } from "./manual/cancel.ts";
import { closePosition } from "./manual/close.ts";
import { type MarketRequest, type MarketResult, marketOrder } from "./manual/market-order.ts";
import { pauseBots, playBots } from "./manual/running.ts";
import type { Asker } from "./manual/steps.ts";
import type { Pair } from "./pair/pair.ts";
import type { LiveParts } from "./parts.ts";
import * as present from "./present.ts";
import { Roster, type StrategyFiles, type Vacancy } from "./roster.ts";
import { Journal } from "./store/journal.ts";
import { type BotEvent, type FillQuery, type FillRecord, Records, type WalletChange } from "./store/records.ts";
import { type VenueParts, Venues } from "./venues.ts";
import type {
  BalanceView,
  BarView,
  BotName,
  BotStateView,
  BotView,
  FillView,
  Holding,
  LimitsView,
  Selection,
} from "./views.ts";

const HISTORY_DAYS = 30;
/** Well inside the half minute or more that supervisors allow a program to stop. */
const STOP_PATIENCE_MS = 20_000;

export interface FleetParts
  extends Pick<Platform, "database">,
    Pick<LiveParts, "clock" | "changes" | "logs" | "telegram">,
    Partial<Pick<LiveParts, "random" | "historyStart" | "latestAlert">>,
    Pick<VenueParts, "paperFills"> {
  exchanges: Pick<Exchanges, "connect" | "prices" | "symbols">;
  settings: { strategies: StrategyFiles; accounts: AccountFiles };
  marketData: Pick<MarketData, "symbols">;
}

/** All that is recorded of one bot, oldest first. */
export interface BotHistory {
  name: string;
  symbol: string;
  account: AccountSettings;
  /** As last read. */
  wallet: number | undefined;
  /** Of the whole account. */
  walletChanges: WalletChange[];
  events: BotEvent[];
  fills: FillRecord[];
  funding: { amount: number; timeMs: number }[];
}

type AccountSelection = Selection & { account: string };

/**
 * The running accounts and bots. It follows the settings store by itself: after a save, a rename or a delete,
 * `holderOf` and `bots` are already up to date, and `settled` waits for the orders to follow.
 */
export class Fleet {
  private readonly given: FleetParts;
  private readonly parts: LiveParts;
  private readonly accounts: AccountList;
  private readonly roster: Roster;
  private readonly records: Records;
  private readonly listening: Cancel[] = [];

  constructor(given: FleetParts) {
    const { clock, changes, logs, telegram, database, settings } = given;
    const journal = new Journal(database, clock);
    const paperStore = new PaperStore(database, journal.batch);
    this.given = given;
    this.parts = {
      ...{ clock, changes, logs, telegram, journal, venues: new Venues({ ...given, paperStore }) },
      random: given.random ?? ((): number => randomInt(2 ** 32) / 2 ** 32),
      latestAlert: given.latestAlert ?? ((): undefined => undefined),
      historyStart: given.historyStart ?? ((minute): number => minute - HISTORY_DAYS * DAY_MINUTES),
    };
    this.records = new Records(database);
    this.roster = new Roster(this.parts, settings.strategies, (name) => this.accounts.find(name));
    this.accounts = new AccountList(this.parts, settings.accounts, paperStore, this.roster);
    // From the first moment, so that a strategy saved before the start is known to be burrow's own.
    this.listening.push(
      settings.strategies.onChange((changed) => {
        for (const change of changed) this.roster.follow(change);
        void journal.batch.commit();
      }),
    );
  }

  async start(): Promise<void> {
    this.accounts.load();
    this.roster.load();
    this.parts.journal.batch.commitNow();
    this.listening.push(
      this.given.settings.accounts.onChange((changed) => {
        for (const change of changed) this.accounts.follow(change);
        void this.parts.journal.batch.commit();
      }),
    );
  }

  /** Withdraws the entries and leaves the exits resting. */
  async stop(): Promise<void> {
    for (const cancel of this.listening.splice(0)) cancel();
    const accounts = this.accounts.all().filter((account) => !account.isClosed);
    const patience = new AbortController();
    const withdrawn = Promise.all(accounts.map((account) => account.withdraw(patience.signal)));
    await Promise.race([withdrawn, sleep(this.parts.clock, STOP_PATIENCE_MS, patience.signal)]);
    patience.abort();
    for (const account of accounts) {
      const left = [...account.pairs.values()].filter((pair) => pair.hasEntries).map((pair) => pair.symbol);
      if (left.length > 0)
        account.alert(`burrow stopped without withdrawing its entries on ${left.join(", ")}. Check the exchange`);
    }
    await Promise.allSettled(accounts.map((account) => account.close()));
    this.parts.journal.batch.commitNow();
  }

  /** From memory. A strategy that cannot start is listed too, as `stopped`. */
  bots(selection: Selection = {}): BotView[] {
    const running = this.pairs(selection).flatMap(({ bot }) => (bot ? [present.botViewOf(bot)] : []));
    return [...running, ...this.vacancies(selection).map((vacancy) => this.vacancyView(vacancy))];
  }

  /** Levels, slots and orders. 404 for an unknown bot. */
  botState(name: BotName): BotStateView {
    const [vacancy] = this.pairs(name).length > 0 ? [] : this.vacancies(name);
    return vacancy ? present.vacantStateOf(this.vacancyView(vacancy)) : present.botStateOf(this.bot(name));
  }

  /** The newest closed bars, oldest first. */
  async bars(name: BotName, limit: number): Promise<BarView[]> {
    const { market, pair } = this.bot(name);
    if (!market.history) await pair.account.link.ready().then(() => pair.settled());
    if (market.history) return market.history.latest(limit).map(present.barViewOf);
    throw new AppError(502, `The bot has no candles: ${market.failure ?? "they are still loading"}`);
  }

  /** One row for every account, from memory. */
  balances(): BalanceView[] {
    return this.accounts.all().map(present.balanceViewOf);
  }

  /** From memory: each bot's pair, and each other pair with a position or an order. */
  holdings(selection: Selection = {}): Holding[] {
    const holdings = this.pairs(selection).map(present.holdingOf);
    return holdings.filter(({ strategy, position, orders }) => strategy !== null || position || orders.length > 0);
  }

  /** The strategy that holds a pair of an account. */
  holderOf(account: string, symbol: string): string | undefined {
    return this.pairs({ account, symbol })[0]?.bot?.name;
  }

  /** Why a saved strategy does not trade although its file says so (a taken pair, no such account, a hold). */
  obstacles(strategy: string): string[] {
    const holds = this.roster
      .botsOf(strategy)
      .flatMap(({ record, pair }) => (record.hold ? [`${pair.symbol} is paused: ${record.hold}`] : []));
    return [...this.roster.vacanciesOf(strategy).map(({ why }) => why), ...holds];
  }

  limits(account: string): LimitsView {
    return present.limitsViewOf(this.accounts.get(account));
  }

  /** The pairs that an account can trade. */
  symbols(account: string): Promise<string[]> {
    const { exchange, mode, url_settings: urls } = this.accounts.get(account).settings;
    if (!isTraded(exchange)) return this.given.marketData.symbols(exchange);
    return this.given.exchanges.symbols({ exchange, urls, mode: mode === "testnet" ? mode : "live" });
  }

  async accountInfo(account: string): Promise<AccountInfo> {
    return (await this.accounts.get(account).link.ready()).account.info();
  }

  /** Newest first. */
  fills(accounts: readonly string[], query: Omit<FillQuery, "accounts">): { total: number; fills: FillView[] } {
    const names = new Map(accounts.map((name) => this.accounts.get(name)).map(({ id, name }) => [id, name]));
    this.parts.journal.batch.commitNow();
    const { total, fills } = this.records.fills({ ...query, accounts: [...names.keys()] });
    return { total, fills: fills.map((fill) => present.fillViewOf(fill, names.get(fill.account) ?? "")) };
  }

  /** Its settings versions, states, pauses, downtime, manual actions, fills and funding. */
  historyOf(name: BotName, sinceMs = 0): BotHistory {
    const { pair, name: strategy } = this.bot(name);
    const { account, symbol } = pair;
    this.parts.journal.batch.commitNow();
    const { fills } = this.records.fills({ accounts: [account.id], strategy, symbol });
    const events = this.records.events(account.id, symbol, strategy);
    return {
      ...{ name: strategy, symbol, account: account.settings, wallet: account.funds.balance?.wallet, events },
      fills: fills.reverse(),
      funding: this.records.funding(account.id, symbol),
      walletChanges: this.records.walletChanges(account.id, sinceMs),
    };
  }

  async pricesOf(name: BotName): Promise<PriceFeed> {
    return (await this.bot(name).pair.account.link.ready()).prices;
  }

  /** As when an alert has come. It does not wait; `settled` does. */
  decideNow(strategy: string): void {
    for (const bot of this.roster.botsOf(strategy)) {
      bot.decideAgain();
      bot.pair.wake();
    }
  }

  /** Reads the account from its exchange now, so that `holdings` and `balances` are its truth. Throws when it cannot. */
  async refresh(name: string, { cashFlows = false } = {}): Promise<void> {
    const account = this.accounts.get(name);
    if (cashFlows) account.guards.wantFlows();
    const idle = (): Promise<unknown> => Promise.all([...account.pairs.values()].map((pair) => pair.idle()));
    await idle();
    await account.link.pass();
    await idle();
  }

  /** Resolves once the passes, downloads and cycles that are running or due have ended. */
  async settled(selection: Selection = {}): Promise<void> {
    const busy = (): (Link | Pair)[] => [
      ...this.selectedAccounts(selection).flatMap(({ link }) => (link.isBusy ? link : [])),
      ...this.pairs(selection).filter((pair) => pair.isBusy || pair.bot?.loading),
    ];
    for (let parts = busy(); parts.length > 0; parts = busy()) await Promise.all(parts.map((part) => part.settled()));
  }

  /** Saves `is_runing: false` and waits for the bots' cycles. Answers the warnings. */
  async pause(name: BotName, options: Asker & { cancelEntries?: boolean | undefined }): Promise<string[]> {
    const { strategy, bots } = this.strategy(name);
    return pauseBots(this.roster, strategy, bots, options);
  }

  async play(name: BotName, asker: Asker): Promise<void> {
    const { strategy, bots } = this.strategy(name);
    return playBots(this.roster, strategy, bots, asker);
  }

  /** 404 unless a bot of the account has the pair, or the order is reduce-only. */
  async marketOrder(name: string, symbol: string, request: MarketRequest, asker: Asker): Promise<MarketResult> {
    const selection = { account: name, symbol };
    if (request.reduceOnly && !this.holderOf(name, symbol)) await this.refresh(name);
    const [pair] = this.pairs(selection);
    if (pair && (pair.bot || request.reduceOnly)) return marketOrder(pair, request, asker);
    const lack = request.reduceOnly ? "has no position on" : "has no bot on";
    throw new AppError(404, `The account "${this.accounts.get(name).name}" ${lack} ${symbol}. See list_positions`);
  }

  /** Closes at market and confirms it on the exchange, or throws. Answers how many positions. */
  closePositions(selection: AccountSelection, asker: Asker): Promise<number> {
    return this.onPairs(
      selection,
      (pair) => pair.position.size !== 0,
      (pair) => closePosition(pair, asker),
    );
  }

  /** Answers how many positions were reduced. */
  reducePositions(account: string, percent: number, asker: Asker): Promise<number> {
    if (percent >= 100) return this.closePositions({ account }, asker);
    return this.onPairs(
      { account },
      (pair) => pair.position.size !== 0,
      async (pair) => {
        const side = pair.position.size > 0 ? "sell" : "buy";
        await marketOrder(pair, { side, size: { percent }, reduceOnly: true }, asker);
        return true;
      },
    );
  }

  /** Cancels burrow's orders and confirms it on the exchange, or throws. Answers on how many pairs there were any. */
  cancelOrders(selection: AccountSelection, asker: Asker): Promise<number> {
    const hasOrders = (pair: Pair): boolean => pair.ledger.orders.length + pair.seen.foreign.length > 0;
    return this.onPairs(selection, hasOrders, async (pair) => (await cancelOwnOrders(pair, asker)) > 0);
  }

  async cancelOrder(name: BotName, id: string, asker: Asker): Promise<void> {
    const hasIt = (pair: Pair): boolean =>
      present.holdingOf(pair).orders.some(({ Id, client_id }) => Id === id || client_id === id);
    await cancelOrder(this.pairs(name).find(hasIt) ?? this.bot(name).pair, id, asker);
  }

  /** Acts on a strategy's pairs, or on those of the whole account's that a fresh reading shows to need it. */
  private async onPairs(
    selection: AccountSelection,
    needs: (pair: Pair) => boolean,
    act: (pair: Pair) => Promise<boolean>,
  ): Promise<number> {
    const account = this.accounts.get(selection.account);
    const isWhole = selection.strategy === undefined && selection.symbol === undefined;
    // What is known to be open is acted on even when the reading fails; the failure is reported with the rest.
    const reading = isWhole ? this.refresh(account.name) : Promise.resolve();
    const unread = await reading.then(
      () => [],
      (): Task[] => [{ account: account.name, strategy: null, run: () => reading.then(() => false) }],
    );
    const pairs = this.pairs(selection).filter((pair) => !isWhole || needs(pair));
    const [only] = pairs;
    if (!isWhole && only && pairs.length === 1) return Number(await act(only));
    return runAll([
      ...pairs.map((pair) => ({ account: account.name, strategy: pair.bot?.name ?? null, run: () => act(pair) })),
      ...unread,
    ]);
  }

  private selectedAccounts({ account }: Selection): Account[] {
    const named = account === undefined ? undefined : this.accounts.find(account);
    return account === undefined ? this.accounts.all() : named ? [named] : [];
  }

  private pairs(selection: Selection): Pair[] {
    const { strategy } = selection;
    const symbol = selection.symbol?.toUpperCase();
    const accounts = this.selectedAccounts(selection);
    if (strategy === undefined) {
      return accounts.flatMap(({ pairs }) => (symbol === undefined ? [...pairs.values()] : (pairs.get(symbol) ?? [])));
    }
    const pairs = this.roster.botsOf(strategy).map((bot) => bot.pair);
    return pairs.filter((pair) => accounts.includes(pair.account) && (symbol ?? pair.symbol) === pair.symbol);
  }

  private vacancies({ account, strategy, symbol }: Selection): Vacancy[] {
    const matches = (wanted: string | undefined, name: string): boolean =>
      wanted === undefined || sameName(wanted, name);
    return this.roster
      .vacanciesOf(strategy)
      .filter((each) => matches(account, each.settings.exchange.account) && matches(symbol, each.symbol));
  }

  private vacancyView(vacancy: Vacancy): BotView {
    return present.vacancyViewOf(vacancy, this.accounts.find(vacancy.settings.exchange.account));
  }

  private bot(name: BotName): Bot {
    const bot = this.pairs(name)[0]?.bot;
    if (bot) return bot;
    const why = this.vacancies(name)[0]?.why ?? "See list_bots";
    throw new AppError(
      404,
      `Bot not found: ${name.account}/${name.strategy}${name.symbol ? ` on ${name.symbol}` : ""}. ${why}`,
    );
  }

  private strategy({ account, strategy }: BotName): { strategy: string; bots: Bot[] } {
    const bots = this.pairs({ account, strategy }).flatMap((pair) => pair.bot ?? []);
    const name =
      bots[0]?.name ?? this.vacancies({ account, strategy })[0]?.settings.name ?? this.bot({ account, strategy }).name;
    return { strategy: name, bots };
  }
}
