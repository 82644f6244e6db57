import { SYNTHETIC } from "../../data/synthetic.ts";
import { MinuteFeed } from "../../exchanges/minute-feed.ts";
import { PaperAccount } from "../../exchanges/paper/paper-account.ts";
import type { PaperStore } from "../../exchanges/paper/state.ts";
import { SyntheticFeed } from "../../exchanges/paper/synthetic-feed.ts";
import type { Connection, PriceFeed } from "../../exchanges/port.ts";
import type { Exchanges } from "../../exchanges/remote/exchanges.ts";
import type { Clock } from "../../platform/clock.ts";
import { type AccountSettings, testerConfigSchema } from "../../settings/index.ts";
import type { FillRules } from "../../sim/run.ts";

/** An account's connection to its exchange, real or paper, with the closed minutes of its feed. */
export interface OpenConnection extends Connection {
  minuteFeed: MinuteFeed;
}

export interface ConnectionParts {
  clock: Clock;
  exchanges: Pick<Exchanges, "connect" | "prices">;
  paperStore: PaperStore;
  /** Harsher fills than a paper account's own settings can ask for. */
  paperFills?: Partial<FillRules> | undefined;
}

/** What `paper_costs` does not set is as the tester has it by default. */
const DEFAULT_RULES = testerConfigSchema
  .pick({
    maintenance_margin_rate: true,
    LimitOrderVolumeCheck: true,
    order_limit_fill_plus_tick: true,
    order_trigger_fill_worst: true,
    order_market_delay: true,
  })
  .parse({});

export function tradesOnPaper(account: AccountSettings): boolean {
  return account.mode === "paper" || account.exchange === SYNTHETIC;
}

/** Opens connections. Accounts on one feed share its closed minutes. */
export class Connections {
  private readonly parts: ConnectionParts;
  private readonly synthetic: SyntheticFeed;
  private readonly minuteFeeds = new WeakMap<PriceFeed, MinuteFeed>();

  constructor(parts: ConnectionParts) {
    this.parts = parts;
    this.synthetic = new SyntheticFeed(parts.clock);
  }

  /** `account.settings` is read again for each fill, so new paper costs apply at once. */
  async open(account: { id: number; settings: AccountSettings }): Promise<OpenConnection> {
    const { exchanges, paperStore, paperFills } = this.parts;
    const { exchange, mode, api_key, api_secret, api_passphrase, url_settings, paper_balance } = account.settings;
    const urls = { rest: url_settings.rest || undefined, ws: url_settings.ws || undefined };
    const settlement = account.settings.settlement_coin;
    if (mode !== "paper" && exchange !== SYNTHETIC) {
      const keys = { apiKey: api_key, apiSecret: api_secret, apiPassphrase: api_passphrase };
      const connection = await exchanges.connect({ exchange, mode, settlement, ...keys, urls });
      const { prices } = connection;
      const close = (): Promise<void> => connection.close();
      return { prices, account: connection.account, close, minuteFeed: this.minuteFeedOf(prices) };
    }

    const prices = exchange === SYNTHETIC ? this.synthetic : await exchanges.prices({ exchange, settlement, urls });
    const minuteFeed = this.minuteFeedOf(prices);
    let costs = account.settings.paper_costs;
    let rules = { ...DEFAULT_RULES, ...costs, ...paperFills };
    const paper = new PaperAccount({
      ...{ id: account.id, store: paperStore, prices, minuteFeed, startBalance: paper_balance },
      rules() {
        if (costs !== account.settings.paper_costs) {
          costs = account.settings.paper_costs;
          rules = { ...rules, ...costs, ...paperFills };
        }
        return rules;
      },
    });
    await paper.open().catch((error: unknown) => {
      paper.close();
      throw error;
    });
    return { prices, account: paper, minuteFeed, close: async () => paper.close() };
  }

  private minuteFeedOf(prices: PriceFeed): MinuteFeed {
    const minuteFeed = this.minuteFeeds.get(prices) ?? new MinuteFeed(prices, this.parts.clock);
    this.minuteFeeds.set(prices, minuteFeed);
    return minuteFeed;
  }
}
