import { afterEach, describe, expect, test, vi } from "vitest";
import { Journal } from "../../src/live/store/journal.ts";
import { FAULT_KINDS } from "./support/incidents.ts";
import { simulate } from "./support/simulation.ts";

const BATCHES = [1, 51, 101, 151];

afterEach(() => vi.restoreAllMocks());

test.each(BATCHES)("no order is doubled and no position is lost, in fifty seeds from %i", async (from) => {
  let fills = 0;
  for (let seed = from; seed < from + 50; seed++) {
    const result = await simulate(seed, { days: 1 });
    expect(result.faults, `npm run simulate -- --from ${seed} --seeds 1 --days 1 --log`).toEqual([]);
    fills += result.fills;
  }
  expect(fills).toBeGreaterThan(500);
});

test.each(FAULT_KINDS)("nor when %s strikes often, with a bad network and kills", async (kind) => {
  const kinds = [kind, "network", "kills"];
  for (let seed = 1; seed <= 3; seed++) {
    const replay = `npm run simulate -- --from ${seed} --seeds 1 --days 1 --kinds ${kinds} --log`;
    expect((await simulate(seed, { days: 1, kinds })).faults, replay).toEqual([]);
  }
});

test("a seed replays exactly", async () => {
  expect((await simulate(7)).log).toEqual((await simulate(7)).log);
});

describe("the simulation catches a planted bug", () => {
  async function firstFaults(options = {}) {
    for (let seed = 1; seed <= 50; seed++) {
      const { faults } = await simulate(seed, options);
      if (faults.length > 0) return faults.join("\n");
    }
    return "";
  }

  /** Changes what happens after an order's outcome turns out unknown. */
  const afterUnknown = (react) => (connection) => {
    const { account } = connection;
    const place = async (orders) => {
      const outcomes = await account.place(orders);
      return Promise.all(
        outcomes.map((outcome, index) => (outcome.status === "unknown" ? react(account, orders[index]) : outcome)),
      );
    };
    return { ...connection, account: { ...account, place } };
  };

  test("a blind resend", async () => {
    const wrap = afterUnknown(async (account, order) => (await account.place([order]))[0]);
    expect(await firstFaults({ wrap })).toMatch(/an order was doubled/);
  });

  test("a timeout taken for a refusal", async () => {
    const wrap = afterUnknown(() => ({ status: "refused", reason: "unavailable", message: "Timed out" }));
    expect(await firstFaults({ wrap })).toMatch(/an order was doubled: \w+ already has one resting/);
  });

  test("fills counted again when they repeat", async () => {
    vi.spyOn(Journal.prototype, "hasFill").mockReturnValue(false);
    expect(await firstFaults()).not.toBe("");
  });
});
