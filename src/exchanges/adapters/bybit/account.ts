import { z } from "zod";
import type { AccountEvent, Outcome } from "../../port.ts";
import { streamUrl } from "../../wire/ccxt.ts";
import { field, type Params } from "../../wire/dialect.ts";
import type { Priority } from "../../wire/rate-budget.ts";
import { ReplyError } from "../../wire/rest.ts";
import type { StreamProtocol } from "../../wire/stream.ts";
import type { AccountAdapter, AccountContext, Action, WireOrder, WireRef } from "../adapter.ts";
import { accepted, allPages, anything, byWeek, failed, hmac, id, named, textOrEmpty } from "../shared.ts";
import { batchReply, executionRow, keyInfo, list, logRow, orderRow, positionRow, result, walletRow } from "./rows.ts";

const category = "linear";
const LEVERAGE_UNCHANGED = "110043";
const marginInfo = result(z.object({ marginMode: textOrEmpty }));
const singleReply = result(z.object({ orderId: id }));

export function bybitAccount(context: AccountContext): AccountAdapter {
  const { rest, now } = context;

  /** Lists come newest first. */
  function pages<Row>(path: string, params: Params, row: z.ZodType<Row>): Promise<Row[]> {
    return allPages<Row, string>(async (cursor) => {
      const page = (await rest.call(`private GET v5/${path}`, { ...params, cursor }, list(row))).result;
      return { rows: page.list, next: (page.list.length === params.limit && page.nextPageCursor) || undefined };
    });
  }

  /** Single calls and batches have separate limits, so each lot goes the way that has fewer orders under way. */
  function action<Item extends WireRef>(verb: string, toParams: (order: Item) => Params): Action<Item> {
    const endpoint = `private POST v5/order/${verb}`;
    async function singly(request: Params[], priority: Priority): Promise<Outcome[]> {
      const replies = request.map((params) => rest.call(endpoint, { category, ...params }, singleReply, priority));
      return Promise.all(replies.map((reply) => reply.then(({ result }) => accepted(result.orderId), failed)));
    }
    async function together(request: Params[], priority: Priority): Promise<Outcome[]> {
      const reply = await rest.call(`${endpoint}-batch`, { category, request }, batchReply, priority);
      return reply.retExtInfo.list.map(({ code, msg }, index) => {
        if (code !== "0") return failed(rest.errorFor({ code, message: msg }));
        return accepted(reply.result.list[index]?.orderId ?? "");
      });
    }
    const batches = { send: together, orders: 0 };
    const singles = { send: singly, orders: 0 };
    return {
      // The limit counts orders, ten a second, and small batches fill it with less left over.
      batchSize: () => 5,
      send(orders, priority) {
        const route = singles.orders < batches.orders + Number(orders.length === 1) ? singles : batches;
        route.orders += orders.length;
        return route.send(orders.map(toParams), priority).finally(() => {
          route.orders -= orders.length;
        });
      },
    };
  }

  return {
    async balance() {
      const params = { accountType: "UNIFIED", coin: "USDT" };
      const [account] = (await rest.call("private GET v5/account/wallet-balance", params, list(walletRow))).result.list;
      const usdt = account?.coin.find(({ coin }) => coin === "USDT");
      if (!account || !usdt) return { wallet: 0, margin: 0, available: 0 };
      const margin = usdt.walletBalance + usdt.unrealisedPnl;
      // The account-wide figure is empty under isolated margin.
      const available = Number(account.totalAvailableBalance || margin - usdt.totalPositionIM - usdt.totalOrderIM);
      return { wallet: usdt.walletBalance, margin, available };
    },
    async positions() {
      const rows = await pages("position/list", { category, settleCoin: "USDT", limit: 200 }, positionRow);
      return rows.map(({ hedged: _, ...position }) => position);
    },
    openOrders(symbol) {
      return pages(
        "order/realtime",
        { category, ...(symbol ? { symbol } : { settleCoin: "USDT" }), limit: 50 },
        orderRow,
      );
    },
    fills(sinceMs) {
      return byWeek(sinceMs, now(), async (startTime, endTime) => {
        const params = { category, limit: 100, startTime, endTime };
        return (await pages("execution/list", params, executionRow)).flat().reverse();
      });
    },
    async cashFlows(sinceMs) {
      const flows = ["SETTLEMENT", "TRANSFER_IN", "TRANSFER_OUT"].map((type) => {
        const params = { accountType: "UNIFIED", currency: "USDT", type, limit: 50 };
        // Without an end, this list covers only the day after its start.
        return byWeek(sinceMs, now(), async (startTime, endTime = now() + 60_000) => {
          return (await pages("account/transaction-log", { ...params, startTime, endTime }, logRow)).reverse();
        });
      });
      return (await Promise.all(flows)).flat();
    },
    async findOrder(order) {
      const params = { category, ...refParams(order), limit: 50 };
      const [recent] = await pages("order/realtime", params, orderRow);
      return recent ?? (await pages("order/history", params, orderRow))[0];
    },
    place: action("create", createParams),
    amend: { ...action("amend", amendParams), types: ["limit", "stop"] },
    cancel: action("cancel", refParams),
    async setLeverage(symbol, leverage) {
      const params = { category, symbol, buyLeverage: String(leverage), sellLeverage: String(leverage) };
      await rest.call("private POST v5/position/set-leverage", params, anything).catch((error) => {
        if (!(error instanceof ReplyError && error.code === LEVERAGE_UNCHANGED)) throw error;
      });
    },
    async info() {
      const key = (await rest.call("private GET v5/user/query-api", {}, result(keyInfo))).result;
      const { marginMode } = (await rest.call("private GET v5/account/info", {}, marginInfo)).result;
      // The position mode is set per pair, and shows only in positions. Asking for one pair gives its rows even when flat.
      const scopes = [{ symbol: "BTCUSDT" }, { settleCoin: "USDT" }];
      const positions = scopes.map((scope) => pages("position/list", { category, ...scope, limit: 200 }, positionRow));
      const expiresMs = Date.parse(key.expiredAt);
      return {
        accountType: key.uta === 1 ? "UNIFIED" : "CLASSIC",
        hedgeMode: (await Promise.all(positions)).flat().some((position) => position.hedged),
        isolatedMargin: marginMode === "ISOLATED_MARGIN",
        canTrade: key.readOnly === 0 && (key.permissions.ContractTrade?.includes("Order") ?? false),
        canWithdraw: key.permissions.Wallet?.includes("Withdraw") ?? false,
        ipRestricted: key.ips.some((ip) => ip !== "*"),
        keyExpiresMs: expiresMs > 0 ? expiresMs : undefined,
      };
    },
    stream: (emit) => accountStream(context, emit),
  };
}

