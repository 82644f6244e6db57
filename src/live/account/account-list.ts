import type { PaperStore } from "../../exchanges/paper/state.ts";
import { sleep } from "../../platform/clock.ts";
import { AppError } from "../../platform/errors.ts";
import {
  type AccountSettings,
  type Accounts,
  accountBlockers,
  type FileChange,
  nameKey,
} from "../../settings/index.ts";
import type { LiveParts } from "../parts.ts";
import { tradesOnPaper } from "../venues.ts";
import { Account, type AccountOwner, type AccountState } from "./account.ts";

/** Well inside the half minute or more that supervisors allow a program to stop. */
const STOP_PATIENCE_MS = 20_000;

export type AccountFiles = Pick<Accounts, "list" | "find" | "fault" | "keyFault" | "onChange">;

export interface AccountListener extends AccountOwner {
  /** Before it starts. */
  onOpened(account: Account): void;
  onChanged(account: Account): void;
  onClosed(account: Account): void;
}

/** Another exchange, mode or coin is another account, whatever its name. Older journals name no coin. */
function isSameVenue(a: AccountSettings, b: AccountSettings): boolean {
  return (
    a.exchange === b.exchange && a.mode === b.mode && (a.settlement_coin ?? "USDT") === (b.settlement_coin ?? "USDT")
  );
}

/** The open accounts, kept in step with their files. */
export class AccountList {
  private readonly byName = new Map<string, Account>();
  private readonly parts: LiveParts;
  private readonly files: AccountFiles;
  private readonly paperStore: PaperStore;
  private readonly listener: AccountListener;
  private lastId = 0;

  constructor(parts: LiveParts, files: AccountFiles, paperStore: PaperStore, listener: AccountListener) {
    this.parts = parts;
    this.files = files;
    this.paperStore = paperStore;
    this.listener = listener;
  }

  all(): Account[] {
    return [...this.byName.values()];
  }

  find(name: string): Account | undefined {
    return this.byName.get(nameKey(name));
  }

  get(name: string): Account {
    const account = this.find(name);
    if (account) return account;
    const fault = this.files.fault(name);
    throw new AppError(fault ? 409 : 404, fault ?? `Account not found: "${name}". See list_accounts`);
  }

  /** Opens every account that has a file, and any without one that still holds something. */
  load(): void {
    const stored = this.parts.journal.accounts();
    this.lastId = Math.max(0, ...stored.map(({ id }) => id));
    const files = this.files.list();
    for (const { id, state } of stored) {
      const file = files.find(({ name }) => nameKey(name) === nameKey(state.settings.name));
      const account = new Account(id, state, this.parts, this.listener);
      if ((file && isSameVenue(file, state.settings)) || account.holdsAnything) this.open(account, file);
    }
    for (const file of files) if (!this.find(file.name)) this.openAnew(file);
  }

  follow({ name, oldName, state, source }: FileChange): void {
    const account = this.find(oldName ?? name);
    const file = state === "ok" ? this.files.find(name) : undefined;
    if (!account) {
      if (file) this.openAnew(file);
      return;
    }
    const isGone = file ? !isSameVenue(file, account.settings) : state === "deleted";
    // An edit by hand never takes the management away from a position.
    if (isGone && (source === "save" || !account.holdsAnything)) {
      this.close(account, { forgets: source === "save" && (!file || tradesOnPaper(account.settings)) });
      if (file) {
        this.parts.journal.vacateAccount(account.id);
        this.openAnew(file);
      }
      return;
    }
    this.byName.delete(nameKey(account.name));
    this.takeFile(account, file);
    this.byName.set(nameKey(account.name), account);
    account.changed();
    this.listener.onChanged(account);
  }

  /** Withdraws the entries, says which it could not, and closes every account. */
  async stop(): Promise<void> {
    const accounts = this.all().filter((account) => !account.isClosed);
    const patience = new AbortController();
    const withdrawn = Promise.all(accounts.map((account) => account.withdraw(patience.signal)));
    await Promise.race([withdrawn, sleep(this.parts.clock, STOP_PATIENCE_MS, patience.signal)]);
    patience.abort();
    for (const account of accounts) {
      const left = [...account.pairs.values()].filter((pair) => pair.hasEntries).map((pair) => pair.symbol);
      if (left.length > 0)
        account.alert(`burrow stopped without withdrawing its entries on ${left.join(", ")}. Check the exchange`);
    }
    await Promise.allSettled(accounts.map((account) => account.close()));
  }

  /** An account that was there before, with its file put back, carries on from its journal. */
  private openAnew(file: AccountSettings): void {
    const { journal } = this.parts;
    journal.batch.commitNow();
    const isIt = ({ settings }: AccountState): boolean =>
      nameKey(settings.name) === nameKey(file.name) && isSameVenue(settings, file);
    const { id, state } = journal.accounts().find((row) => isIt(row.state)) ?? {
      id: ++this.lastId,
      state: { settings: file },
    };
    this.open(new Account(id, state, this.parts, this.listener), file);
  }

  private open(account: Account, file: AccountSettings | undefined): void {
    const rival = this.find(account.name);
    if (rival?.holdsAnything) return;
    if (rival) this.close(rival, { forgets: false });
    this.takeFile(account, file);
    this.byName.set(nameKey(account.name), account);
    this.listener.onOpened(account);
    account.start();
  }

  private takeFile(account: Account, file: AccountSettings | undefined): void {
    const { name, exchange, mode, settlement_coin = "USDT" } = account.settings;
    const earlier = account.fault;
    if (file && isSameVenue(file, account.settings)) {
      account.use(file);
      account.fault = accountBlockers(file)[0];
      account.keyFault = tradesOnPaper(file) ? undefined : this.files.keyFault(file.name);
    } else {
      const moved = `its file no longer says ${exchange}, ${mode} and ${settlement_coin}, where it still holds positions or orders; put those back`;
      account.fault = file ? moved : (this.files.fault(name) ?? "the account's file is missing");
      if (!account.link.venue && !tradesOnPaper(account.settings))
        account.keyFault = `Its keys are not at hand: ${account.fault}`;
    }
    if (account.fault && account.fault !== earlier) account.alert(`Its bots add no risk: ${account.fault}`);
  }

  private close(account: Account, { forgets }: { forgets: boolean }): void {
    this.byName.delete(nameKey(account.name));
    account.close().catch((error: unknown) => account.log.warn("The connection did not close cleanly", error));
    if (forgets) {
      this.parts.journal.forgetAccount(account.id);
      this.paperStore.forget(account.id);
    }
    this.listener.onClosed(account);
  }
}
