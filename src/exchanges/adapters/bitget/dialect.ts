import { type Cost, type Dialect, envelopeFault, reasonsByCode } from "../../wire/dialect.ts";

const byCode = reasonsByCode({
  unavailable: [40010, 40015, 40725, 45001],
  clock: [40005, 40008],
  auth: [40006, 40009, 40012, 40014, 40018, 40037, 40085, 40099],
  "rate-limit": [429],
  "not-found": [22001, 40109, 40768, 43001, 43025],
  margin: [40754, 40762, 43012],
  "too-many-orders": [45116, 45118],
  "reduce-only": [22002],
  duplicate: [40786],
  "too-small": [45110, 45111],
  precision: [40808, 45115],
  "hedge-mode": [40774],
  "unknown-symbol": [40309],
});

export const bitgetDialect: Dialect = {
  costs({ path }): Cost[] {
    const address = { key: "address", amount: 1, capacity: 6000, windowMs: 60_000 };
    const isPublic = /\/(market|public)\//.test(path);
    const capacity = isPublic ? 20 : /batch-place|all-position|set-leverage|set-margin-mode/.test(path) ? 5 : 10;
    return [{ key: path, amount: 1, capacity, windowMs: 1000, perAccount: !isPublic }, address];
  },
  faultIn: (body) => envelopeFault(body, "code", "msg", "00000"),
  reasonFor: (fault) => (fault.code === "40034" && /USDT|PERP/.test(fault.message) ? "unknown-symbol" : byCode(fault)),
};
