import { messageOf } from "../platform/errors.ts";
import {
  type FileChange,
  type NamedFiles,
  nameKey,
  type StrategySettings,
  sameName,
  strategyBlockers,
  symbolsOf,
} from "../settings/index.ts";
import type { Account } from "./account/account.ts";
import type { AccountListener } from "./account/account-list.ts";
import { Bot, type BotRecord } from "./bot/bot.ts";
import type { Pair } from "./pair/pair.ts";
import type { LiveParts } from "./parts.ts";
import { tradesOnPaper } from "./venues.ts";

export type StrategyFiles = Pick<NamedFiles<StrategySettings>, "list" | "find" | "fault" | "save" | "onChange">;

/** A pair that a strategy names but has no bot on. */
export interface Vacancy {
  settings: StrategySettings;
  symbol: string;
  why: string;
}

const FIRST_TIME =
  "burrow did not write this strategy, so it waits for play_bot. Make sure that no other program trades the account";

/** Which strategy holds which pair, kept in step with the strategy files. */
export class Roster implements AccountListener {
  private readonly parts: LiveParts;
  private readonly store: StrategyFiles;
  private readonly findAccount: (name: string) => Account | undefined;
  /** These three are by the strategy's name key. */
  private readonly files = new Map<string, StrategySettings>();
  private readonly bots = new Map<string, Bot[]>();
  private readonly vacancies = new Map<string, Vacancy[]>();
  private readonly known: Set<string>;
  private isLoaded = false;

  constructor(parts: LiveParts, store: StrategyFiles, findAccount: (name: string) => Account | undefined) {
    this.parts = parts;
    this.store = store;
    this.findAccount = findAccount;
    this.known = parts.journal.knownStrategies();
  }

  /** In the order of the strategy's pairs. */
  botsOf(strategy: string): Bot[] {
    return this.bots.get(nameKey(strategy)) ?? [];
  }

  vacanciesOf(strategy?: string): Vacancy[] {
    return strategy === undefined ? [...this.vacancies.values()].flat() : (this.vacancies.get(nameKey(strategy)) ?? []);
  }

  /** Call it once the accounts are open. Of two new strategies on a pair, one that runs comes first. */
  load(): void {
    for (const file of this.store.list()) this.files.set(nameKey(file.name), file);
    this.isLoaded = true;
    const playingFirst = [...this.files].sort(([, a], [, b]) => Number(b.is_runing) - Number(a.is_runing));
    for (const key of new Set([...this.bots.keys(), ...playingFirst.map(([key]) => key)])) this.place(key);
  }

  follow({ name, oldName, state, source }: FileChange): void {
    const key = nameKey(name);
    const oldKey = nameKey(oldName ?? name);
    if (source === "save") this.setKnown(key, state === "ok");
    if (oldKey !== key) this.setKnown(oldKey, false);
    if (!this.isLoaded) return;
    if (oldName !== undefined) this.rename(oldName, name);

    const file = state === "ok" ? this.store.find(name) : undefined;
    if (file) this.files.set(key, file);
    else this.files.delete(key);
    if (state === "deleted" && source === "save") for (const bot of this.botsOf(name)) this.release(bot);
    this.place(key);
  }

  onOpened(account: Account): void {
    for (const [symbol, record] of this.parts.journal.bots(account.id)) this.seat(account.pair(symbol), record);
    this.placeAllOf(account);
  }

  onChanged(account: Account): void {
    // A renamed account keeps its bots while their files are saved with the new name, one by one.
    for (const { bot } of account.pairs.values()) bot?.reopenLog();
    for (const { settings } of this.vacanciesOf()) {
      if (sameName(settings.exchange.account, account.name)) this.place(nameKey(settings.name));
    }
  }

  onClosed(account: Account): void {
    const bots = [...account.pairs.values()].flatMap((pair) => pair.bot ?? []);
    for (const bot of bots) this.unlist(bot);
    const waiting = this.vacanciesOf().map(({ settings }) => settings);
    for (const { name } of [...bots, ...waiting]) this.place(nameKey(name));
  }

  afterCycle({ bot, isChecked, holdsAnything }: Pair): void {
    if (bot?.isRetiring && isChecked && !holdsAnything) this.release(bot);
  }

  /** Writes `is_runing` to a strategy's file. Answers why it could not. */
  saveRunning(strategy: string, isRunning: boolean): string | undefined {
    const file = this.store.find(strategy);
    if (!file) return this.store.fault(strategy) ?? "its file is missing";
    try {
      if (file.is_runing !== isRunning) this.store.save({ ...file, is_runing: isRunning });
      return undefined;
    } catch (error) {
      return messageOf(error);
    }
  }

  private placeAllOf(account: Account): void {
    if (!this.isLoaded) return;
    const seated = [...account.pairs.values()].flatMap(({ bot }) => (bot ? [nameKey(bot.name)] : []));
    const named = [...this.files].filter(([, file]) => sameName(file.exchange.account, account.name));
    for (const key of new Set([...seated, ...named.map(([key]) => key)])) this.place(key);
  }

