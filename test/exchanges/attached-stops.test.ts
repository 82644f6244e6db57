import { describe, expect } from "vitest";
import { order, stop, testOn, until, verdicts } from "./support.ts";

const SUI = "SUIUSDT";
const stopLoss = { price: 90, clientId: "bwstop1" };
const ref = { clientId: stopLoss.clientId, symbol: SUI, type: "stop" } as const;
const attached = { ...ref, side: "sell", reduceOnly: true, status: "open" };

describe.concurrent("a stop loss attached to an entry on Bybit", () => {
  const test = testOn("bybit");

  test("it protects a fill while burrow is down, and its own fill carries its client id", async ({ rig }) => {
    const entry = order(SUI, "buy", 10, 98, { stopLoss });
    rig.standIn.failNext("lose-reply");
    expect(verdicts(await rig.account.place([entry]))).toEqual(["unknown"]);
    expect(await rig.account.findOrder(ref)).toBeUndefined();
    rig.engine.trade(SUI, 98);

    const { account } = await rig.connect();
    expect(await account.openOrders()).toMatchObject([{ ...attached, price: 90, quantity: 10 }]);
    expect(await account.findOrder(ref)).toMatchObject({ ...attached, quantity: 10 });
    rig.engine.trade(SUI, 90);
    expect(await account.positions()).toEqual([]);
    expect(await (await rig.connect()).account.fills(Date.now() - 60_000, [SUI])).toMatchObject([
      { clientId: entry.clientId },
      { clientId: ref.clientId, side: "sell", quantity: 10, price: 90 },
    ]);
    expect(await account.findOrder(ref)).toMatchObject({ ...ref, status: "filled", filled: 10 });
  });

  test("it covers what has filled, as one order, and is cancelled whole", async ({ rig: { account, engine } }) => {
    await account.place([order(SUI, "buy", 10, 98, { stopLoss })]);
    const stops = async () => (await account.openOrders(SUI)).filter(({ type }) => type === "stop");
    engine.trade(SUI, 98, 3);
    expect(await stops()).toMatchObject([{ ...attached, quantity: 3 }]);
    const moved = { ...ref, side: "sell", quantity: 3, price: 91, reduceOnly: true } as const;
    expect(verdicts(await account.amend([moved]))).toEqual(["accepted"]);
    expect(await stops()).toMatchObject([{ ...attached, quantity: 3, price: 91 }]);

    engine.trade(SUI, 98, 7);
    expect(await stops()).toMatchObject([{ ...attached, quantity: 10 }]);
    expect(verdicts(await account.amend([moved]))).toEqual(["not-amendable"]);
    const own = stop(SUI, "sell", 10, 80, { reduceOnly: true });
    await account.place([own]);
    expect(verdicts(await account.cancel([ref, own]))).toEqual(["accepted", "accepted"]);
    expect(engine.openOrders()).toEqual([]);
    expect(await account.findOrder(ref)).toMatchObject({ ...ref, status: "cancelled", filled: 0 });
    expect(verdicts(await account.cancel([ref]))).toEqual(["not-found"]);
  });

  test("amending the entry moves it, adds it or takes it away", async ({ rig: { account, engine } }) => {
    const other = { price: 85, clientId: "bwstop2" };
    const moved = order(SUI, "buy", 10, 98, { stopLoss });
    const added = order(SUI, "buy", 20, 98);
    const removed = order(SUI, "buy", 30, 98, { stopLoss: { price: 80, clientId: "bwstop3" } });
    await account.place([moved, added, removed]);
    const changes = [
      { ...moved, stopLoss: { ...stopLoss, price: 88 } },
      { ...added, stopLoss: other },
      { ...removed, stopLoss: undefined },
    ];
    await account.amend(changes.map((entry) => ({ ...entry, price: 97 })));
    engine.trade(SUI, 97);
    expect((await account.openOrders()).sort((a, b) => a.quantity - b.quantity)).toMatchObject([
      { ...attached, price: 88, quantity: 10 },
      { ...attached, ...other, quantity: 20 },
    ]);
  });

  test("market and stop entries take one, and the stream never shows it under no name", async ({ rig }) => {
    const { account, engine } = rig;
    const events = [];
    account.watch((event) => events.push(event));
    await until(() => expect(events).toHaveLength(1));
    const second = { price: 108, clientId: "bwstop2" };
    await account.place([order(SUI, "sell", 10, 0, { stopLoss: { ...stopLoss, price: 110 } })]);
    await account.place([stop(SUI, "sell", 5, 95, { stopLoss: second })]);
    engine.trade(SUI, 95);
    engine.trade(SUI, 108);
    expect(await account.positions()).toMatchObject([{ size: -10 }]);
    // Each stop appears, and the second fills and finishes.
    await until(() => expect(events.filter(({ type }) => type === "changed")).toHaveLength(4));
    expect(events.filter((event) => (event.order ?? event.fill)?.clientId === "")).toEqual([]);
  });
});
