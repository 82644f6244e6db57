import type { Balance, Bot, Order } from "../api/types.ts";
import { money } from "../text/format.ts";
import { t } from "../text/language.ts";
import { type Action, action, CHECKED, type Question } from "./action.ts";

type BotName = Pick<Bot, "account" | "strategy" | "symbol">;

function pausing(): { explain: string; questions: { entries: Question } } {
  return {
    explain: t("A paused bot looks after nothing: its position and orders stay on the exchange, unmanaged."),
    questions: {
      entries: {
        label: t("Also withdraw entry orders"),
        hint: t("Exits and stops stay."),
        kind: "check",
        initial: CHECKED,
      },
    },
  };
}

export function pauseOrPlay({ account, strategy, is_runing }: Pick<Bot, "account" | "strategy" | "is_runing">): Action {
  if (is_runing) {
    return action({
      operation: "pause_bot",
      label: t("Pause"),
      icon: "pause",
      subject: strategy,
      account,
      ...pausing(),
      input: ({ entries }) => ({ account, strategy, cancel_entries: entries === CHECKED }),
      done: t("Paused"),
    });
  }
  return action({
    operation: "play_bot",
    label: t("Play"),
    icon: "play",
    subject: strategy,
    explain: t("It decides and places orders at once, on all its pairs."),
    input: () => ({ account, strategy }),
    done: t("Running"),
  });
}

export const pauseAll = (): Action =>
  action({
    operation: "pause_all_bots",
    label: t("Pause all"),
    icon: "pause",
    onEveryAccount: true,
    ...pausing(),
    input: ({ entries }) => ({ cancel_entries: entries === CHECKED }),
    done: t("Paused"),
  });

export const playAll = (): Action =>
  action({
    operation: "play_all_bots",
    label: t("Play all"),
    icon: "play",
    onEveryAccount: true,
    explain: t("Every paused bot, on every account, decides and places orders at once."),
    input: () => ({}),
  });

export const closePosition = ({ account, strategy, symbol }: BotName): Action =>
  action({
    operation: "close_position",
    label: t("Close position"),
    icon: "close",
    subject: strategy,
    danger: true,
    explain: t("Closes at the market price. A running bot may enter again."),
    input: () => ({ account, strategy, symbol }),
    done: t("The position is closed"),
  });

/** For a position that no bot owns. */
export const closeByOrder = (account: string, symbol: string, held: "Buy" | "Sell", size: number): Action =>
  action({
    operation: "market_order",
    label: t("Close position"),
    icon: "close",
    subject: symbol,
    danger: true,
    explain: t("Sends a reduce-only market order for the whole position."),
    input: () => ({ account, symbol, side: held === "Buy" ? "Sell" : "Buy", size, reduce_only: true }),
    done: t("The order is filled"),
  });

export const marketOrder = (account: string, symbols: string[]): Action =>
  action({
    operation: "market_order",
    label: t("Market order"),
    addsUp: true,
    account,
    explain: t("Fills at the market price. A running bot then manages the position; a paused one does not."),
    questions: {
      symbol: { label: t("Pair"), choices: symbols },
      side: {
        label: t("Side"),
        choices: [
          ["Buy", t("Buy")],
          ["Sell", t("Sell")],
        ],
      },
      size: { label: t("Size"), hint: t("In coins, not dollars."), kind: "number" },
      reduce: { label: t("Reduce only"), kind: "check" },
    },
    input: ({ symbol, side, size, reduce }) => ({
      account,
      symbol,
      side: side === "Buy" ? "Buy" : "Sell",
      size: Number(size),
      reduce_only: reduce === CHECKED,
    }),
    done: t("The order is filled"),
  });

export const cancelOrder = (account: string, strategy: string, order: Order): Action =>
  action({
    operation: "cancel_order",
    label: t("Cancel order"),
    icon: "close",
    subject: `${order.Market} ${order.slot ?? order.Id}`,
    danger: true,
    explain: t("A running bot places its orders again. Pause it first to keep them off."),
    input: () => ({ account, strategy, order_id: order.Id }),
  });

const cancelling = (): Pick<Action, "label" | "explain" | "danger"> => ({
  label: t("Cancel all orders"),
  explain: t("Exits and stops go too, which leaves positions unprotected. Running bots place their orders again."),
  danger: true,
});

export const cancelAllOrders = (): Action =>
  action({ operation: "cancel_all_orders", onEveryAccount: true, ...cancelling(), input: () => ({}) });

export function accountTrading({ account, open_notional, settlement_coin }: Balance): Action[] {
  const explain = t("Acts at the market price on every position, now worth {amount}. Running bots may enter again.", {
    amount: `${money(open_notional)} ${settlement_coin}`,
  });
  const common = { subject: account, explain, danger: true };
  return [
    action({
      operation: "reduce_positions",
      label: t("Reduce positions"),
      addsUp: true,
      ...common,
      questions: { share: { label: t("Share to close, %"), kind: "number", initial: "50" } },
      input: ({ share }) => ({ account, percent: Number(share) }),
    }),
    action({
      operation: "close_all_positions",
      label: t("Close all positions"),
      ...common,
      input: () => ({ account }),
    }),
    action({ operation: "cancel_account_orders", subject: account, ...cancelling(), input: () => ({ account }) }),
  ];
}

export function sendToTelegram({ account, strategy, symbol }: BotName): Action[] {
  const common = { input: () => ({ account, strategy, symbol }), done: t("Sent") };
  return [
    action({ operation: "send_chart_to_telegram", label: t("Send the chart to Telegram"), ...common }),
    action({ operation: "send_position_to_telegram", label: t("Send the position to Telegram"), ...common }),
  ];
}
