import { toPrice, toQuantity } from "../../../src/core/instrument.ts";
import { DAY_MINUTES, MINUTE_MS } from "../../../src/core/time.ts";
import { SYNTHETIC_SEED, syntheticInstrument, syntheticMinutes } from "../../../src/data/synthetic.ts";
import { keyOfClientId } from "../../../src/exchanges/client-id.ts";
import { seededRandom } from "../../../src/platform/random.ts";
import { sharedMarket } from "../../support/cases.ts";
import { lacksShared } from "../../support/shared.ts";
import { ACTIONS, calm, READS } from "./faulty-exchange.ts";
import { ACCOUNT, BY, World, type WorldOptions } from "./world.ts";

const SYMBOLS = ["LINKUSDT", "DOGEUSDT"];
const WARMUP_MINUTES = 200;
const CALM_MINUTES = 17;
const OUTAGE_MINUTES = 8;
/** The last outage goes on for this long into the calm. */
const LINGERING_MINUTES = 6;
/** Without these, a burrow that has just started can work out no order. */
const NEEDED_TO_START = ["instrument", "candles", "positions", "openOrders"];

export interface SimulationOptions extends Pick<WorldOptions, "wrap"> {
  /** Days of candles. */
  days?: number;
  /** Minutes of candles that the exchange plays in each of its own minutes. 1 is real time. */
  pace?: number;
}

/** Real candles where the shared data is at hand, and generated ones elsewhere. */
function marketOf(symbol: string) {
  if (!lacksShared("market")) return sharedMarket("binance", symbol);
  const first = Date.parse("2026-01-01") / MINUTE_MS;
  const minutes = syntheticMinutes(SYNTHETIC_SEED, symbol, first, first + 36 * DAY_MINUTES);
  return { instrument: syntheticInstrument(symbol), minutes };
}

function candleAt({ instrument, minutes }, from: number, count: number, openMs: number) {
  const part = (column) => column.subarray(from, from + count);
  const ticks = [
    minutes.open[from],
    Math.max(...part(minutes.high)),
    Math.min(...part(minutes.low)),
    minutes.close[from + count - 1],
  ];
  const [open, high, low, close] = ticks.map((value) => toPrice(value, instrument));
  return { openMs, open, high, low, close, volume: 1 };
}

function randomStrategy(random, symbol: string, reach: number) {
  const pick = (...choices) => choices[Math.floor(random() * choices.length)];
  const average = (offset: number) => ({
    type: pick("SMA", "EMA"),
    len: pick(2, 3, 5),
    multiplier: 1 + offset * reach,
  });
  const exits = { ma_close_long: average(0.2), ma_close_short: average(-0.2), distance_filter: pick(0, 0, 0.3) };
  const ladder = (side: number) => [1, 2, 3].map((rung) => average(side * rung * 0.7));
  const strategy = pick("mrs2", "mrs3", "mrs3", "zigzag", "dc");
  const [stop, target] = [pick(0, 0, 300 * reach), pick(0, 0, 200 * reach)];
  return {
    name: symbol,
    basic: { strategy, symbol, time_frame: pick("2m", "3m", "5m") },
    options: { stop_loss_long: stop, stop_loss_short: stop, take_profit_long: target, take_profit_short: target },
    mrs2: { ma_long: average(-1), ma_short: average(1), ...exits, allow_close_by_market_order: pick(true, false) },
    mrs3: { ma_long: ladder(-1), ma_short: ladder(1), ...exits },
    zigzag: { depth: pick(2, 3), detection: 2 },
  };
}

