import { DAY_MS } from "../../../core/time.ts";
import { type Database, migrate } from "../../../platform/database.ts";
import { groupBy } from "../../../platform/lists.ts";
import type { Order } from "../../port.ts";
import type { BybitOrder } from "./rows.ts";

const MIGRATIONS = [
  `CREATE TABLE bybit_attached_stops (
    entry_id TEXT PRIMARY KEY, stop_id TEXT NOT NULL, seen_ms INTEGER NOT NULL
  ) WITHOUT ROWID`,
];
/** Counted from when the entry or its stop was last seen. It is as far back as fills are read. */
const KEEP_MS = 90 * DAY_MS;

interface Link {
  stopId: string;
  seenMs: number;
}

/**
 * Bybit gives the stop loss that it makes for an entry no client id, but names the entry on it. So burrow keeps the
 * stop's client id under the entry's.
 */
export class AttachedStops {
  private readonly database: Database;
  private readonly now: () => number;
  private readonly byEntryId = new Map<string, Link>();
  private readonly stopIds = new Set<string>();
  private prunedMs = 0;

  constructor(database: Database, now: () => number) {
    this.database = database;
    this.now = now;
    migrate(database, "bybit", MIGRATIONS);
    for (const row of database.prepare("SELECT * FROM bybit_attached_stops").all()) {
      this.index(String(row.entry_id), { stopId: String(row.stop_id), seenMs: Number(row.seen_ms) });
    }
  }

  /** Call it before the entry is sent. */
  link(entryId: string, stopId: string): void {
    const nowMs = this.now();
    if (nowMs - this.prunedMs > DAY_MS) this.prune(nowMs);
    const known = this.byEntryId.get(entryId);
    if (known?.stopId === stopId && nowMs - known.seenMs < DAY_MS) return;
    this.index(entryId, { stopId, seenMs: nowMs });
    this.write("INSERT OR REPLACE INTO bybit_attached_stops VALUES (?, ?, ?)", entryId, stopId, nowMs);
  }

  isEntry(clientId: string): boolean {
    return this.byEntryId.has(clientId);
  }

  has(stopId: string): boolean {
    return this.stopIds.has(stopId);
  }

  /** The client id that burrow knows the order by. */
  clientIdOf({ order, entryId }: BybitOrder): string {
    return order.clientId || (this.byEntryId.get(entryId)?.stopId ?? "");
  }

  /** An entry that fills in parts can get a stop for each. Those are given as one order. */
  label(rows: readonly BybitOrder[]): Order[] {
    const isAttached = (row: BybitOrder): boolean => this.has(this.clientIdOf(row));
    for (const { order, entryId } of rows) {
      const link = this.byEntryId.get(entryId || order.clientId);
      if (link) this.link(entryId || order.clientId, link.stopId);
    }
    const stops = groupBy(rows.filter(isAttached), (row) => this.clientIdOf(row));
    const joined = [...stops].flatMap(([clientId, parts]) => joinParts(clientId, parts));
    return [...rows.filter((row) => !isAttached(row)).map(({ order }) => order), ...joined];
  }

  private index(entryId: string, link: Link): void {
    this.byEntryId.set(entryId, link);
    this.stopIds.add(link.stopId);
  }

  private prune(nowMs: number): void {
    this.prunedMs = nowMs;
    for (const [entryId, { stopId, seenMs }] of this.byEntryId) {
      if (seenMs >= nowMs - KEEP_MS) continue;
      this.byEntryId.delete(entryId);
      this.stopIds.delete(stopId);
    }
    this.write("DELETE FROM bybit_attached_stops WHERE seen_ms < ?", nowMs - KEEP_MS);
  }

  private write(sql: string, ...values: (string | number)[]): void {
    try {
      this.database.prepare(sql).run(...values);
    } catch {
      // Reading orders must work on a full disk too. The name then lasts until the next restart.
    }
  }
}

/** While any part is open, the stop is its open parts. */
function joinParts(clientId: string, rows: readonly BybitOrder[]): Order[] {
  const all = [...new Map(rows.map(({ order }) => [order.id, order])).values()];
  const open = all.filter((order) => order.status === "open");
  const fired = all.filter((order) => order.filled > 0);
  const parts = [open, fired, all].find((some) => some.length > 0) ?? [];
  // Lists come newest first, and the oldest part's id lasts longest.
  const oldest = parts.at(-1);
  if (!oldest) return [];
  const sum = (key: "quantity" | "filled"): number => parts.reduce((total, part) => total + part[key], 0);
  const status = parts.find((part) => part.status !== "filled")?.status ?? "filled";
  return [{ ...oldest, clientId, type: "stop", status, quantity: sum("quantity"), filled: sum("filled") }];
}
