import type { Bars } from "../../core/bars.ts";
import type { Decision, Situation, WantedOrder } from "../../core/decision.ts";
import type { Instrument } from "../../core/instrument.ts";
import type { Answer } from "../../core/relay.ts";
import type { TimeFrame } from "../../core/time.ts";
import type { Ranked } from "../../core/universe.ts";
import type { BarSpan } from "../../exchanges/bar-window.ts";
import type {
  Balance,
  Capabilities,
  FeeRates,
  Margining,
  Order,
  OrderType,
  Position,
  Quote,
  Side,
} from "../../exchanges/port.ts";
import type { ErrorStatus } from "../../platform/errors.ts";
import type { Text } from "../../platform/messages.ts";
import type { AccountSettings, StrategySettings } from "../../settings/index.ts";
import type { Booking, Day, MarginAt } from "./daily-loss.ts";
import { logOf, type PairLog } from "./log.ts";
import type { OwnOrder } from "./order.ts";
import type { Refusals } from "./refusals.ts";

// All that the engine knows of one account. A time named `...At` is burrow's own, and one named `...Ms` the
// exchange's. A step is known by its number, which orders what happened within one millisecond.

/**
 * How far something read from the exchange is believed. It is `suspect` while fills and transfers do not explain it,
 * and `diverged` once that has lasted.
 */
export type ReadingStatus = "unread" | "synced" | "suspect" | "diverged";

/** A figure that nothing explains, and since when the exchange has shown it. */
export type Lasting = { amount: number; at: number; atMs: number; seenAt: number; isNew: boolean };

export interface PositionReading {
  status: ReadingStatus;
  shown: Position | undefined;
  readAt: number | undefined;
  /** Its size, while the fills do not give that. */
  differs: Lasting | undefined;
  priceThen?: number | undefined;
  /** The exchange has found nothing for an exit to reduce, since the position was last in sync. */
  hasDroppedExit: boolean;
  /** The unrealised PnL in the balance fits this size, and not the one that the fills give. */
  sizeByBalance: number | undefined;
  /** A size that the exchange showed while its fills could be read and did not give it. */
  sizeAgainstFills: number | undefined;
  /** While it differs: the last reading of the wallet from before that. */
  walletBefore: WalletMark | undefined;
}

/** `Funds.unexplained` at a reading, less whatever from before that reading has been counted since. */
export interface WalletMark {
  askedMs: number;
  answeredMs: number;
  /** NaN once something has been counted that the reading may or may not have held. */
  unexplained: number;
}

export interface Rules {
  /** Undefined until they have been read once. */
  instrument: Instrument | undefined;
  marketMaximum?: number | undefined;
  limitMaximum?: number | undefined;
  fees?: FeeRates | undefined;
  /** The exchange does not list the pair, or gives it no price. */
  isDelisted: boolean;
  wasQuoted?: boolean;
  failure?: string | undefined;
  readAt: number | undefined;
  /** A refusal has put them in doubt. */
  isOutdated: boolean;
  isReading: boolean;
}

/** The leverage and the margin mode, as last set on the exchange. */
export interface PairMargining extends Margining {
  isSetting: boolean;
  /** When they are next looked at, if they are the strategy's and if they are not. */
  checkAt: number;
  retryAt: number;
  /** Why the strategy's margin mode could not be set. */
  failure?: string | undefined;
  leverageFailure?: string | undefined;
}

export interface Candles {
  span: BarSpan;
  bars: Bars;
  /** The first minute that has not come. */
  nextMinute: number;
  lastClose: number | undefined;
}

/** What the strategy files say of a bot. */
export interface BotSetup {
  /** The last settings that it could trade by or, when there have been none, the file's. */
  settings: StrategySettings;
  isUsable: boolean;
  /** Why its file cannot be traded by. It then keeps its exits by its last good settings. */
  fault?: Text | undefined;
  /** Its file no longer names this pair, so it ends once it holds nothing. */
  isRetiring?: boolean;
}

