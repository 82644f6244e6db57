import { expect, test } from "vitest";
import { ManualClock } from "../../../test/support/clock.ts";
import { type Priority, RateBudget } from "./rate-budget.ts";

function setUp() {
  const clock = new ManualClock(0);
  const budget = new RateBudget("Bybit", clock);
  const sent: string[] = [];
  const send = (name: string, priority: Priority, amount = 1, key = "weight", replyMs = 0) =>
    budget.spend([{ key, amount, capacity: 100, windowMs: 1000 }], priority, async () => {
      sent.push(`${name}@${clock.now()}`);
      if (replyMs) await new Promise((resolve) => clock.after(replyMs, () => resolve(undefined)));
    });
  return { clock, budget, sent, send };
}

test("each priority leaves room for those above it", async () => {
  const { clock, sent, send } = setUp();
  for (const [priority, amount] of [
    ["download", 50],
    ["candles", 20],
    ["read", 15],
    ["entry", 10],
    ["exit", 5],
  ] as const) {
    send(priority, priority, amount);
    send(`more ${priority}`, priority, 1);
    await clock.advance(0);
  }
  expect(sent).toEqual(["download@0", "candles@0", "read@0", "entry@0", "exit@0"]);
  await clock.advance(1000);
  expect(sent.slice(5).map((line) => line.split("@")[0])).toEqual([
    "more exit",
    "more entry",
    "more read",
    "more candles",
    "more download",
  ]);
});

test("a charge counts until a window after its reply, and holds up no other limit", async () => {
  const { clock, sent, send } = setUp();
  send("slow", "exit", 100, "weight", 300);
  send("next", "exit");
  send("other", "download", 1, "candles");
  await clock.advance(2000);
  expect(sent).toEqual(["slow@0", "other@0", "next@1300"]);
});

test("small requests do not starve a large one", async () => {
  const { clock, sent, send } = setUp();
  send("first", "read", 50);
  send("large", "read", 85);
  send("small", "read", 1);
  await clock.advance(3000);
  expect(sent).toEqual(["first@0", "large@1000", "small@2000"]);
});

test("a short pause is waited out; in a ban trading fails at once and downloads wait", async () => {
  const { clock, budget, sent, send } = setUp();
  budget.pause(2000, "A warning");
  send("patient", "entry");
  await clock.advance(2000);
  budget.pause(60_000, "A ban");
  await expect(send("stale", "exit")).rejects.toThrow("A ban, so nothing is sent until 1970-01-01 00:01:02 UTC");
  send("history", "download");
  await clock.advance(60_000);
  expect(sent).toEqual(["patient@2000", "history@62000"]);
});

test("stopping fails what waits and leaves no timer", async () => {
  const { clock, budget, send } = setUp();
  await send("first", "exit", 100);
  const waiting = send("second", "exit");
  budget.stop();
  await expect(waiting).rejects.toThrow("closed");
  expect(clock.pendingTimers).toBe(0);
});
