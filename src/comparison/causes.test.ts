import { expect, test } from "vitest";
import { splitDifference } from "./causes.ts";

const fill = (minute, slot, quantity, price) => ({ minute, slot, quantity, price, fee: 0, maker: true });

function split(live, tester, withManual = tester) {
  const stages = [tester, tester, tester, withManual].map((fills) => ({ fills, funding: [] }));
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

const BUY = fill(30, "manual", 2, 110);
const REVERSAL = fill(31, "exit", -2, 109);

test.each([
  ["reverses at another price than the replay", [BUY, REVERSAL], [BUY, fill(30, "exit", -2, 108)], -4],
  ["reverses where the replay has not yet", [BUY], [BUY, fill(30, "exit", -2, 108)], -4],
  ["reverses under another slot than the replay", [BUY, REVERSAL], [BUY, fill(30, "close", -2, 108)], -4],
  ["keeps where the replay reverses", [BUY, REVERSAL], [BUY], 20],
  ["paid another fee than the replay", [BUY, REVERSAL], [{ ...BUY, fee: 0.5 }, REVERSAL], -2.5],
])("a manual buy that the bot %s", (_, replayed, real, pnl) => {
  expect(split([...TRADE, ...real], TRADE, [...TRADE, ...replayed])).toEqual({ manual_action: pnl });
});

test("a fill that the tester makes too keeps its slippage beside a manual order", () => {
  const live = [fill(10, "long1", 4, 100.5), TRADE[1], BUY, REVERSAL];
  expect(split(live, TRADE, [...TRADE, BUY, REVERSAL])).toEqual({ slippage: -2, manual_action: -2 });
});
