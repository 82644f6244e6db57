import { z } from "zod";
import { streamUrl } from "../../wire/ccxt.ts";
import { field } from "../../wire/dialect.ts";
import type { StreamProtocol } from "../../wire/stream.ts";
import type { AccountContext, WireEvent } from "../adapter.ts";
import { anything, id, renamed } from "../shared.ts";
import { orderRow } from "./rows.ts";

export const STREAM_URLS = {
  live: "wss://open-api-swap.bingx.com/swap-market",
  testnet: "wss://vst-open-api-ws.bingx.com/swap-market",
};

const orderEvent = renamed(orderRow, {
  ...{ orderId: "i", clientOrderId: "c", symbol: "s", side: "S", type: "o", status: "X" },
  ...{ origQty: "q", executedQty: "z", price: "p", stopPrice: "sp", reduceOnly: "ro" },
});

/** The stream gives a fill no id and a stop no name, so both are left to REST. */
export function accountStream({ rest, site }: AccountContext, emit: (event: WireEvent) => void): StreamProtocol {
  let listenKey = "";
  return {
    async url() {
      ({ listenKey } = await rest.call("user.auth.private POST userDataStream", {}, z.object({ listenKey: id })));
      return `${streamUrl(site, STREAM_URLS)}?listenKey=${listenKey}`;
    },
    renew: () => rest.call("user.auth.private PUT userDataStream", { listenKey }, anything),
    opened: (socket) => socket.ready(),
    received(message, socket) {
      if (message === "Ping") socket.send("Pong");
      const type = field(message, "e");
      if (type === "listenKeyExpired") throw new Error("the stream's key expired");
      if (type !== "ORDER_TRADE_UPDATE") return;
      const { order } = orderEvent.parse(field(message, "o"));
      if (order.filled > 0 || order.status === "filled") emit({ type: "changed", symbol: order.symbol });
      else if (order.type !== "stop") emit({ type: "order", order });
    },
  };
}
