import { z } from "zod";
import { sendChart, sendPosition } from "../../admin/bot-messages.ts";
import { operation } from "../operation.ts";
import { account, strategy, success } from "./common-schemas.ts";

const common = {
  effect: "write",
  scope: "trade",
  input: z.object({
    account,
    strategy,
    symbol: z.string().optional().describe("The pair; default: the first"),
  }),
  output: z.object({ success }),
} as const;

const sendChartToTelegram = operation({
  name: "send_chart_to_telegram",
  description: "Send the owner a picture of a bot's candles, levels, orders and entry on Telegram.",
  route: "POST /api/bots/{account}/{strategy}/send-chart",
  ...common,
  async handler(input, context) {
    await sendChart(context, input);
    return { success: true as const };
  },
});

const sendPositionToTelegram = operation({
  name: "send_position_to_telegram",
  description: "Send the owner a bot's balance, position, PnL and orders on Telegram.",
  route: "POST /api/bots/{account}/{strategy}/send-position",
  ...common,
  async handler(input, context) {
    await sendPosition(context, input);
    return { success: true as const };
  },
});

export const botMessageOperations = [sendChartToTelegram, sendPositionToTelegram] as const;