/** A pair's place in its universe's ranking, from a boundary until the next. */
export type Selection = Ranked & { boundary: number };

/** The part of a bot that the journal keeps. */
export interface BotRecord extends Pick<BotSetup, "settings" | "isUsable"> {
  /** Why it is paused although its file says that it runs. */
  hold?: Text | undefined;
  /** While paused, whatever could add risk is kept off the exchange. */
  withdraws: boolean;
  /** The minute at which its bars start, from its first play. */
  historyStart?: number | undefined;
  /** What was lost with the journal. It takes up its orders, and adds no risk until it is played. */
  journalLoss?: string | undefined;
  /** The latest. It is kept since a ranking cannot be made again once the exchange has forgotten a delisted pair. */
  selection?: Selection | undefined;
}

export interface Bot extends BotSetup, BotRecord {
  frame: TimeFrame;
  barsNeeded: number;
  candles: Candles | undefined;
  /** Closed minutes that a trailing stop has yet to be judged by. */
  minutes: Situation["minutes"];
  loadingAt: number | undefined;
  loadFailure: { why: string; retryAt: number } | undefined;
  /** The account has connected anew since its candles were loaded. */
  hasOldFeed?: boolean;
  due: "decision" | "held-orders" | undefined;
  /** The latest decision, and what it was taken on. */
  decided: { decision: Decision; at: number; mayAdd: boolean } | undefined;
  /** By key, the account's limit that keeps an entry off the exchange. */
  overLimit: Readonly<Record<string, Text>>;
  /** The side of an order that the exchange found to cross. */
  crossedSide: Side | undefined;
  quote: Quote | "asked" | "failed" | undefined;
  /** Since when its decision has waited for the balance. */
  balanceAskedAt: number | undefined;
  /** Since when a decision has lacked its script's answer, and why the script could not be run. */
  script: { answer?: Answer; isAsked?: boolean; waitsSinceAt?: number | undefined; failure?: string; failures: number };
  /** While it waits for a selection. There is no `retryAt` while one has been asked for. */
  selecting?:
    | { sinceAt: number; failure?: string | undefined; failures: number; retryAt: number | undefined }
    | undefined;
  /** The file's settings, while they or their script wait for the bot to be flat. */
  waitingSettings: StrategySettings | undefined;
}

/** The orders that should rest, while they are being sent. */
export interface Goal {
  orders: readonly WantedOrder[];
  chosenIn: number;
  revision: number;
  trade: number;
  status: "sending" | "met" | "unmet";
  /** The most that the pair can hold while they are sent, in coins. */
  exposure: number;
}

export interface MarketOrderRequest {
  side: Side;
  /** In coins, or as a share of the position that is open when its turn comes. */
  size: number | { percent: number };
  reduceOnly: boolean;
}

export type ActionRequest = { by: string } & (
  | { kind: "close" }
  /** `price` is a fresh quote, or why no order may add risk now. */
  | { kind: "market-order"; request: MarketOrderRequest; price: number | { status: ErrorStatus; message: Text } }
  | { kind: "cancel-all" }
  /** `name` is either of the order's ids. */
  | { kind: "cancel-one"; name: string }
  | { kind: "withdraw-entries" }
);

/** A caller's request, and how far it has come. */
export type Action = ActionRequest & {
  /** Its reply carries this. `close_by_margin` needs none. */
  caller: number | undefined;
  askedIn: number;
  /** When it gives up, counted from its first round. */
  endsAt: number | undefined;
  rounds: number;
  /** The position that it found at its first round. */
  found?: { trade: number; sign: number };
  /** The client ids of the orders that it has placed or is cancelling. */
  clientIds: readonly string[];
  /** The exchange's id for the order that it has placed. */
  orderId?: string;
  /** Those of its orders that have ended. */
  ended: readonly OwnOrder[];
  refusal?: { reason: string; message: string } | undefined;
  refusals: number;
};

