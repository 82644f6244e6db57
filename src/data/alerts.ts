import { alertAt, webhookSection } from "../core/strategies/webhook.ts";
import type { Alert } from "../core/strategy.ts";
import { MINUTE_MS } from "../core/time.ts";
import { type Database, migrate, transaction } from "../platform/database.ts";
import { AppError } from "../platform/errors.ts";
import { nameKey, type StrategySettings } from "../settings/index.ts";

const STEPS = [
  `CREATE TABLE alerts (
    strategy_key TEXT NOT NULL, time_ms INTEGER NOT NULL, symbol TEXT NOT NULL, action TEXT NOT NULL, sender_id TEXT,
    PRIMARY KEY (strategy_key, time_ms)
  ) WITHOUT ROWID;
  CREATE INDEX alerts_by_sender_id ON alerts (strategy_key, sender_id) WHERE sender_id IS NOT NULL`,
  "ALTER TABLE alerts ADD COLUMN account_key TEXT",
];
const MAX_PER_MINUTE = 60;
const MAX_KEPT = 100_000;
const VISIBLE = "(?2 IS NULL OR account_key IN (SELECT value FROM json_each(?2)))";
const COLUMNS = "time_ms AS timeMs, symbol, action, sender_id AS senderId";

export interface RecordedAlert {
  timeMs: number;
  symbol: string;
  action: Alert["action"];
  /** The sender's own name for it. */
  senderId: string | null;
}

/** The accounts whose alerts a caller may see; null is all of them. */
type Visible = readonly string[] | null;

const keysOf = (accounts: Visible): string | null => accounts && JSON.stringify(accounts.map(nameKey));

/** The alerts that webhook strategies have received. They outlive a strategy, so that the tester can replay them. */
export class AlertLog {
  private readonly database: Database;

  constructor(database: Database) {
    migrate(database, "alerts", STEPS);
    this.database = database;
  }

  /** False, with nothing stored, for a repeat. */
  add(strategy: string, account: string, alert: RecordedAlert): boolean {
    const key = nameKey(strategy);
    return transaction(this.database, () => {
      if (this.isRepeat(strategy, alert)) return false;
      const recent = this.select(
        "strategy_key = ? AND time_ms > ? ORDER BY time_ms DESC",
        key,
        alert.timeMs - MINUTE_MS,
      );
      if (recent.length >= MAX_PER_MINUTE) {
        throw new AppError(429, `A strategy takes ${MAX_PER_MINUTE} alerts a minute. Send fewer`);
      }
      // Times must grow even when the clock does not, since the latest alert wins.
      const timeMs = Math.max(alert.timeMs, (recent[0]?.timeMs ?? 0) + 1);
      this.database
        .prepare("INSERT INTO alerts VALUES (?, ?, ?, ?, ?, ?)")
        .run(key, timeMs, alert.symbol, alert.action, alert.senderId, nameKey(account));
      const [cut] = this.page(strategy, MAX_KEPT, 1);
      if (cut) this.database.prepare("DELETE FROM alerts WHERE strategy_key = ? AND time_ms <= ?").run(key, cut.timeMs);
      return true;
    });
  }

  /** The alert that says where a live bot should be. */
  current(strategy: string, symbol: string): Alert | undefined {
    const latest = this.latest(strategy, symbol);
    return latest && alertAt(latest.timeMs, latest.action);
  }

  /** Newest first. */
  page(strategy: string, offset: number, limit: number, accounts: Visible = null): RecordedAlert[] {
    const where = `strategy_key = ?1 AND ${VISIBLE} ORDER BY time_ms DESC LIMIT ?3 OFFSET ?4`;
    return this.select(where, nameKey(strategy), keysOf(accounts), limit, offset);
  }

  /** Oldest first. */
  all(strategy: string, accounts: Visible = null): RecordedAlert[] {
    return this.select(`strategy_key = ?1 AND ${VISIBLE} ORDER BY time_ms`, nameKey(strategy), keysOf(accounts));
  }

  count(strategy: string, accounts: Visible = null): number {
    const query = this.database.prepare(`SELECT count(*) AS n FROM alerts WHERE strategy_key = ?1 AND ${VISIBLE}`);
    return Number(query.get(nameKey(strategy), keysOf(accounts))?.n);
  }

  rename(oldName: string, name: string): void {
    this.database
      .prepare("UPDATE OR REPLACE alerts SET strategy_key = ? WHERE strategy_key = ?")
      .run(nameKey(name), nameKey(oldName));
  }

  renameAccount(oldName: string, name: string): void {
    this.database
      .prepare("UPDATE alerts SET account_key = ? WHERE account_key = ?")
      .run(nameKey(name), nameKey(oldName));
  }

  /** Lists the recorded alerts in each webhook setting that lists none, so that its run and its snapshot stand alone. */
  fillIn(
    settings: readonly StrategySettings[],
    accounts: Visible = null,
  ): { settings: StrategySettings[]; warnings: string[] } {
    const warnings: string[] = [];
    const filled = settings.map((one) => {
      const section = webhookSection(one);
      if (!section || section.alerts.length > 0) return one;
      const source = section.replay_from || one.name;
      const alerts = this.all(source, accounts).map(({ timeMs, action, symbol }) => ({
        time_utc: new Date(timeMs).toISOString(),
        action,
        symbol,
      }));
      if (alerts.length === 0) {
        warnings.push(
          `${one.name}: no alerts are recorded for "${source}". Set webhook.replay_from, or list them in webhook.alerts`,
        );
      }
      return { ...one, webhook: { ...section, alerts } };
    });
    return { settings: filled, warnings };
  }

  private latest(strategy: string, symbol: string): RecordedAlert | undefined {
    return this.select("strategy_key = ? AND symbol = ? ORDER BY time_ms DESC LIMIT 1", nameKey(strategy), symbol)[0];
  }

  private isRepeat(strategy: string, { timeMs, symbol, action, senderId }: RecordedAlert): boolean {
    if (senderId !== null) {
      const where = "strategy_key = ? AND sender_id = ? AND symbol = ? AND action = ?";
      return this.select(where, nameKey(strategy), senderId, symbol, action).length > 0;
    }
    const latest = this.latest(strategy, symbol);
    return latest?.action === action && timeMs - latest.timeMs < MINUTE_MS;
  }

  private select(where: string, ...values: (string | number | null)[]): RecordedAlert[] {
    return this.database.prepare(`SELECT ${COLUMNS} FROM alerts WHERE ${where}`).all(...values) as RecordedAlert[];
  }
}
