import { AppError } from "../platform/errors.ts";
import { sameName } from "../settings/index.ts";
import type { AccountList } from "./accounts.ts";
import { type Assignments, botAt, type PairRef, pairAt, type UnstartedBot } from "./assignments.ts";
import { say } from "./engine/messages.ts";
import type { Bot, Pair } from "./engine/state.ts";
import type { Runner } from "./shell/runner.ts";
import type { BotName, Selection } from "./views.ts";

/** A pair as it is at this moment. */
export interface FoundPair extends PairRef {
  pair: Pair;
}

export interface FoundBot extends FoundPair {
  bot: Bot;
}

/** Finds the accounts, pairs and bots that a caller's names stand for. */
export class Finder {
  private readonly list: AccountList;
  private readonly assignments: Assignments;

  constructor(list: AccountList, assignments: Assignments) {
    this.list = list;
    this.assignments = assignments;
  }

  /** Throws for an unknown one. */
  account(name: string): Runner {
    return this.list.get(name);
  }

  accounts({ account }: Selection): Runner[] {
    const named = account === undefined ? undefined : this.list.find(account);
    return account === undefined ? this.list.all() : named ? [named] : [];
  }

  pairs(selection: Selection): FoundPair[] {
    const { strategy } = selection;
    const only = selection.symbol?.toUpperCase();
    const accounts = this.accounts(selection);
    const refs =
      strategy === undefined
        ? accounts.flatMap((account) =>
            (only ? [only] : [...account.state.pairs.keys()]).map((symbol) => ({ account, symbol })),
          )
        : this.assignments
            .botsOf(strategy)
            .filter((ref) => accounts.includes(ref.account) && (only ?? ref.symbol) === ref.symbol);
    return refs.flatMap((ref) => {
      const pair = pairAt(ref);
      return pair ? { account: ref.account, symbol: ref.symbol, pair } : [];
    });
  }

  unstarted({ account, strategy, symbol }: Selection): UnstartedBot[] {
    const matches = (wanted: string | undefined, name: string): boolean =>
      wanted === undefined || sameName(wanted, name);
    return this.assignments
      .unstartedOf(strategy)
      .filter((each) => matches(account, each.settings.exchange.account) && matches(symbol, each.symbol));
  }

  /** 404, with the reason where the bot has not started. */
  bot(name: BotName): FoundBot {
    const [found] = this.pairs(name);
    const bot = found && botAt(found);
    if (found && bot) return { ...found, bot };
    const advice = this.unstarted(name)[0]?.cause.why ?? "See list_bots";
    const whole = `${name.account}/${name.strategy}${name.symbol ? ` on ${name.symbol}` : ""}`;
    throw new AppError(404, say.bot_not_found({ name: whole, advice }));
  }

  /** Its name as saved, and its bots on every pair. It may have none. */
  strategy({ account, strategy }: BotName): { strategy: string; bots: FoundPair[] } {
    const bots = this.pairs({ account, strategy });
    const { settings } =
      bots[0]?.pair.bot ?? this.unstarted({ account, strategy })[0] ?? this.bot({ account, strategy }).bot;
    return { strategy: settings.name, bots };
  }
}