/** What the owner has been told of a pair, so that each thing is told once. */
export interface Told {
  status?: string;
  decision?: string;
  levels?: string;
  doubtAt?: number | undefined;
  uncoveredAt?: number | undefined;
  unmanagedAt?: number | undefined;
  isUnmanaged?: boolean;
  isOutOfSync?: boolean;
  foreignTrade?: number;
}

export interface Pair {
  symbol: string;
  log: PairLog;
  orders: OwnOrder[];
  /** The latest orders to have ended, since lists and streams can still bring them. */
  ended: readonly { clientId: string; key: string }[];
  /** Open orders that are not in `orders`: other people's, and any of burrow's that the journal lacks. */
  otherOrders: readonly Order[];
  position: PositionReading;
  rules: Rules;
  margining: PairMargining;
  bot: Bot | undefined;
  goal: Goal | undefined;
  actions: Action[];
  refusals: Refusals;
  /** The last price, as of the latest step that needed it. */
  price: number | undefined;
  /** Grows with every change that burrow did not ask for. A decision holds for one revision only. */
  revision: number;
  /** Every fill before this has been counted. */
  fillsReadMs: number;
  fillsSavedMs: number;
  /** Fills from before burrow first saw the pair are not its concern. 0 until it has. */
  firstSeenMs: number;
  /** Something may have been missed, so the pair is to be read. */
  isOutdated: boolean;
  readDueAt: number | undefined;
  /** The read that is under way. Nothing is sent meanwhile. */
  read:
    | {
        startedIn: number;
        at: number;
        atMs: number;
        overdue: readonly string[];
        /** What each order was known to have filled at its start. */
        reported: ReadonlyMap<string, number>;
        awaitsUnjournalled: boolean;
      }
    | undefined;
  /** The read that has ended since the pair last acted. */
  freshRead: { startedIn: number; failure: string | undefined } | undefined;
  /** By endpoint, since when it has been failing. */
  failingAt: Readonly<Record<string, number>>;
  /** At its latest reading, an order that the last run could not journal may still have been on its way. */
  awaitsUnjournalled: boolean;
  /** Commits and order requests that are under way. No read starts meanwhile. */
  requests: number;
  /** The latest step in which an order, a fill or a read changed it. */
  activeIn: number;
  retries: number;
  retryAt: number | undefined;
  wakeAt: number | undefined;
  /** An invariant that it has broken. It stays on exits only until it is played. */
  brokenInvariant: string | undefined;
  /** How many switch-offs are under way. They pause the bot first, and may take a while to close. */
  switchOffs: number;
  told: Told;
}

/** The part of `Funds` that the journal keeps. */
export interface FundsRecord {
  /** What the wallet should be by the fills and cash flows since a reading was last accepted, at `acceptedMs`. */
  expected?: { wallet: number; acceptedMs: number; marginOffset: number } | undefined;
  day?: Day | undefined;
  /** The latest margin balance that was believed, and the changes of the wallet that have been counted since. */
  lastReading?: MarginAt | undefined;
  changes?: readonly Booking[] | undefined;
  /** Funding and transfers have been read up to here. */
  flowsReadMs?: number | undefined;
  /** The times of the cash flows that a read can still bring again, by kind and id. */
  seenFlows?: Readonly<Record<string, number>> | undefined;
}

export interface Funds extends FundsRecord {
  status: ReadingStatus;
  /** The latest reading that was believed. */
  balance: Balance | undefined;
  /** The latest reading, with when it was asked for and `booked` then. */
  shown: { balance: Balance; askedIn: number; askedMs: number; booked: number } | undefined;
  /** The margin balance by that reading, leaving out what nothing explains. Undefined while no limit may be judged. */
  explainedMargin: number | undefined;
  suspectAt: number | undefined;
  /** The sum of all fills and cash flows that this run has counted. */
  booked: number;
  /** The sum of the wallet's changes that none of them explains, and when the latest was read. */
  unexplained: number;
  movedMs: number;
  /** At the latest reading of the whole account. */
  mark: WalletMark;
  /** The part of that which is too large to accept at once. */
  differs: Lasting | undefined;
  /** The read that decisions share. A fill outdates it. */
  shared: { askedIn: number; at: number; isAnswered: boolean } | undefined;
  isReadingFlows: boolean;
  flowsFailure: string | undefined;
}

