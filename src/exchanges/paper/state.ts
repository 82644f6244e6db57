import type { Instrument } from "../../core/instrument.ts";
import { MINUTE_MS } from "../../core/time.ts";
import { type Database, migrate } from "../../platform/database.ts";
import type { WriteBatch } from "../../platform/write-batch.ts";
import type { CashFlow, Fill, Order, PaperHints } from "../port.ts";

/** An order that arrives this soon after a minute opens counts as resting at its open, as a bot's does in the tester. */
const PAPER_GRACE_MS = 15_000;

/** The first minute at whose open an order sent at this time rests. */
export function effectiveMinute(timeMs: number): number {
  return Math.ceil((timeMs - PAPER_GRACE_MS) / MINUTE_MS);
}

export interface PaperOrder extends Order {
  hints?: PaperHints;
  /** The first minute in which it can fill at this price. */
  fromMinute: number;
  /** Another fill of its group has ended it. It fills no more, and waits for its bot to cancel or amend it. */
  isSpent?: boolean;
  /** Where it rested before an amend, for a minute that had opened by then. */
  earlier?: { price: number; fromMinute: number };
}

export interface PairState {
  symbol: string;
  instrument: Instrument;
  /** The first minute that has not been played. */
  nextMinute: number;
  lastPrice: number;
  /** Negative when short. */
  size: number;
  entryPrice: number;
  leverage: number;
  /** Absent is cross margin. */
  isolated?: boolean;
  orders: PaperOrder[];
}

/** `bookedMs` is later than an item's own time when its minute was replayed. */
export type Booked<Item> = Item & { bookedMs: number };

/** The latest of what has happened on a pair, for a reader that missed the events. */
export interface PairPast {
  orders: Order[];
  fills: Booked<Fill>[];
  funding: Booked<CashFlow>[];
}

export interface WalletState {
  balance: number;
  /** The last number given to an order, a fill or a payment. */
  serial: number;
}

const STEPS = [
  `CREATE TABLE paper_state (
    account INTEGER NOT NULL, kind TEXT NOT NULL, symbol TEXT NOT NULL, json TEXT NOT NULL,
    PRIMARY KEY (account, kind, symbol)
  ) WITHOUT ROWID`,
];

interface Kinds {
  wallet: WalletState;
  pair: PairState;
  past: PairPast;
}

/** Paper accounts in the database. */
export class PaperStore {
  private readonly database: Database;
  private readonly batch: WriteBatch;
  private readonly upsert: ReturnType<Database["prepare"]>;

  constructor(database: Database, batch: WriteBatch) {
    migrate(database, "paper", STEPS);
    this.database = database;
    this.batch = batch;
    this.upsert = database.prepare("INSERT OR REPLACE INTO paper_state VALUES (?, ?, ?, ?)");
  }

  /** By symbol, which is empty for the wallet. */
  load<Kind extends keyof Kinds>(account: number, kind: Kind): Map<string, Kinds[Kind]> {
    if (!this.batch.commitNow()) throw new Error(`The paper account cannot be saved: ${this.batch.failure}`);
    const query = this.database.prepare("SELECT symbol, json FROM paper_state WHERE account = ? AND kind = ?");
    return new Map(query.all(account, kind).map((row) => [String(row.symbol), JSON.parse(String(row.json))]));
  }

  save<Kind extends keyof Kinds>(account: number, kind: Kind, symbol: string, value: Kinds[Kind]): void {
    this.batch.put(value, () => this.upsert.run(account, kind, symbol, JSON.stringify(value)));
  }

  forget(account: number): void {
    this.batch.put(`paper ${account}`, () => {
      this.database.prepare("DELETE FROM paper_state WHERE account = ?").run(account);
    });
  }
}
