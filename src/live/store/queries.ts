import type { CashFlow } from "../../exchanges/port.ts";
import type { Database } from "../../platform/database.ts";
import { type AccountSettings, nameKey } from "../../settings/index.ts";
import type { BotEvent, FillRecord } from "../engine/records.ts";

export interface WalletChange {
  timeMs: number;
  amount: number;
  /** A fill's realised PnL less its fee, where the others are funding and transfers. */
  isFill: boolean;
}

/** All that is recorded of one bot, oldest first. */
export interface BotRecords {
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

export interface FillQuery {
  accounts: readonly number[];
  strategy?: string | undefined;
  symbol?: string | undefined;
  sinceMs?: number | undefined;
  untilMs?: number | undefined;
  offset?: number | undefined;
  limit?: number | undefined;
}

/** Reads what the journal has recorded. */
export class Queries {
  private readonly database: Database;

  constructor(database: Database) {
    this.database = database;
  }

  /** Newest first. */
  fills(query: FillQuery): { total: number; fills: (FillRecord & { account: number })[] } {
    const {
      accounts,
      strategy,
      symbol,
      sinceMs = 0,
      untilMs = Number.MAX_SAFE_INTEGER,
      offset = 0,
      limit = -1,
    } = query;
    const matching = `FROM live_fills WHERE account IN (SELECT value FROM json_each(?1)) AND time_ms >= ?2 AND time_ms < ?3
      AND (?4 IS NULL OR strategy_key = ?4) AND (?5 IS NULL OR symbol = ?5)`;
    const values = [
      JSON.stringify(accounts),
      sinceMs,
      untilMs,
      strategy === undefined ? null : nameKey(strategy),
      symbol ?? null,
    ];
    const total = Number(this.database.prepare(`SELECT count(*) AS total ${matching}`).get(...values)?.total);
    const rows = this.database
      .prepare(`SELECT account, strategy, json ${matching} ORDER BY time_ms DESC, rowid DESC LIMIT ?6 OFFSET ?7`)
      .all(...values, limit, offset);
    return {
      total,
      fills: rows.map((row) => ({ ...JSON.parse(String(row.json)), account: row.account, strategy: row.strategy })),
    };
  }

  /** Oldest first, from the bot's first moment. */
  events(account: number, symbol: string, strategy: string): BotEvent[] {
    const rows = this.database
      .prepare(
        "SELECT json FROM live_events WHERE account = ? AND symbol = ? AND strategy_key = ? ORDER BY time_ms, rowid",
      )
      .all(account, symbol, nameKey(strategy));
    return rows.map((row) => JSON.parse(String(row.json)));
  }

  /** Oldest first. */
  walletChanges(account: number, sinceMs: number): WalletChange[] {
    const query = this.database.prepare(`
      SELECT time_ms, (json ->> 'realizedPnl') - (json ->> 'fee') AS amount, 1 AS is_fill FROM live_fills
        WHERE account = ?1 AND time_ms >= ?2
      UNION ALL SELECT time_ms, amount, 0 FROM live_cash_flows WHERE account = ?1 AND time_ms >= ?2
      ORDER BY time_ms`);
    const rows = query.all(account, sinceMs);
    return rows.map((row) => ({ timeMs: Number(row.time_ms), amount: Number(row.amount), isFill: row.is_fill === 1 }));
  }

  /** Oldest first. */
  funding(account: number, symbol: string): Pick<CashFlow, "amount" | "timeMs">[] {
    const rows = this.database
      .prepare(
        "SELECT amount, time_ms FROM live_cash_flows WHERE account = ? AND kind = 'funding' AND symbol = ? ORDER BY time_ms",
      )
      .all(account, symbol);
    return rows.map((row) => ({ amount: Number(row.amount), timeMs: Number(row.time_ms) }));
  }
}