export interface Connection {
  capabilities: Capabilities;
  amends: readonly OrderType[];
}

export interface Account {
  settings: AccountSettings;
  /** Why its file cannot be traded by. Bots keep their exits. */
  fault: Text | undefined;
  /** The minute at which a new bot's bars start, in place of 30 days before its first play. */
  barsStart?: number | undefined;
  step: number;
  pairs: ReadonlyMap<string, Pair>;
  funds: Funds;
  connection: Connection | undefined;
  isStreaming: boolean;
  /** Pairs may act: the account has been read, or as much of it as answers. */
  isReady: boolean;
  syncedAt: number | undefined;
  missedReads: number;
  /** Why the latest read failed. */
  problem: string | undefined;
  /** The read that is under way, and the callers who wait for it or for the next. */
  read: { callers: readonly number[] } | undefined;
  nextRead: { callers: readonly number[] } | undefined;
  /** Where the search for fills goes on, while positions cannot be read. */
  searchedPairs: number;
  openPositions: number;
  /** `close_by_margin` has fired, and not everything is closed yet. */
  isClosingAll: boolean;
  isStopping: boolean;
  journalFailure: string | undefined;
  /** The last run sent orders that the journal lacks, and they can still reach the exchange. */
  awaitsUnjournalled: boolean;
  savedAt: number;
  /** When each kind of trouble was last told. */
  toldAt: Readonly<Record<string, number>>;
}

export function newPair(symbol: string): Pair {
  return {
    ...{ symbol, log: logOf(), orders: [], ended: [], otherOrders: [], bot: undefined, goal: undefined, actions: [] },
    position: {
      ...{ status: "unread", shown: undefined, readAt: undefined, differs: undefined },
      ...{ hasDroppedExit: false, sizeByBalance: undefined, sizeAgainstFills: undefined, walletBefore: undefined },
    },
    rules: { instrument: undefined, isDelisted: false, readAt: undefined, isOutdated: false, isReading: false },
    margining: { checkAt: 0, retryAt: 0, isSetting: false },
    ...{ refusals: {}, price: undefined, revision: 0, fillsReadMs: 0, fillsSavedMs: 0, firstSeenMs: 0 },
    ...{ isOutdated: true, readDueAt: 0, read: undefined, freshRead: undefined, failingAt: {} },
    ...{ awaitsUnjournalled: false, requests: 0, activeIn: 0, retries: 0, retryAt: undefined, wakeAt: undefined },
    ...{ brokenInvariant: undefined, switchOffs: 0, told: {} },
  };
}

export function newAccount(settings: AccountSettings, funds: FundsRecord = {}, pairs: readonly Pair[] = []): Account {
  const readMs = funds.lastReading?.timeMs ?? 0;
  return {
    ...{ settings, fault: undefined, step: 0, pairs: new Map(pairs.map((pair) => [pair.symbol, pair])) },
    funds: {
      ...funds,
      ...{ status: "unread", balance: undefined, shown: undefined, explainedMargin: undefined, suspectAt: undefined },
      ...{ booked: 0, unexplained: 0, movedMs: 0, mark: { askedMs: readMs, answeredMs: readMs, unexplained: 0 } },
      ...{ differs: undefined, shared: undefined, isReadingFlows: false, flowsFailure: undefined },
    },
    ...{ connection: undefined, isStreaming: false, isReady: false, syncedAt: undefined, missedReads: 0 },
    ...{ problem: undefined, read: undefined, nextRead: undefined, searchedPairs: 0, openPositions: 0 },
    ...{ isClosingAll: false, isStopping: false, journalFailure: undefined, awaitsUnjournalled: false },
    ...{ savedAt: 0, toldAt: {} },
  };
}
