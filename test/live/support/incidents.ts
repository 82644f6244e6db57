import { MINUTE_MS } from "../../../src/core/time.ts";
import { keyOfClientId } from "../../../src/exchanges/client-id.ts";
import type { Database } from "../../../src/platform/database.ts";
import { ACTIONS, READS } from "./faulty-exchange.ts";
import { onTick, quantityWorth } from "./simulated-market.ts";
import { pickFrom, type StrategyFile } from "./strategy-file.ts";
import { ACCOUNT, BY, type World } from "./world.ts";

export const FAULT_KINDS = [
  ...["network", "kills", "outages", "fullDisk", "byHand", "callers", "edits", "renames", "transfers", "rules"],
  ...["leverage", "wrongReadings", "refusals", "maxima", "attachedStops", "lostDatabase"],
];

const [LEAST_WALLET, MOST_WALLET] = [3_000, 20_000];
/** The true balance never comes near these, so either rule fires only on a wrong reading or a wrong base. */
export const DISTANT_RULES = {
  close_by_margin: { enabled: true, loss_balance: 1_000, profit_balance: 50_000 },
  limits: { max_daily_loss_percent: 40 },
};

const scaled = (factor: number) => (balance) => ({
  wallet: balance.wallet * factor,
  margin: balance.margin * factor,
  available: balance.available * factor,
});
const changing = (change) => (rows) => rows.map((row) => ({ ...row, ...change(row) }));
const WRONG_READINGS = [
  ["positions", () => []],
  ["positions", () => []],
  ["positions", (rows) => rows.slice(1)],
  ["positions", changing(({ size }) => ({ size: 2 * size }))],
  ["positions", changing(({ size }) => ({ size: -size }))],
  ["positions", changing(({ entryPrice }) => ({ entryPrice: 2 * entryPrice }))],
  ["balance", scaled(0)],
  ["balance", scaled(0.05)],
  ["balance", scaled(20)],
  ["openOrders", () => []],
  ["openOrders", (rows) => rows.filter((row) => row.type !== "stop")],
  ["fills", () => []],
  ["fills", (rows) => rows.slice(0, -1)],
  ["cashFlows", () => []],
];

/** Everything that a seed does to burrow, other than moving the price. */
export class Incidents {
  /** Fills before this may be missing from burrow's records, with the database that held them. */
  recordedFromMs = 0;
  private readonly world: World;
  private readonly files: StrategyFile[];
  private readonly kinds: Set<string>;
  private olderCopy: Database | undefined;
  private isAccountEdited = false;
  private isDatabaseLost = false;

  constructor(world: World, files: StrategyFile[], kinds: Set<string>) {
    this.world = world;
    this.files = files;
    this.kinds = kinds;
  }

  /** One of the things that can happen between two prices. */
  strike() {
    const holding = this.files.filter(({ symbol }) => this.world.engine.pair(symbol).size !== 0);
    const file = this.pick([...this.files, ...holding, ...holding]);
    const choices = Object.entries(this.sudden(file)).flatMap(([kind, all]) => (this.kinds.has(kind) ? all : []));
    const incident = this.pick(choices);
    if (!incident) return;
    this.note(`${file.symbol}: ${incident.toString().replace(/\s+/g, " ").slice(0, 140)}`);
    incident();
  }

  /** Ends the lasting fault, and begins another with these odds. One wrong reading never follows another. */
  changeLastingFault(odds: number, kinds = ["outages", "refusals", "wrongReadings"]) {
    const { outages, refusals, wrongReadings, random } = this.world;
    // With no database, burrow has nothing to hold a wrong reading against.
    const mayReadWrong = wrongReadings.size === 0 && !this.kinds.has("lostDatabase");
    this.endLastingFault();
    const kind = this.pick(kinds.filter((each) => this.kinds.has(each) && (each !== "wrongReadings" || mayReadWrong)));
    if (random() >= odds) return;
    if (kind === "outages") outages.set(this.pick([...READS, ...ACTIONS]), this.pick(["refuses", "hangs"]));
    if (kind === "refusals")
      refusals.set(this.pick(["limit", "stop", "market"]), this.pick(["other", "too-many-orders"]));
    if (kind === "wrongReadings") this.beginWrongReading();
    else if (kind) this.note(`${kind}: ${[...outages, ...refusals]}`);
  }

  beginWrongReading() {
    const index = Math.floor(this.world.random() * WRONG_READINGS.length);
    const [endpoint, wrong] = WRONG_READINGS[index];
    this.world.wrongReadings.set(endpoint, (reply) => {
      const shown = wrong(reply);
      for (const row of endpoint === "positions" ? shown : []) this.world.audit.notePosition(row);
      return shown;
    });
    this.note(`wrong ${endpoint} (${index} of the list)`);
  }

  endLastingFault() {
    const { outages, refusals, wrongReadings } = this.world;
    if (outages.size + refusals.size + wrongReadings.size > 0) this.note("the lasting fault ends");
    for (const faults of [outages, refusals, wrongReadings]) faults.clear();
  }

  /** The owner frees the disk, mends the files, starts burrow and plays the bots. */
  async recover() {
    const { world } = this;
    if (world.parts.database.file) world.kill();
    world.setDiskFull(!world.isRunning);
    for (const file of this.files) file.mend();
    if (this.isAccountEdited) world.saveAccount(DISTANT_RULES);
    this.isAccountEdited = false;
    if (!world.isRunning) {
      // Nobody can know of an order that the journal lacks and the exchange does not list.
      if (world.parts.journalMark.isSet()) world.wrongReadings.delete("openOrders");
      this.note("start");
      await world.start();
    }
    // Until burrow has read the pairs again, it cannot know from when to ask for fills.
    if (this.isDatabaseLost) this.recordedFromMs = world.clock.now();
    this.isDatabaseLost &&= !world.fleet.bots().every((bot) => bot.last_sync_utc);
    this.play();
  }

