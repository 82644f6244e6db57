import type { OpenConnection } from "./connections.ts";
import type { Runner } from "./runner.ts";

// How a caller waits for a running account.

/** Resolves once nothing is under way for the account itself and for these pairs, or for all of them. */
export async function settled(
  account: Runner,
  symbols?: readonly string[],
  options?: { downloads: boolean },
): Promise<void> {
  const work = (): Promise<unknown>[] => (account.isClosed ? [] : account.busyWith(symbols, options));
  for (let tasks = work(); tasks.length > 0; tasks = work()) await Promise.all(tasks);
}

/** Reads the account from its exchange, and lets the pairs follow. Throws when it cannot. */
export async function readAccount(account: Runner, { withCashFlows = false } = {}): Promise<void> {
  await settled(account, undefined, { downloads: false });
  await account.ask((caller) => ({ type: "read-account", caller, withCashFlows }));
  await settled(account, undefined, { downloads: false });
}

/** The connection, once the account has been read. */
export async function ready(account: Runner): Promise<OpenConnection> {
  if (!account.state.isReady || !account.connection.current)
    await account.ask((caller) => ({ type: "read-account", caller }));
  return account.connection.connect();
}
