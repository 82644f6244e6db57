import { MINUTE_MS } from "../core/time.ts";
import { SYNTHETIC } from "../data/synthetic.ts";
import type { Candle, Order, OrderType, Side } from "../exchanges/port.ts";
import { exchangeOf } from "../settings/index.ts";
import type { Account } from "./account/account.ts";
import type { Bot } from "./bot/bot.ts";
import { type Status, statusOf } from "./bot/status.ts";
import { minus, type OwnOrder, type Target } from "./pair/own-order.ts";
import type { Pair } from "./pair/pair.ts";
import type { Vacancy } from "./roster.ts";
import type { FillRecord } from "./store/records.ts";
import { tradesOnPaper } from "./venues.ts";
import type * as View from "./views.ts";
import { utcText } from "./wording.ts";

const SIDES: Record<Side, View.OrderView["Side"]> = { buy: "Buy", sell: "Sell" };
const TYPES: Record<OrderType, View.OrderView["Type"]> = { limit: "Limit", stop: "Stop", market: "Market" };
const STATE_WORDS: Record<Status["state"], string> = {
  starting: "Starting",
  running: "Running",
  exits_only: "Exits only",
  paused: "Paused",
  stopped: "Stopped",
};

const timeOrNull = (timeMs: number | undefined): string | null => (timeMs === undefined ? null : utcText(timeMs));
const statusText = ({ state, why }: Status): string => `${STATE_WORDS[state]}${why && `: ${why}`}`;

function accountFacts({ settings }: Account): Pick<View.BotView, "account" | "exchange" | "mode" | "generated_prices"> {
  const mode = tradesOnPaper(settings) ? "paper" : settings.mode;
  return {
    account: settings.name,
    exchange: settings.exchange,
    mode,
    generated_prices: settings.exchange === SYNTHETIC,
  };
}

function positionView(pair: Pair): View.PositionView | null {
  const { size, entryPrice } = pair.position;
  if (size === 0) return null;
  const seen = pair.seen.position;
  return {
    Symbol: pair.symbol,
    Side: size > 0 ? "Buy" : "Sell",
    Size: Math.abs(size),
    EntryPrice: entryPrice,
    Cost: Math.abs(size) * entryPrice,
    UnrealizedPnl: size * ((pair.price() ?? entryPrice) - entryPrice) + 0,
    Leverage: seen?.leverage ?? (pair.ledger.leverage || null),
    Cross: seen?.cross ?? true,
  };
}

function orderView(symbol: string, order: OwnOrder | Order): View.OrderView {
  const isOwn = "slot" in order;
  const filled = isOwn ? order.counted : order.filled;
  const resting = order.type === "stop" ? "Untriggered" : filled > 0 ? "PartiallyFilled" : "New";
  return {
    Id: order.id ?? order.clientId,
    client_id: order.clientId || null,
    Market: symbol,
    Side: SIDES[order.side],
    Type: TYPES[order.type],
    Status: isOwn && order.state !== "open" ? "Unconfirmed" : resting,
    Size: order.quantity,
    filledSize: filled,
    remainingSize: minus(order.quantity, filled),
    Price: order.type === "limit" ? (order.price ?? null) : null,
    TriggerPrice: order.type === "stop" ? (order.price ?? null) : null,
    ReduceOnly: order.reduceOnly,
    slot: isOwn ? order.slot : null,
  };
}

function orderViews({ symbol, ledger, seen }: Pair): View.OrderView[] {
  return [...ledger.orders, ...seen.foreign].map((order) => orderView(symbol, order));
}

export function holdingOf(pair: Pair): View.Holding {
  const { account, exchange } = accountFacts(pair.account);
  const held = { position: positionView(pair), orders: orderViews(pair) };
  return {
    account,
    exchange,
    strategy: pair.bot?.name ?? null,
    symbol: pair.symbol,
    lastPrice: pair.price() ?? null,
    ...held,
  };
}

export function botViewOf(bot: Bot): View.BotView {
  const { pair, settings, record } = bot;
  const { account, watch } = pair;
  const { history } = bot.market;
  const status = statusOf(bot);
  const held = positionView(pair);
  const facts = accountFacts(account);
  // Named one by one: a spread makes this several times slower, and it is built for every bot at each listing.
  return {
    account: facts.account,
    exchange: facts.exchange,
    mode: facts.mode,
    generated_prices: facts.generated_prices,
    strategy: settings.name,
    strategy_code: settings.basic.strategy,
    symbol: pair.symbol,
    time_frame: settings.basic.time_frame,
    is_runing: settings.is_runing && record.hold === undefined,
    is_live: bot.isSteering && status.state !== "starting" && !bot.market.isStale && !watch.isOutOfSync,
    status_text: statusText(status),
    last_price: pair.price() ?? null,
    last_bar_time: history?.count ? utcText((history.end - history.frame.minutes) * MINUTE_MS) : null,
    last_sync_utc: timeOrNull(pair.isChecked ? Math.max(account.link.lastSyncMs ?? 0, pair.seen.atMs ?? 0) : undefined),
    sync_missed_cycles: account.link.missedPasses,
    position: held && {
      side: held.Side,
      size: held.Size,
      entry_price: held.EntryPrice,
      cost: held.Cost,
      unrealized_pnl: held.UnrealizedPnl,
    },
    orders: pair.ledger.orders.length + pair.seen.foreign.length,
    state: status.state,
    unmanaged: watch.unmanaged() !== undefined,
    out_of_sync: watch.isOutOfSync,
  };
}