  /** Gives a strategy the bots that its file asks for, and retires those that it no longer does. */
  private place(key: string): void {
    const file = this.files.get(key);
    const account = file && this.findAccount(file.exchange.account);
    const symbols = file ? symbolsOf(file) : [];
    const blocker = file && strategyBlockers(file)[0];
    const earlier = this.vacancies.get(key) ?? [];
    this.vacancies.delete(key);
    for (const bot of this.bots.get(key) ?? []) {
      if (file && bot.pair.account === account && symbols.includes(bot.pair.symbol)) this.update(bot, file, blocker);
      else this.dismiss(bot, file);
    }
    if (!file) return;

    const isStranger = account?.settings.mode === "live" && !tradesOnPaper(account.settings) && !this.known.has(key);
    const vacancies: Vacancy[] = [];
    for (const symbol of symbols) {
      const holder = account?.pairs.get(symbol)?.bot;
      if (holder && sameName(holder.name, file.name)) continue;
      if (account && !holder) {
        const hold = isStranger && file.is_runing ? FIRST_TIME : undefined;
        const bot = this.seat(account.pair(symbol), { settings: file, isUsable: !blocker, hold, withdraws: false });
        bot.fault = blocker;
        bot.pair.record({ kind: "settings", settings: file });
        bot.changed();
        if (isStranger) this.setKnown(key, true);
        continue;
      }
      const why = holder
        ? `${symbol} on ${account?.name} is held by the strategy "${holder.name}": one strategy per pair. Switch that one off (delete_strategy with full), or choose another pair`
        : `There is no account named "${file.exchange.account}". Save it with save_account, or mend its file`;
      vacancies.push({ settings: file, symbol, why });
      if (earlier.some((vacancy) => vacancy.why === why)) continue;
      this.parts.logs.general.error(
        `${holder ? "DUBLICATE SUMBOL ON API: " : ""}"${file.name}" does not start. ${why}`,
      );
    }
    if (vacancies.length > 0) this.vacancies.set(key, vacancies);
    const rank = (bot: Bot): number => (bot.isRetiring ? symbols.length : symbols.indexOf(bot.pair.symbol));
    this.bots.get(key)?.sort((a, b) => rank(a) - rank(b));
    this.parts.changes.announce("bots");
  }

  private update(bot: Bot, file: StrategySettings, blocker: string | undefined): void {
    bot.fault = blocker;
    bot.isRetiring = false;
    // A bot that has never played has nothing to keep up by its last good settings.
    const keepsOld = blocker !== undefined && bot.record.isUsable && bot.record.historyStart !== undefined;
    if (keepsOld) bot.use({ ...bot.settings, name: file.name, is_runing: file.is_runing }, true);
    else bot.use(file, blocker === undefined);
  }

  /** The bot's file is broken, missing, or no longer names its pair. It keeps its exits for as long as it needs them. */
  private dismiss(bot: Bot, file: StrategySettings | undefined): void {
    const { pair } = bot;
    const broken = file ? undefined : this.store.fault(bot.name);
    const fault =
      broken ?? (file ? `its file no longer names ${pair.symbol} on ${pair.account.name}` : "its file is missing");
    const isNews = fault !== bot.fault;
    bot.fault = fault;
    bot.isRetiring = broken === undefined;
    if (bot.isRetiring && !pair.holdsAnything && !pair.isBusy) this.release(bot);
    else bot.changed();
    if (isNews && bot.isRetiring && pair.position.size !== 0) {
      pair.alert(`The bot only manages its position until it closes, by its last good settings, since ${fault}`);
    }
  }

  private seat(pair: Pair, record: BotRecord): Bot {
    const bot = new Bot(pair, record);
    pair.bot = bot;
    pair.needsCheck = true;
    this.bots.set(nameKey(bot.name), [...this.botsOf(bot.name), bot]);
    return bot;
  }

  private unlist(bot: Bot): void {
    const others = this.botsOf(bot.name).filter((other) => other !== bot);
    if (others.length > 0) this.bots.set(nameKey(bot.name), others);
    else this.bots.delete(nameKey(bot.name));
  }

  /** Frees the pair, leaving the exchange as it is, and lets a strategy that waited for it start. */
  private release(bot: Bot): void {
    const { pair } = bot;
    const { account, symbol } = pair;
    bot.log.info("The bot has ended");
    const { withdraws, historyStart } = bot.record;
    pair.record({ kind: "state", state: "stopped", why: "it was removed", outage: false, withdraws, historyStart });
    this.unlist(bot);
    bot.close();
    pair.bot = undefined;
    this.parts.journal.saveBot(account.id, symbol, () => pair.bot?.record);
    const next = this.vacanciesOf().find(
      (each) => each.symbol === symbol && sameName(each.settings.exchange.account, account.name),
    );
    if (next) this.place(nameKey(next.settings.name));
    const left = pair.bot || pair.position.size === 0 ? undefined : pair.watch.unmanaged();
    if (left) pair.alert(`The position ${left}, since "${bot.name}" was deleted`);
    this.parts.changes.announce("bots");
  }

  private rename(oldName: string, name: string): void {
    const bots = this.botsOf(oldName);
    for (const map of [this.bots, this.files, this.vacancies]) map.delete(nameKey(oldName));
    for (const bot of bots) bot.use({ ...bot.settings, name }, bot.record.isUsable);
    if (bots.length > 0) this.bots.set(nameKey(name), [...this.botsOf(name), ...bots]);
    this.parts.journal.renameStrategy(oldName, name);
  }

  private setKnown(key: string, isKnown: boolean): void {
    if (this.known.has(key) === isKnown) return;
    if (isKnown) this.known.add(key);
    else this.known.delete(key);
    this.parts.journal.setKnown(key, isKnown);
  }
}
