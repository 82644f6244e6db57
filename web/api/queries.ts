import { useEffect, useMemo, useRef } from "react";
import { Store, useStore } from "../store.ts";
import { type ApiError, asApiError, call } from "./client.ts";
import { type Freshness, freshnessOf } from "./freshness.ts";
import type { Input, Name, Output } from "./types.ts";

export interface Query<Data> {
  /** The last good reply; it stays while a later reading fails. */
  data: Data | undefined;
  error: ApiError | undefined;
  reload(): Promise<void>;
}

type Reading = Omit<Query<unknown>, "reload">;

const UNREAD: Reading = { data: undefined, error: undefined };
const idle = new Store(UNREAD);
/** So that going back to a page shows it at once. */
const MAX_KEPT = 60;

/** One operation with one input, shared by every component that shows it. */
class Source {
  readonly reading = new Store(UNREAD);
  readonly freshness: Freshness | undefined;
  users = 0;
  private readonly read: () => Promise<unknown>;
  private timer: number | undefined;
  private dueAt = Number.POSITIVE_INFINITY;
  private readAt = 0;
  private latest = 0;
  private isReading = false;
  private isOutdated = false;
  private json = "";

  constructor(name: Name, input: Input<Name>) {
    this.freshness = freshnessOf(name);
    this.read = () => call(name, input);
  }

  use(): () => void {
    if (this.users++ === 0) void this.reload();
    return () => {
      if (--this.users === 0) this.schedule(undefined);
    };
  }

  readonly reload = async (): Promise<void> => {
    const turn = ++this.latest;
    this.schedule(undefined);
    this.isReading = true;
    this.isOutdated = false;
    const next = await this.read().then(
      (data) => ({ data, error: undefined }),
      (error) => ({ data: this.reading.get().data, error: asApiError(error) }),
    );
    if (turn !== this.latest) return;
    this.isReading = false;
    this.readAt = performance.now();
    this.show(next);
    this.schedule(this.isOutdated ? this.freshness?.gapMs : this.freshness?.everyMs);
  };

  outdate(): void {
    this.isOutdated = true;
    const waitMs = Math.max(0, this.readAt + (this.freshness?.gapMs ?? 0) - performance.now());
    if (!this.isReading && performance.now() + waitMs < this.dueAt) this.schedule(waitMs);
  }

  /** An unchanged reply keeps its identity, so nothing is drawn again. */
  private show(next: Reading): void {
    const json = JSON.stringify(next.data) ?? "";
    const now = this.reading.get();
    if (json === this.json && next.error?.message === now.error?.message) return;
    this.reading.set({ data: json === this.json ? now.data : next.data, error: next.error });
    this.json = json;
  }

  private schedule(waitMs: number | undefined): void {
    clearTimeout(this.timer);
    this.dueAt = Number.POSITIVE_INFINITY;
    if (waitMs === undefined || this.users === 0 || document.hidden) return;
    this.dueAt = performance.now() + waitMs;
    this.timer = window.setTimeout(this.reload, waitMs);
  }
}

const sources = new Map<string, Source>();
const inUse = (): Source[] => [...sources.values()].filter((source) => source.users > 0);

function sourceOf(name: Name, json: string): Source {
  const key = `${name} ${json}`;
  const source = sources.get(key) ?? new Source(name, JSON.parse(json));
  sources.delete(key);
  for (const [oldKey, old] of sources) if (sources.size >= MAX_KEPT && old.users === 0) sources.delete(oldKey);
  sources.set(key, source);
  return source;
}

export function hearTopics(topics: string[]): void {
  for (const source of inUse()) if (source.freshness?.topics.some((one) => topics.includes(one))) source.outdate();
}

/** After an action or a lost connection, when anything may have changed. */
export function reloadQueries(): void {
  for (const source of inUse()) if (source.freshness || source.reading.get().error) void source.reload();
}

/** What one credential has read is not shown to the next. */
export function forgetQueries(): void {
  sources.clear();
}

/**
 * An operation's reply, kept fresh while it is shown. Without an input nothing is asked. With `keep`, the last reply
 * stays while that of a new input is on its way, as when paging.
 */
export function useQuery<N extends Name>(
  name: N,
  input: Input<N> | undefined,
  { keep = false } = {},
): Query<Output<N>> {
  const json = input && JSON.stringify(input);
  const source = useMemo(() => (json === undefined ? undefined : sourceOf(name, json)), [name, json]);
  useEffect(() => source?.use(), [source]);
  const { data, error } = useStore(source?.reading ?? idle);
  const last = useRef(data);
  if (data !== undefined || error || !keep) last.current = data;
  return { data: last.current as Output<N> | undefined, error, reload: source?.reload ?? (async () => {}) };
}