  play() {
    const { fleet } = this.world;
    for (const bot of fleet.bots())
      if (!bot.is_runing || bot.state === "exits_only") fleet.play(bot, BY).catch(() => {});
  }

  private sudden(file: StrategyFile): Record<string, (() => unknown)[]> {
    const { world } = this;
    const { engine, clock, weather, fleet, random } = world;
    const { symbol } = file;
    const pair = engine.pair(symbol);
    const side = this.pick(["buy", "sell"]);
    const quantity = quantityWorth(world, symbol, 50 + random() * 500);
    const byHand = { clientId: `hand${engine.orders.length}`, symbol, side, quantity, type: "market" };
    const closing = { side: pair.size > 0 ? "sell" : "buy", quantity: Math.abs(pair.size), reduceOnly: true };
    const far = { type: "limit", price: onTick(world, symbol, pair.price * (side === "buy" ? 0.6 : 1.6)) };
    const bot = { account: ACCOUNT, strategy: file.name };
    const call = (work: () => Promise<unknown>) => world.isRunning && work().catch(() => {});
    const edit = () => file.edit();
    const editAndUndo = () => {
      file.edit();
      clock.after(random() * 40_000, () => file.undo());
    };
    return {
      kills: [() => world.kill(), () => world.kill()],
      network: [
        () => Object.assign(weather, { bannedUntilMs: clock.now() + random() * 4 * MINUTE_MS }),
        () => Object.assign(weather, { silentUntilMs: clock.now() + random() * 6 * MINUTE_MS }),
      ],
      fullDisk: [() => world.setDiskFull(true)],
      byHand: [
        () => engine.place(byHand),
        () => engine.place({ ...byHand, ...far }),
        () => engine.place({ ...byHand, ...closing }),
        () => engine.cancel(this.pick(pair.open.filter((order) => keyOfClientId(order.clientId)))?.clientId),
        () => engine.payFunding(symbol, 0.0001),
      ],
      callers: [
        () => call(() => fleet.closePositions(bot, BY)),
        () => call(() => fleet.marketOrder(ACCOUNT, symbol, { side, size: quantity, reduceOnly: false }, BY)),
        () => call(() => fleet.pause(bot, { ...BY, cancelEntries: random() < 0.5 })),
      ],
      edits: [
        ...[edit, editAndUndo].flatMap((one) => [one, one, one, one, one]),
        () => file.deleteByHand(),
        () => this.editAccount(),
      ],
      renames: [() => file.rename()],
      transfers: [() => this.transfer(), () => this.transfer()],
      rules: [() => this.changeRule(symbol)],
      leverage: [() => Object.assign(pair, { leverage: this.pick([1, 2, 50]) })],
      lostDatabase: [() => this.loseDatabase()],
    };
  }

  private editAccount() {
    const limit = this.pick([{ max_order_notional: 400 }, { max_total_notional: 1_500 }, { max_leverage: 0.1 }]);
    const limits = { ...DISTANT_RULES.limits, ...limit };
    this.isAccountEdited = true;
    this.pick([
      () => this.world.saveAccount({ ...DISTANT_RULES, limits }),
      () => this.world.saveAccount({ ...DISTANT_RULES, open_positions_limiter: 1 }),
      () => this.world.parts.settings.accounts.break(ACCOUNT, "line 1: not JSON"),
    ])();
  }

  /** A withdrawal leaves enough that no move of the price costs a large share of the rest. */
  private transfer() {
    const { engine, random } = this.world;
    const worth = (pair) => pair.price * pair.open.reduce((sum, order) => sum + order.quantity, Math.abs(pair.size));
    const least = [...engine.pairs.values()].reduce((sum, pair) => sum + worth(pair) / 2, LEAST_WALLET);
    engine.transfer(Math.round(least + random() * Math.max(0, MOST_WALLET - least) - engine.wallet));
  }

  /** A step only ever becomes finer, since exchanges keep open positions closable. */
  private changeRule(symbol: string) {
    const { instrument, price } = this.world.engine.pair(symbol);
    const times = (value: number, factor: number) => +(value * factor).toPrecision(1);
    const { tick_size, qty_step } = instrument;
    const change = this.pick([
      { tick_size: times(tick_size, tick_size < price / 20_000 ? 10 : 0.1) },
      { tick_size: times(tick_size, tick_size < price / 5_000 ? 10 : 0.1) },
      { qty_step: Math.max(0.0001, times(qty_step, 0.1)) },
      { min_notional: this.pick([5, 30]) },
    ]);
    Object.assign(instrument, change);
    if ("tick_size" in change) this.world.ticksChangedMs.set(symbol, this.world.clock.now());
  }

  private loseDatabase() {
    const { world, olderCopy } = this;
    if (!olderCopy && world.random() < 0.5) {
      this.olderCopy = world.copyDatabase();
      return;
    }
    this.note(olderCopy ? "an older database" : "no database");
    [this.isDatabaseLost, this.olderCopy] = [true, undefined];
    if (olderCopy || world.random() < 0.5) world.loseDatabase(olderCopy);
    else world.loseDatabaseWhileRunning();
  }

  private pick<Choice>(choices: readonly Choice[]): Choice {
    return pickFrom(this.world.random, choices);
  }

  private note(text: string) {
    this.world.lines.push({ timeMs: this.world.clock.now(), level: "info", source: "incident", text });
  }
}
