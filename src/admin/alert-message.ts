import { z } from "zod";
import type { Alert } from "../core/strategy.ts";
import type { RecordedAlert } from "../data/alerts.ts";
import { AppError } from "../platform/errors.ts";
import { say } from "./messages.ts";

const ACTIONS = new Map<string, Alert["action"]>([
  ["long", "long"],
  ["buy", "long"],
  ["short", "short"],
  ["sell", "short"],
  ["close", "close"],
  ["flat", "close"],
  ["exit", "close"],
]);

const message = z.object({
  action: z.string(),
  symbol: z.string().optional(),
  id: z.union([z.string().max(200), z.number()]).optional(),
});

function fieldsOf(text: string): z.output<typeof message> {
  if (!text.startsWith("{")) return { action: text };
  try {
    return message.parse(JSON.parse(text));
  } catch {
    throw new AppError(400, say.alert_not_json());
  }
}

/** Reads what TradingView posts, for a strategy on these pairs. */
export function readAlertMessage(text: string, symbols: readonly string[]): Omit<RecordedAlert, "timeMs"> {
  const fields = fieldsOf(text.trim());
  const action = ACTIONS.get(fields.action.trim().toLowerCase());
  if (!action) throw new AppError(400, say.alert_not_action({ action: fields.action.slice(0, 40) }));
  // TradingView writes a perpetual as BYBIT:BTCUSDT.P.
  const named = fields.symbol
    ?.trim()
    .toUpperCase()
    .replace(/^\w+:|\.P$/g, "");
  const symbol = named || (symbols.length === 1 ? symbols[0] : undefined);
  if (symbol === undefined || !symbols.includes(symbol)) {
    throw new AppError(400, say.alert_other_pair({ symbols }));
  }
  return { action, symbol, senderId: fields.id === undefined || fields.id === "" ? null : String(fields.id) };
}
