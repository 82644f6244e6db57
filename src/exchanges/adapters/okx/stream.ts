import { z } from "zod";
import { streamUrl } from "../../wire/ccxt.ts";
import { field } from "../../wire/dialect.ts";
import type { StreamProtocol } from "../../wire/stream.ts";
import type { AccountContext, WireEvent } from "../adapter.ts";
import { hmac } from "../shared.ts";
import { fillEvent, list, orderRow, toFill } from "./rows.ts";

const URLS = { live: "wss://ws.okx.com/ws/v5/private", testnet: "wss://wspap.okx.com/ws/v5/private" };
const updates = list(z.looseObject({}));

/** Stops have a channel on another socket, which is not needed: one that fires shows here as an order. */
export function accountStream({ site, keys, now }: AccountContext, emit: (event: WireEvent) => void): StreamProtocol {
  return {
    url: () => streamUrl(site, URLS),
    ping: "ping",
    opened(socket) {
      const timestamp = String(Math.floor(now() / 1000));
      const sign = hmac(keys.apiSecret, `${timestamp}GET/users/self/verify`, "base64");
      socket.send({ op: "login", args: [{ apiKey: keys.apiKey, passphrase: keys.apiPassphrase, timestamp, sign }] });
    },
    received(message, socket) {
      const event = field(message, "event");
      if (event === "error" || event === "notice")
        throw new Error(`${field(message, "msg")} (code ${field(message, "code")})`);
      if (event === "login") socket.send({ op: "subscribe", args: [{ channel: "orders", instType: "SWAP" }] });
      if (event === "subscribe") socket.ready();
      if (!field(message, "data")) return;
      for (const row of updates.parse(message)) {
        const order = orderRow.parse(row);
        if (/liquidation|adl/.test(String(row.category))) {
          emit({ type: "changed", symbol: order.symbol });
          continue;
        }
        if (row.tradeId && Number(row.fillSz) > 0) {
          const fill = fillEvent.parse(row);
          emit({ type: "fill", fill: toFill(fill, fill.fillFee, fill.fillFeeCcy, order.clientId) });
        }
        emit({ type: "order", order });
      }
    },
  };
}
