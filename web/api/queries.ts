import { keepPreviousData, QueryClient, type QueryFilters, useQuery as useCached } from "@tanstack/react-query";
import { type ApiError, asApiError, call } from "./client.ts";
import { type Freshness, freshnessOf, RULES } from "./freshness.ts";
import type { Input, Name, Output } from "./types.ts";

export interface Query<Data> {
  /** The last good reply; it stays while a later reading fails. */
  data: Data | undefined;
  error: ApiError | undefined;
  reload(): Promise<void>;
}

// The event stream tells when to read again, and burrow may be on this machine while the network is down.
export const queryClient = new QueryClient({
  defaultOptions: { queries: { retry: false, networkMode: "always", refetchOnWindowFocus: false } },
});

const outdated = new Set<Freshness>();
const refreshing = new Set<Freshness>();

async function refresh(rule: Freshness): Promise<void> {
  const filter: QueryFilters = { type: "active", predicate: ({ meta }) => meta?.freshness === rule };
  refreshing.add(rule);
  while (outdated.delete(rule)) {
    // A reading that is under way may be older than the change, so it is waited for and then made again.
    if (queryClient.isFetching(filter) > 0) await queryClient.refetchQueries(filter, { cancelRefetch: false });
    await queryClient.refetchQueries(filter);
    await new Promise((done) => setTimeout(done, rule.gapMs));
  }
  refreshing.delete(rule);
}

export function hearTopics(topics: string[]): void {
  for (const [rule] of RULES) {
    if (!rule.topics.some((topic) => topics.includes(topic))) continue;
    outdated.add(rule);
    if (!refreshing.has(rule)) void refresh(rule);
  }
}

/** After an action or a lost connection, when anything may have changed. */
export function reloadQueries(): void {
  void queryClient.invalidateQueries({ predicate: ({ meta, state }) => Boolean(meta?.freshness ?? state.error) });
}

/** What one credential has read is not shown to the next. */
export function forgetQueries(): void {
  queryClient.clear();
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
  const freshness = freshnessOf(name);
  const { data, error, refetch } = useCached<unknown>(
    {
      queryKey: [name, input],
      queryFn: () => input && call(name, input),
      enabled: input !== undefined,
      refetchInterval: freshness?.everyMs,
      placeholderData: keep ? keepPreviousData : undefined,
      meta: { freshness },
    },
    queryClient,
  );
  return {
    data: data as Output<N> | undefined,
    error: error ? asApiError(error) : undefined,
    reload: async () => void (input && (await refetch())),
  };
}