/** One of the things that can happen between two prices. */
function misfortune(world: World, random) {
  const { engine, clock, weather, fleet } = world;
  const symbol = SYMBOLS[Math.floor(random() * SYMBOLS.length)];
  const { price, instrument, size } = engine.pair(symbol);
  const side = random() < 0.5 ? "buy" : "sell";
  const quantity = toQuantity(Math.ceil((50 + random() * 500) / price / instrument.qty_step), instrument);
  const byHand = { clientId: `hand${engine.orders.length}`, symbol, side, quantity };
  const bot = { account: ACCOUNT, strategy: symbol };
  const call = (work: () => Promise<unknown>) => world.isRunning && work().catch(() => {});
  const farTicks = Math.round((price * (side === "buy" ? 0.6 : 1.6)) / instrument.tick_size);
  const choices = [
    () => world.kill(),
    () => Object.assign(weather, { bannedUntilMs: clock.now() + random() * 4 * MINUTE_MS }),
    () => Object.assign(weather, { silentUntilMs: clock.now() + random() * 6 * MINUTE_MS }),
    () => engine.place({ ...byHand, type: "market" }),
    () => engine.place({ ...byHand, type: "limit", price: toPrice(farTicks, instrument) }),
    () =>
      engine.place({
        ...byHand,
        type: "market",
        side: size > 0 ? "sell" : "buy",
        quantity: Math.abs(size),
        reduceOnly: true,
      }),
    () => engine.cancel(Object.values(world.resting(symbol))[0]?.clientId),
    () => engine.payFunding(symbol, 0.0001),
    () => call(() => fleet.closePositions(bot, BY)),
    () => call(() => fleet.marketOrder(ACCOUNT, symbol, { side, size: quantity, reduceOnly: false }, BY)),
    () => call(() => fleet.pause(bot, { ...BY, cancelEntries: random() < 0.5 })),
    () => world.setDiskFull(true),
  ];
  choices[Math.floor(random() * choices.length)]();
}

/** Lets what a misfortune began come to an end. */
async function recover(world: World) {
  world.setDiskFull(false);
  if (!world.isRunning) await world.start();
  const { fleet } = world;
  for (const bot of fleet.bots()) if (!bot.is_runing) fleet.play(bot, BY).catch(() => {});
}

function lackingExits(world: World, symbol: string): string[] {
  const { size } = world.engine.pair(symbol);
  if (size === 0) return [];
  const { stop_loss: stopLoss, ...others } = world.resting(symbol);
  const covers = (order) =>
    order && order.side === (size > 0 ? "sell" : "buy") && order.quantity - order.filled > Math.abs(size) - 1e-9;
  const needsStopLoss = world.parts.settings.strategies.find(symbol).options.stop_loss_long > 0;
  return [
    ...(Object.values(others).some(covers) ? [] : ["the position has no exit"]),
    ...(needsStopLoss && !covers(stopLoss) ? ["the position has no stop loss"] : []),
  ];
}

/** With one endpoint down and nothing else wrong, a position has its exits or, where it cannot, its bot shows so. */
function outageFaults(world: World, wasUnderWay: boolean): string[] {
  return [...world.outages.keys()].flatMap((endpoint) => {
    const isVital = ACTIONS.includes(endpoint) || (!wasUnderWay && NEEDED_TO_START.includes(endpoint));
    return SYMBOLS.flatMap((symbol) => {
      const [bot] = world.fleet.bots({ symbol });
      if (isVital && (bot.unmanaged || bot.out_of_sync || bot.state !== "running")) return [];
      return lackingExits(world, symbol).map((lack) => `${symbol}: while ${endpoint} is down, ${lack}`);
    });
  });
}

function finalFaults(world: World): string[] {
  const { engine, fleet } = world;
  const near = (a: number, b: number) => Math.abs(a - b) <= 1e-6 * Math.max(Math.abs(a), Math.abs(b));
  const faults = world.lines.filter((line) => line.error).map((line) => `a cycle threw: ${line.error.stack}`);
  for (const symbol of SYMBOLS) {
    const pair = engine.pair(symbol);
    const [{ position, orders }] = fleet.holdings({ symbol });
    const [bot] = fleet.bots({ symbol });
    const check = (isSo: boolean, text: string) => isSo || faults.push(`${symbol}: ${text}`);
    const size = position ? position.Size * (position.Side === "Buy" ? 1 : -1) : 0;
    check(near(size, pair.size), `burrow sees a position of ${size}, and the exchange has ${pair.size}`);
    check(!position || near(position.EntryPrice, pair.entryPrice), "the entry price differs");

    const seen = orders.map((order) =>
      [order.client_id, order.Price ?? order.TriggerPrice, order.remainingSize.toFixed(6)].join(),
    );
    const real = pair.open.map((order) =>
      [order.clientId, order.price, (order.quantity - order.filled).toFixed(6)].join(),
    );
    check(
      seen.sort().join(" ") === real.sort().join(" "),
      `burrow sees the orders ${seen}, and the exchange has ${real}`,
    );
    check(bot.state === "running" && !bot.unmanaged && !bot.out_of_sync, `the bot ends as "${bot.status_text}"`);

    for (const lack of lackingExits(world, symbol)) check(false, lack);
    const exits = Object.values(world.resting(symbol)).filter((order) => order.reduceOnly);
    check(size !== 0 || exits.length === 0, "an exit has outlived its position");

    const recorded = new Set(fleet.fills([ACCOUNT], { symbol }).fills.map((fill) => fill.fill_id));
    const missed = engine.fills.filter(
      (fill) => fill.symbol === symbol && keyOfClientId(fill.clientId) && !recorded.has(fill.id),
    );
    check(missed.length === 0, `${missed.length} of its fills were never recorded`);
  }
  return faults;
}

