import { type Cost, type Dialect, envelopeFault, field, reasonsByCode } from "../../wire/dialect.ts";

/** Requests in two seconds. The order endpoints count orders, and allow this many for each pair. */
const LIMITS: Record<string, number> = {
  "market/candles": 40,
  "market/history-candles": 20,
  "market/ticker": 20,
  "market/tickers": 20,
  "trade/batch-orders": 60,
  "trade/amend-batch-orders": 60,
  "trade/cancel-batch-orders": 60,
  "trade/order": 60,
  "trade/orders-pending": 60,
  "trade/fills": 60,
  "trade/order-algo": 20,
  "trade/amend-algos": 20,
  "trade/cancel-algos": 20,
  "trade/orders-algo-pending": 20,
  "account/set-leverage": 20,
  "account/leverage-info": 20,
  "account/trade-fee": 5,
  "account/config": 5,
  "account/bills-archive": 5,
};

const byCode = reasonsByCode({
  unavailable: [50001, 50004, 50013, 50026, 51149, 51412],
  clock: [50102, 50112],
  auth: [50100, 50101, 50103, 50104, 50105, 50110, 50111, 50113, 50114, 50119, 50120],
  "rate-limit": [50011, 50061],
  "not-found": [51400, 51401, 51402, 51503, 51509, 51510, 51603],
  margin: [51004, 51008, 51127, 51502],
  "too-many-orders": [51025, 51174],
  "reduce-only": [51169, 51170],
  duplicate: [51016, 51065],
  "would-cross": [51511],
  "trigger-passed": [51278, 51280],
  "too-small": [51020],
  precision: [51121],
  "unknown-symbol": [51001, 51027, 51087],
});

export const okxDialect: Dialect = {
  costs({ method, path, params }): Cost[] {
    const limit = { capacity: LIMITS[path] ?? 10, windowMs: 2000, perAccount: !/^(market|public)\//.test(path) };
    if (!Array.isArray(params)) return [{ ...limit, key: `${method} ${path}`, amount: 1 }];
    if (path.endsWith("-algos")) return [{ ...limit, key: path, amount: params.length }];
    const perPair = params.map((order) => ({ ...limit, key: `${path} ${order.instId}`, amount: 1 }));
    if (path.includes("cancel")) return perPair;
    return [{ ...limit, key: "orders", amount: params.length, capacity: 1000 }, ...perPair];
  },
  faultIn(body) {
    // Codes 1 and 2 only say that some orders failed; each order then has a code of its own.
    const rows = field(body, "data");
    const itemised = Array.isArray(rows) && rows.length > 0 && rows.every((row) => field(row, "sCode") !== undefined);
    return itemised ? undefined : envelopeFault(body, "code", "msg", "0");
  },
  reasonFor(fault) {
    if (fault.code !== "51000") return byCode(fault);
    if (/posSide/.test(fault.message)) return "hedge-mode";
    return /\b(px|sz)\b|TriggerPx/i.test(fault.message) ? "precision" : "other";
  },
};
