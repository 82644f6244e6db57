import { afterEach, describe, expect, test, vi } from "vitest";
import { appended, logOf } from "../../src/live/engine/log.ts";
import { Fleet } from "../../src/live/fleet.ts";
import { Runner } from "../../src/live/shell/runner.ts";
import { FAULT_KINDS } from "./support/incidents.ts";
import { simulate } from "./support/simulation.ts";

const BATCHES = [1, 51];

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

// Each of these once failed, by a coincidence that no shorter test sets up.
test.each([
  100475, 100518, 301359, 301980, 303661, 305889, 306635, 312954, 313293, 314795, 321981, 324544, 325336, 326917,
  329576, 338707, 401541, 401718, 402983, 449469, 452469, 460989, 464504,
])("nor in seed %i", async (seed) => {
  expect((await simulate(seed)).faults).toEqual([]);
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

  /** Changes the pair that an event is about, once the engine has taken the event. */
  function afterEvents(changes) {
    const { send } = Runner.prototype;
    vi.spyOn(Runner.prototype, "send").mockImplementation(function (input) {
      send.call(this, input);
      const pair = input.type in changes && this.state.pairs.get(input.symbol);
      if (pair) Object.assign(pair, changes[input.type](pair));
    });
  }

  test("facts kept as flags, which an edit loses", async () => {
    afterEvents({ bot: ({ log: { end } }) => ({ log: logOf({ ...end, facts: { ...end.facts, entries: {} } }) }) });
    expect(await firstFaults({ kinds: ["edits"] })).toMatch(/an order was doubled: \w+ has already filled/);
  });

  test("a pair written back after an await, over what happened meanwhile", async () => {
    const before = new Map();
    afterEvents({
      committed: (pair) => void before.set(pair.symbol, pair.log),
      placed: (pair) => ({ log: before.get(pair.symbol) }),
    });
    expect(await firstFaults({ kinds: ["network"] })).toMatch(/an order was doubled|burrow sees|the bot ends as/);
  });

  test("one reply believed", async () => {
    const believe = ({ position, log }) => {
      const { size = 0, entryPrice = 0 } = position.shown ?? {};
      const adoption = { kind: "adoption", size, entryPrice, timeMs: log.end.lastFillMs };
      return (
        position.status === "suspect" && { log: appended(log, adoption), position: { ...position, status: "synced" } }
      );
    };
    afterEvents({ "pair-read": believe });
    expect(await firstFaults({ kinds: ["wrongReadings"] })).toMatch(/the position has no|an order was doubled/);
  });

  test("a status that is worked out apart from the permissions", async () => {
    const { bots } = Fleet.prototype;
    vi.spyOn(Fleet.prototype, "bots").mockImplementation(function (selection) {
      const plain = { state: "running", status_text: "Running" };
      return bots.call(this, selection).map((bot) => (bot.is_runing ? { ...bot, ...plain } : bot));
    });
    expect(await firstFaults({ kinds: ["refusals"] })).toMatch(/a bot that can place no entry shows as running/);
  });
});