export function vacancyViewOf({ settings, symbol, why }: Vacancy, account: Account | undefined): View.BotView {
  const exchange = exchangeOf(settings);
  const named = {
    account: settings.exchange.account,
    exchange,
    mode: "live",
    generated_prices: exchange === SYNTHETIC,
  } as const;
  return {
    ...(account ? accountFacts(account) : named),
    ...{
      strategy: settings.name,
      strategy_code: settings.basic.strategy,
      symbol,
      time_frame: settings.basic.time_frame,
    },
    ...{ is_runing: false, is_live: false, status_text: statusText({ state: "stopped", why }), state: "stopped" },
    ...{ last_price: null, last_bar_time: null, last_sync_utc: null, sync_missed_cycles: 0, position: null, orders: 0 },
    ...{ unmanaged: false, out_of_sync: false },
  };
}

function slotOrderView(target: Target | undefined): View.SlotOrderView | null {
  if (!target) return null;
  const { side, type, price = null, quantity, reduceOnly } = target;
  return { side: SIDES[side], type: TYPES[type], price, size: quantity, reduce_only: reduceOnly };
}

function slotViews(bot: Bot): View.BotStateView["slots"] {
  const { decider, latest, pair } = bot;
  const { ledger } = pair;
  const steering = bot.isSteering && latest ? decider : undefined;
  return ledger.book.slots.map((slot) => {
    const order = ledger.orders.find((each) => each.slot === slot.name);
    const wanted = steering && latest?.targets.find((target) => target.slot === slot.name);
    const limit = bot.diary.refused.get(slot.name);
    const refusal = wanted && pair.sender.backoff.blocking(wanted, pair.now())?.message;
    const obstacle = limit ?? (refusal && `the exchange refused it (${refusal})`);
    const { state, why } = statusOf(bot);
    const reason = steering?.explain(slot) ?? `the bot is ${state}, so nothing is decided`;
    return {
      slot: slot.name,
      wanted: slotOrderView(wanted),
      held: slotOrderView(steering?.targetOf(slot, slot.held)),
      resting: slotOrderView(order && ledger.asTarget(order)),
      why:
        steering && obstacle
          ? `${reason}, but ${obstacle}`
          : slot.reason === "no adding" && why
            ? `${reason}: ${why}`
            : reason,
    };
  });
}

export function botStateOf(bot: Bot): View.BotStateView {
  const { historyStart } = bot.record;
  return {
    ...botViewOf(bot),
    history_start_utc: historyStart === undefined ? null : utcText(historyStart * MINUTE_MS),
    last_decision_utc: timeOrNull(bot.latest?.atMs),
    levels: bot.isSteering ? (bot.decider?.levels() ?? []) : [],
    slots: slotViews(bot),
    open_orders: orderViews(bot.pair),
  };
}

export function vacantStateOf(view: View.BotView): View.BotStateView {
  return { ...view, history_start_utc: null, last_decision_utc: null, levels: [], slots: [], open_orders: [] };
}

export function balanceViewOf(account: Account): View.BalanceView {
  const open = [...account.pairs.values()].filter((pair) => pair.position.size !== 0);
  const worth = ({ position }: Pair, price = position.entryPrice): number => Math.abs(position.size) * price;
  return {
    ...accountFacts(account),
    type: account.settings.exchange.endsWith("-spot") ? "spot" : "futures",
    wallet: account.funds.balance?.wallet ?? null,
    margin: account.funds.balance?.margin ?? null,
    positions: open.length,
    open_notional: open.reduce((sum, pair) => sum + worth(pair, pair.price()), 0),
    out_of_sync: account.link.isOutOfSync,
    problem: account.link.problem ?? account.restriction(false) ?? null,
    last_sync_utc: timeOrNull(account.link.lastSyncMs),
  };
}

export function limitsViewOf(account: Account): View.LimitsView {
  const { limits } = account.settings;
  const usage = (limit: number, used: number): View.LimitsView["max_leverage"] =>
    limit > 0 ? { limit, used, left: Math.max(0, limit - used) } : null;
  const total = account.notional();
  const margin = account.funds.balance?.margin ?? 0;
  const largest = [...account.pairs.values()].reduce((most, pair) => Math.max(most, pair.notional()), 0);
  return {
    account: account.name,
    max_order_notional: limits.max_order_notional || null,
    max_position_notional: usage(limits.max_position_notional, largest),
    max_total_notional: usage(limits.max_total_notional, total),
    max_leverage: usage(limits.max_leverage, margin > 0 ? total / margin : limits.max_leverage),
    max_daily_loss_percent: usage(limits.max_daily_loss_percent, account.guards.lossPercent()),
    allowed_symbols: limits.allowed_symbols.length > 0 ? limits.allowed_symbols : null,
    daily_loss_reached: account.guards.isDayLost,
  };
}

export function barViewOf({ openMs, open, high, low, close, volume }: Candle): View.BarView {
  return { Timestamp: utcText(openMs), Open: open, High: high, Low: low, Close: close, Volume: volume };
}

export function fillViewOf(fill: FillRecord, account: string): View.FillView {
  const { strategy, symbol, price, fee, maker, cause, slot } = fill;
  return {
    ...{
      time_utc: utcText(fill.timeMs),
      account,
      strategy,
      symbol,
      side: SIDES[fill.side],
      size: fill.quantity,
      price,
      fee,
    },
    ...{
      realized_pnl: fill.realizedPnl,
      maker,
      cause,
      slot,
      position_after: fill.sizeAfter,
      order_id: fill.orderId,
      fill_id: fill.id,
    },
  };
}