function refParams(order: WireRef): Params {
  return { symbol: order.symbol, ...named(order, "orderLinkId", "orderId") };
}

function createParams({ clientId, symbol, side, type, quantity, price, reduceOnly, postOnly }: WireOrder): Params {
  const common = { symbol, orderLinkId: clientId, side: side === "buy" ? "Buy" : "Sell", qty: quantity, reduceOnly };
  const oneWay = { ...common, positionIdx: 0 };
  if (type === "limit") return { ...oneWay, orderType: "Limit", price, timeInForce: postOnly ? "PostOnly" : "GTC" };
  if (type === "market") return { ...oneWay, orderType: "Market" };
  const trigger = { triggerPrice: price, triggerDirection: side === "buy" ? 1 : 2, triggerBy: "LastPrice" };
  return { ...oneWay, orderType: "Market", ...trigger };
}

function amendParams({ clientId, symbol, type, quantity, price }: WireOrder): Params {
  return { symbol, orderLinkId: clientId, qty: quantity, [type === "stop" ? "triggerPrice" : "price"]: price };
}

const orderRows = z.array(orderRow);
const executionRows = z.array(executionRow);

function accountStream({ site, keys, now }: AccountContext, emit: (event: AccountEvent) => void): StreamProtocol {
  const urls = { live: "wss://stream.bybit.com/v5/private", testnet: "wss://stream-testnet.bybit.com/v5/private" };
  return {
    url: () => streamUrl(site, urls),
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
      if (topic === "order.linear") for (const order of orderRows.parse(data)) emit({ type: "order", order });
      if (topic === "execution.linear")
        for (const fill of executionRows.parse(data).flat()) emit({ type: "fill", fill });
    },
  };
}
