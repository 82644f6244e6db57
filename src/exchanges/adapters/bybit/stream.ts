import { z } from "zod";
import { streamUrl } from "../../wire/ccxt.ts";
import { field } from "../../wire/dialect.ts";
import type { StreamProtocol } from "../../wire/stream.ts";
import type { AccountContext, WireEvent } from "../adapter.ts";
import { hmac } from "../shared.ts";
import { executionRow, orderRow } from "./rows.ts";

const URLS = { live: "wss://stream.bybit.com/v5/private", testnet: "wss://stream-testnet.bybit.com/v5/private" };
const orderRows = z.array(orderRow);
const executionRows = z.array(executionRow);

/** An attached stop comes without its name and perhaps in parts, so it and its fills are left to REST. */
export function accountStream({ site, keys, now }: AccountContext, emit: (event: WireEvent) => void): StreamProtocol {
  return {
    url: () => streamUrl(site, URLS),
    ping: { op: "ping" },
    opened(socket) {
      const expires = now() + 10_000;
      socket.send({ op: "auth", args: [keys.apiKey, expires, hmac(keys.apiSecret, `GET/realtime${expires}`, "hex")] });
    },
    received(message, socket) {
      const [op, topic, data] = ["op", "topic", "data"].map((key) => field(message, key));
      if (field(message, "success") === false) throw new Error(`${op} failed: ${field(message, "ret_msg")}`);
      if (op === "auth") socket.send({ op: "subscribe", args: ["order.linear", "execution.linear"] });
      if (op === "subscribe") socket.ready();
      for (const { order, entryId } of topic === "order.linear" ? orderRows.parse(data) : []) {
        emit(entryId ? { type: "changed", symbol: order.symbol } : { type: "order", order });
      }
      for (const { fill, ofAttachedStop } of topic === "execution.linear" ? executionRows.parse(data).flat() : []) {
        emit(ofAttachedStop ? { type: "changed", symbol: fill.symbol } : { type: "fill", fill });
      }
    },
  };
}