/**
 * Runs two bots through candles with faults of every kind, then lets the faults stop. The seed decides everything.
 * Answers what went wrong, which is nothing for a sound engine.
 */
export async function simulate(seed: number, { days = 2, pace = 45, wrap }: SimulationOptions = {}) {
  const world = new World({ seed, likeBinance: seed % 2 === 0, wrap });
  const { clock, engine, random, weather } = world;
  const length = Math.ceil((days * DAY_MINUTES) / pace);
  const startMs = clock.now();
  const tapes = SYMBOLS.map((symbol) => {
    const market = marketOf(symbol);
    const warmupPace = Math.min(pace, 15);
    const room = market.minutes.close.length - (length + 1) * pace - WARMUP_MINUTES * warmupPace;
    const from = WARMUP_MINUTES * warmupPace + Math.floor(random() * room);
    const past = Array.from({ length: WARMUP_MINUTES }, (_, index) => {
      const back = WARMUP_MINUTES - index;
      return candleAt(market, from - back * warmupPace, warmupPace, startMs - back * MINUTE_MS);
    });
    engine.list(symbol, market.instrument, past.at(-1).close, past);
    return (minute: number) => candleAt(market, from + minute * pace, pace, startMs + minute * MINUTE_MS);
  });
  await world.start();
  for (const symbol of SYMBOLS) world.saveStrategy(randomStrategy(random, symbol, 0.0008 * Math.sqrt(pace)));
  await world.pass();

  for (const fault of Object.keys(weather)) {
    if (!fault.endsWith("Ms")) weather[fault] = random() < 0.3 ? 0 : random() * (fault === "kill" ? 0.003 : 0.15);
  }
  weather.blindLookup *= 6;
  const outageRandom = seededRandom(seed + 2e9);
  const endpoints = [...READS, ...ACTIONS];
  /** The fleet that had read everything when the latest outage began. */
  let underWay: unknown;
  for (let minute = 0; minute < length; minute++) {
    const left = length - minute;
    if (left % OUTAGE_MINUTES === 0) {
      world.outages.clear();
      underWay = world.fleet.bots().every((bot) => bot.last_sync_utc && bot.last_bar_time) && world.fleet;
      const endpoint = endpoints[Math.floor(outageRandom() * endpoints.length)];
      const manner = outageRandom() < 0.5 ? "refuses" : "hangs";
      if (left === OUTAGE_MINUTES || outageRandom() < 0.3) world.outages.set(endpoint, manner);
    }
    const candles = tapes.map((tape) => tape(minute));
    for (let step = 0; step < 3; step++) {
      await clock.advanceTo(startMs + minute * MINUTE_MS + (step + random()) * 20_000);
      if (random() < 0.08) misfortune(world, random);
      else if (random() < 0.15) await recover(world);
      for (const [index, { open, high, low, close }] of candles.entries()) {
        const { instrument } = engine.pair(SYMBOLS[index]);
        const thin = toQuantity(Math.ceil((random() * 600) / close / instrument.qty_step), instrument);
        const price = (close >= open ? [low, high, close] : [high, low, close])[step];
        engine.trade(SYMBOLS[index], price, random() < 0.3 ? thin : undefined);
      }
    }
    await clock.advanceTo(startMs + (minute + 1) * MINUTE_MS);
    for (const [index, candle] of candles.entries()) engine.closeMinute(SYMBOLS[index], candle);
  }

  Object.assign(weather, calm());
  await world.pass(MINUTE_MS);
  await recover(world);
  await world.pass(LINGERING_MINUTES * MINUTE_MS + 20_000);
  const inOutage = outageFaults(world, underWay === world.fleet);
  world.outages.clear();
  await world.pass((CALM_MINUTES - LINGERING_MINUTES) * MINUTE_MS);
  const faults = [...world.violations, ...inOutage, ...finalFaults(world)];
  world.kill();
  world.parts.database.close();
  return { faults, fills: engine.fills.length, actions: world.actions.length, log: world.lines };
}
