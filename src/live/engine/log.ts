import {
  afterAdoption,
  afterEntryDone,
  afterFill,
  type Facts,
  type KeyedFill,
  type Memory,
  NO_FACTS,
  type PauseRules,
} from "../../core/facts.ts";
import { minus } from "../../core/quantities.ts";

/** The id of a fill that is known only from its order's report. */
export const INFERRED = "";

/** Something that changes a pair's facts, at the exchange's time. */
export type LogEntry = { timeMs: number } & (
  | ({ kind: "fill"; id: string } & KeyedFill)
  /** A settings version, as far as the facts depend on it. No bot has the pair when there are no rules. */
  | { kind: "settings"; rules: PauseRules | undefined }
  | { kind: "play" }
  | { kind: "decision"; memory: Memory }
  /** Nobody knows any longer which entries made the position. */
  | { kind: "entries-unknown" }
  /** The position was taken from the exchange. */
  | { kind: "adoption"; size: number; entryPrice: number }
  /** Exchanges round the average entry price, and their stops and PnL go by theirs. */
  | { kind: "entry-price"; entryPrice: number }
  /** An entry's order has ended as filled, though its fills may add up to less. */
  | { kind: "entry-done"; key: string }
  /** A signal's order may have filled unseen. */
  | { kind: "signal-used"; signal: number }
);

export interface Folded {
  facts: Facts;
  rules: PauseRules | undefined;
  lastFillMs: number;
  /** Fills from before this are already part of the position. */
  adoptedMs: number;
}

/** A pair's recent entries, on top of the fold of all older ones. Nothing else changes its facts. */
export interface PairLog {
  start: Folded;
  entries: readonly LogEntry[];
  /** `fold(start, entries)`. */
  end: Folded;
}

const NOTHING: Folded = { facts: NO_FACTS, rules: undefined, lastFillMs: 0, adoptedMs: 0 };

function after(folded: Folded, entry: LogEntry): Folded {
  const { facts } = folded;
  switch (entry.kind) {
    case "fill":
      return {
        ...folded,
        facts: afterFill(facts, entry, folded.rules),
        lastFillMs: Math.max(folded.lastFillMs, entry.timeMs),
      };
    case "settings":
      return { ...folded, rules: entry.rules };
    case "play":
      return { ...folded, facts: { ...facts, isHalted: false } };
    case "decision":
      return { ...folded, facts: { ...facts, memory: entry.memory } };
    case "adoption":
      return {
        ...folded,
        facts: afterAdoption(facts, entry.size, entry.entryPrice, entry.timeMs),
        adoptedMs: entry.timeMs,
      };
    case "entries-unknown":
      return { ...folded, facts: { ...facts, isInherited: facts.size !== 0 } };
    case "entry-price":
      return facts.size === 0 ? folded : { ...folded, facts: { ...facts, entryPrice: entry.entryPrice } };
    case "entry-done":
      return { ...folded, facts: afterEntryDone(facts, entry.key, entry.timeMs) };
    case "signal-used":
      return { ...folded, facts: { ...facts, lastSignal: Math.max(facts.lastSignal, entry.signal) } };
  }
}

export function logOf(start: Folded = NOTHING, entries: readonly LogEntry[] = []): PairLog {
  return { start, entries, end: entries.reduce(after, start) };
}

export function appended(log: PairLog, entry: LogEntry): PairLog {
  // A decision's memory replaces the last one's whole.
  const isRepeat = entry.kind === "decision" && log.entries.at(-1)?.kind === "decision";
  const earlier = isRepeat ? log.entries.slice(0, -1) : log.entries;
  return { start: log.start, entries: [...earlier, entry], end: after(log.end, entry) };
}

export function hasFill(log: PairLog, id: string): boolean {
  return log.entries.some((entry) => entry.kind === "fill" && entry.id === id);
}

/**
 * The entries that follow a late fill. It takes the place of as much as was inferred for its key, and leaves its order
 * less to fill than they knew.
 */
function following(entries: readonly LogEntry[], { key, side, quantity, left }: KeyedFill): LogEntry[] {
  let unmatched = quantity;
  return entries.map((entry) => {
    if (entry.kind !== "fill" || entry.key !== key || entry.side !== side) return entry;
    const taken = entry.id === INFERRED ? Math.min(unmatched, entry.quantity) : 0;
    unmatched = minus(unmatched, taken);
    return { ...entry, quantity: minus(entry.quantity, taken), left: Math.min(entry.left, left) };
  });
}

/**
 * Puts a fill in its place by time, and gives the facts that it met there. It never goes before a decision, whose
 * memory would then undo it.
 */
export function withFill(
  log: PairLog,
  fill: LogEntry & { kind: "fill" },
  precedes?: string,
): { log: PairLog; met: Facts; left: Facts } {
  const tied = log.entries.findIndex(
    (entry) => entry.kind === "fill" && entry.id === precedes && entry.timeMs === fill.timeMs,
  );
  const isEarlier = (entry: LogEntry, index: number): boolean =>
    entry.kind === "decision" || (entry.timeMs <= fill.timeMs && (tied < 0 || index < tied));
  const at = log.entries.findLastIndex(isEarlier) + 1;
  const earlier = log.entries.slice(0, at);
  const before = at === log.entries.length ? log.end : earlier.reduce(after, log.start);
  // One that an adopted position already holds moves nothing, and is only kept so that it is known again.
  const entry = fill.timeMs <= before.adoptedMs ? { ...fill, quantity: 0 } : fill;
  const next = after(before, entry);
  const later = following(log.entries.slice(at), entry);
  const placed = { start: log.start, entries: [...earlier, entry, ...later], end: later.reduce(after, next) };
  // A late fill that moves the end of a trade shows that burrow has acted on a wrong idea of which entries had filled.
  const isLate = tied >= 0 || fill.timeMs < log.end.lastFillMs;
  const isDoubtful = isLate && placed.end.facts.trade !== log.end.facts.trade;
  const doubt = { kind: "entries-unknown", timeMs: log.end.lastFillMs } as const;
  return { log: isDoubtful ? appended(placed, doubt) : placed, met: before.facts, left: next.facts };
}

/** Folds away the entries from before a time. */
export function shortened(log: PairLog, beforeMs: number): PairLog {
  const kept = log.entries.findIndex((entry) => entry.timeMs >= beforeMs);
  if (kept === 0 || log.entries.length === 0) return log;
  if (kept < 0) return { start: log.end, entries: [], end: log.end };
  return { start: log.entries.slice(0, kept).reduce(after, log.start), entries: log.entries.slice(kept), end: log.end };
}
