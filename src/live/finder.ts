import { AppError } from "../platform/errors.ts";
import { sameName } from "../settings/index.ts";
import type { Account } from "./account/account.ts";
import type { AccountList } from "./account/account-list.ts";
import type { Bot } from "./bot/bot.ts";
import type { Pair } from "./pair/pair.ts";
import type { Roster, Vacancy } from "./roster.ts";
import type { BotName, Selection } from "./views.ts";

/** Finds the accounts, pairs and bots that a caller's names stand for. */
export class Finder {
  private readonly list: AccountList;
  private readonly roster: Roster;

  constructor(list: AccountList, roster: Roster) {
    this.list = list;
    this.roster = roster;
  }

  /** Throws for an unknown one. */
  account(name: string): Account {
    return this.list.get(name);
  }

  accounts({ account }: Selection): Account[] {
    const named = account === undefined ? undefined : this.list.find(account);
    return account === undefined ? this.list.all() : named ? [named] : [];
  }

  pairs(selection: Selection): Pair[] {
    const { strategy } = selection;
    const symbol = selection.symbol?.toUpperCase();
    const accounts = this.accounts(selection);
    if (strategy === undefined) {
      return accounts.flatMap(({ pairs }) => (symbol === undefined ? [...pairs.values()] : (pairs.get(symbol) ?? [])));
    }
    const pairs = this.roster.botsOf(strategy).map((bot) => bot.pair);
    return pairs.filter((pair) => accounts.includes(pair.account) && (symbol ?? pair.symbol) === pair.symbol);
  }

  vacancies({ account, strategy, symbol }: Selection): Vacancy[] {
    const matches = (wanted: string | undefined, name: string): boolean =>
      wanted === undefined || sameName(wanted, name);
    return this.roster
      .vacanciesOf(strategy)
      .filter((each) => matches(account, each.settings.exchange.account) && matches(symbol, each.symbol));
  }

  /** 404, with the reason where the strategy has a vacancy. */
  bot(name: BotName): Bot {
    const bot = this.pairs(name)[0]?.bot;
    if (bot) return bot;
    const why = this.vacancies(name)[0]?.why ?? "See list_bots";
    throw new AppError(
      404,
      `Bot not found: ${name.account}/${name.strategy}${name.symbol ? ` on ${name.symbol}` : ""}. ${why}`,
    );
  }

  /** Its name as saved, and its bots on every pair. It may have none. */
  strategy({ account, strategy }: BotName): { strategy: string; bots: Bot[] } {
    const bots = this.pairs({ account, strategy }).flatMap((pair) => pair.bot ?? []);
    const name =
      bots[0]?.name ?? this.vacancies({ account, strategy })[0]?.settings.name ?? this.bot({ account, strategy }).name;
    return { strategy: name, bots };
  }
}
