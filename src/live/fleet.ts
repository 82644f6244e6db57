import { randomInt } from "node:crypto";
import { DAY_MINUTES } from "../core/time.ts";
import type { MarketData } from "../exchanges/history/market-data.ts";
import { isTraded } from "../exchanges/names.ts";
import { PaperStore } from "../exchanges/paper/state.ts";
import type { AccountInfo, PriceFeed } from "../exchanges/port.ts";
import type { Exchanges } from "../exchanges/remote/exchanges.ts";
import type { Cancel } from "../platform/clock.ts";
import { AppError } from "../platform/errors.ts";
import type { Platform } from "../platform/platform.ts";
import { type AccountFiles, AccountList } from "./account/account-list.ts";
import type { Link } from "./account/link.ts";
import { Finder } from "./finder.ts";
import { checkMarketOrder, type MarketRequest, type MarketResult, marketOrder } from "./manual/market-order.ts";
import { pauseBots, playBots } from "./manual/running.ts";
import * as selected from "./manual/selected.ts";
import type { Asker } from "./manual/steps.ts";
import type { Pair } from "./pair/pair.ts";
import type { LiveParts } from "./parts.ts";
import * as present from "./present.ts";
import { Roster, type StrategyFiles, type Vacancy } from "./roster.ts";
import { Journal } from "./store/journal.ts";
import type { Mark } from "./store/mark.ts";
import { type BotHistory, type FillQuery, Records } from "./store/records.ts";
import { UnjournalledOrders } from "./store/unjournalled.ts";
import { type VenueParts, Venues } from "./venues.ts";
import type {
  AccountSelection,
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

export interface FleetParts
  extends Pick<Platform, "database">,
    Pick<LiveParts, "clock" | "changes" | "logs" | "telegram">,
    Partial<Pick<LiveParts, "random" | "historyStart" | "latestAlert">>,
    Pick<VenueParts, "paperFills"> {
  exchanges: Pick<Exchanges, "connect" | "prices" | "symbols">;
  settings: { strategies: StrategyFiles; accounts: AccountFiles };
  marketData: Pick<MarketData, "symbols">;
  /** Set while an order has been sent that the journal lacks. */
  journalMark: Mark;
}

/**
 * The running accounts and bots. It follows the settings store by itself: after a save, a rename or a delete,
 * `holderOf` and `bots` are already up to date, and `settled` waits for the orders to follow.
 */
export class Fleet {
  private readonly given: FleetParts;
  private readonly parts: LiveParts;
  private readonly accounts: AccountList;
  private readonly roster: Roster;
  private readonly finder: Finder;
  private readonly records: Records;
  private readonly listening: Cancel[] = [];
  private isStarted = false;

  constructor(given: FleetParts) {
    const { clock, changes, logs, telegram, database, settings } = given;
    const journal = new Journal(database, clock);
    const paperStore = new PaperStore(database, journal.batch);
    this.given = given;
    this.parts = {
      ...{ clock, changes, logs, telegram, journal, venues: new Venues({ ...given, paperStore }) },
      unjournalled: new UnjournalledOrders(given.journalMark, logs.general),
      random: given.random ?? ((): number => randomInt(2 ** 32) / 2 ** 32),
      latestAlert: given.latestAlert ?? ((): undefined => undefined),
      historyStart: given.historyStart ?? ((minute): number => minute - HISTORY_DAYS * DAY_MINUTES),
    };
    this.records = new Records(database);
    this.roster = new Roster(this.parts, settings.strategies, (name) => this.accounts.find(name));
    this.accounts = new AccountList(this.parts, settings.accounts, paperStore, this.roster);
    this.finder = new Finder(this.accounts, this.roster);
    // From the first moment, so that a strategy saved before the start is known to be burrow's own.
    this.listening.push(
      settings.strategies.onChange((changed) => {
        for (const change of changed) this.roster.follow(change);
        void journal.batch.commit();
      }),
    );
  }

  async start(): Promise<void> {
    this.listening.push(this.parts.unjournalled.start(this.parts.clock));
    this.accounts.load();
    this.roster.load();
    this.parts.journal.batch.commitNow();
    this.listening.push(
      this.given.settings.accounts.onChange((changed) => {
        for (const change of changed) this.accounts.follow(change);
        void this.parts.journal.batch.commit();
      }),
    );
    this.isStarted = true;
  }

  /** Started, and every account has been read and is in sync. */
  isHealthy(): boolean {
    return this.isStarted && this.balances().every((row) => row.last_sync_utc !== null && !row.out_of_sync);
  }

  /** Withdraws the entries and leaves the exits resting. */
  async stop(): Promise<void> {
    this.isStarted = false;
    for (const cancel of this.listening.splice(0)) cancel();
    await this.accounts.stop();
    this.parts.journal.batch.commitNow();
  }

  /** From memory. A strategy that cannot start is listed too, as `stopped`. */
  bots(selection: Selection = {}): BotView[] {
    const running = this.finder.pairs(selection).flatMap(({ bot }) => (bot ? [present.botViewOf(bot)] : []));
    return [...running, ...this.finder.vacancies(selection).map((vacancy) => this.vacancyView(vacancy))];
  }

  /** Levels, slots and orders. 404 for an unknown bot. */
  botState(name: BotName): BotStateView {
    const [vacancy] = this.finder.pairs(name).length > 0 ? [] : this.finder.vacancies(name);
    return vacancy ? present.vacantStateOf(this.vacancyView(vacancy)) : present.botStateOf(this.finder.bot(name));
  }

  /** The newest closed bars, oldest first. */
  async bars(name: BotName, limit: number): Promise<BarView[]> {
    const { market, pair } = this.finder.bot(name);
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
    const holdings = this.finder.pairs(selection).map(present.holdingOf);
    return holdings.filter(({ strategy, position, orders }) => strategy !== null || position || orders.length > 0);
  }

  /** The strategy that holds a pair of an account. */
  holderOf(account: string, symbol: string): string | undefined {
    return this.finder.pairs({ account, symbol })[0]?.bot?.name;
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
    const { exchange, mode, url_settings: urls, settlement_coin: settlement } = this.accounts.get(account).settings;
    if (!isTraded(exchange))
      return this.given.marketData.symbols(exchange).then((all) => all.map((one) => one.replace(/USDT$/, settlement)));
    return this.given.exchanges.symbols({ exchange, settlement, urls, mode: mode === "testnet" ? mode : "live" });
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
    const { pair, name: strategy } = this.finder.bot(name);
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
    return (await this.finder.bot(name).pair.account.link.ready()).prices;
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
    await account.refresh();
  }

  /** Resolves once the passes, downloads and cycles that are running or due have ended. */
  async settled(selection: Selection = {}): Promise<void> {
    const busy = (): (Link | Pair)[] => [
      ...this.finder.accounts(selection).flatMap(({ link }) => (link.isBusy ? link : [])),
      ...this.finder.pairs(selection).filter((pair) => pair.isBusy || pair.bot?.loading),
    ];
    for (let parts = busy(); parts.length > 0; parts = busy()) await Promise.all(parts.map((part) => part.settled()));
  }

  /** Saves `is_runing: false` and waits for the bots' cycles. Answers the warnings. */
  async pause(name: BotName, options: Asker & { cancelEntries?: boolean | undefined }): Promise<string[]> {
    const { strategy, bots } = this.finder.strategy(name);
    return pauseBots(this.roster, strategy, bots, options);
  }

  async play(name: BotName, asker: Asker): Promise<void> {
    const { strategy, bots } = this.finder.strategy(name);
    return playBots(this.roster, strategy, bots, asker);
  }

  /** Holds back the alert for a paused bot's position while `work` closes it. If that fails, the alert follows. */
  async whileSwitchingOff(name: BotName, work: () => Promise<void>): Promise<void> {
    const pairs = this.finder.pairs(name);
    for (const { watch } of pairs) watch.switchOffs++;
    try {
      await work();
    } finally {
      for (const { watch } of pairs) watch.switchOffs--;
    }
  }

  /** 404 unless a bot of the account has the pair, or the order is reduce-only. */
  async marketOrder(account: string, symbol: string, request: MarketRequest, asker: Asker): Promise<MarketResult> {
    return marketOrder(await selected.pairToTrade(this.finder, { account, symbol }, request), request, asker);
  }

  /** Throws as `marketOrder` would, and sends nothing. */
  async checkMarketOrder(account: string, symbol: string, request: MarketRequest): ReturnType<typeof checkMarketOrder> {
    return checkMarketOrder(await selected.pairToTrade(this.finder, { account, symbol }, request), request);
  }

  /** Closes at market and confirms it on the exchange, or throws. Answers how many positions. */
  closePositions(selection: AccountSelection, asker: Asker): Promise<number> {
    return selected.closePositions(this.finder, selection, asker);
  }

  /** Answers how many positions were reduced. */
  reducePositions(account: string, percent: number, asker: Asker): Promise<number> {
    return selected.reducePositions(this.finder, account, percent, asker);
  }

  /** Cancels burrow's orders and confirms it on the exchange, or throws. Answers on how many pairs there were any. */
  cancelOrders(selection: AccountSelection, asker: Asker): Promise<number> {
    return selected.cancelOrders(this.finder, selection, asker);
  }

  cancelOrder(name: BotName, id: string, asker: Asker): Promise<void> {
    return selected.cancelOrderOf(this.finder, name, id, asker);
  }

  private vacancyView(vacancy: Vacancy): BotView {
    return present.vacancyViewOf(vacancy, this.accounts.find(vacancy.settings.exchange.account));
  }
}
