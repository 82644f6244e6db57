import { expect, test } from "vitest";
import { splitDifference } from "./causes.ts";

const fill = (minute, slot, quantity, price) => ({ minute, slot, quantity, price, fee: 0, maker: true });

function split(live, tester) {
  const stages = Array(4).fill({ fills: tester, funding: [] });
  const causes = splitDifference({ fills: live, funding: [] }, stages, 120, "USDT");
  return Object.fromEntries(causes.filter(({ pnl }) => pnl !== 0).map(({ cause, pnl }) => [cause, pnl]));
}

const TRADE = [fill(10, "long1", 4, 100), fill(20, "exit", -4, 105)];

test.each([
  ["an entry that never filled", [], { missed_fill: -20 }],
  ["an entry that filled in part", [fill(10, "long1", 1, 100), fill(20, "exit", -1, 105)], { missed_fill: -15 }],
  ["an exit that filled much later, lower", [TRADE[0], fill(50, "exit", -4, 101)], { missed_fill: -16 }],
  ["an entry that filled in pieces", [fill(10, "long1", 3, 100), fill(11, "long1", 1, 100), TRADE[1]], {}],
  [
    "a trade that the tester never made",
    [...TRADE, fill(30, "short1", -1, 110), fill(40, "exit", 1, 113)],
    { unexplained: -3 },
  ],
])("%s", (_, live, causes) => {
  expect(split(live, TRADE)).toEqual(causes);
});
