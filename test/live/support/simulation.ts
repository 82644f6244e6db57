import { setImmediate as nextTurn } from "node:timers/promises";
import { DAY_MINUTES, MINUTE_MS } from "../../../src/core/time.ts";
import { seededRandom } from "../../../src/platform/random.ts";
import {
  finalFaults,
  lastingFaults,
  pastFaults,
  watchAccount,
  watchPartialExits,
  wrongReadingFaults,
} from "./checks.ts";
import { calm } from "./faulty-exchange.ts";
import { DISTANT_RULES, FAULT_KINDS, Incidents } from "./incidents.ts";
import { listPair, onTick, quantityWorth } from "./simulated-market.ts";
import { SimulatedScript } from "./simulated-script.ts";
import { StrategyFile } from "./strategy-file.ts";
import { World, type WorldOptions } from "./world.ts";

const SYMBOLS = ["LINKUSDT", "DOGEUSDT"];
const LASTING_FAULT_MINUTES = 8;
/** The last lasting fault goes on for this long after the others have stopped. */
const LINGERING_MINUTES = 6;
const CALM_MINUTES = 11;
const WRONG_READING_MINUTES = 3;

export interface SimulationOptions extends Pick<WorldOptions, "wrap"> {
  /** Days of candles. */
  days?: number;
  /** Minutes of candles that the exchange plays in each of its own minutes. 1 is real time. */
  pace?: number;
  /** Of `FAULT_KINDS`. By default a seed draws its own, so that in some seeds each kind strikes often. */
  kinds?: string[];
  /** Both bots run it, in place of built-in strategies. */
  script?: { name: string; source: string };
}

function kindsOf(seed: number): string[] {
  const random = seededRandom(seed + 2e9);
  return FAULT_KINDS.filter((kind) => random() < ({ network: 0.8, kills: 0.8, lostDatabase: 0.25 }[kind] ?? 0.55));
}

function startWeather({ weather, random }: World, kinds: Set<string>) {
  for (const fault of Object.keys(weather).filter((name) => !name.endsWith("Ms"))) {
    const [kind, most] = fault === "kill" ? ["kills", 0.003] : ["network", 0.15];
    weather[fault] = !kinds.has(kind) || random() < 0.3 ? 0 : random() * most;
  }
  weather.blindLookup *= 6;
}

/** Three prices, with a chance of an incident before each, and then the candle closes. */
async function playMinute(world: World, incidents: Incidents, candles) {
  const { clock, engine, random } = world;
  const [{ openMs }] = candles;
  for (let step = 0; step < 3; step++) {
    await clock.advanceTo(openMs + (step + random()) * 20_000);
    if (random() < 0.12) incidents.strike();
    else if (random() < 0.18) await incidents.recover();
    for (const [index, { open, high, low, close }] of candles.entries()) {
      const symbol = SYMBOLS[index];
      const price = onTick(world, symbol, (close >= open ? [low, high, close] : [high, low, close])[step]);
      engine.trade(symbol, price, random() < 0.3 ? quantityWorth(world, symbol, random() * 400) : undefined);
    }
  }
  await clock.advanceTo(openMs + MINUTE_MS);
  for (const [index, candle] of candles.entries()) engine.closeMinute(SYMBOLS[index], candle);
}

/**
 * Runs two bots through candles with faults of many kinds, then lets the faults stop. The seed decides everything.
 * Answers what went wrong, which is nothing for a sound engine.
 */
export async function simulate(seed: number, options: SimulationOptions = {}) {
  const { days = 2, pace = 45, wrap, script } = options;
  const kinds = new Set(options.kinds ?? kindsOf(seed));
  const attachesStopLoss = kinds.has("attachedStops");
  // Only Binance gives all that a script can read.
  const exchange = script && "binance";
  const world = new World({
    seed,
    exchange,
    likeBinance: seed % 2 === 0,
    attachesStopLoss,
    account: DISTANT_RULES,
    wrap,
  });
  const { engine, random } = world;
  const minutes = Math.ceil((days * DAY_MINUTES) / pace);
  const markets = SYMBOLS.map((symbol) => listPair(world, symbol, minutes, pace));
  for (const symbol of kinds.has("maxima") ? SYMBOLS : []) {
    const maximum = () => quantityWorth(world, symbol, 600 + random() * 600);
    Object.assign(engine.pair(symbol), { limitMaximum: maximum(), marketMaximum: maximum() });
  }
  watchAccount(world);
  watchPartialExits(world);
  const reach = 0.0008 * Math.sqrt(pace);
  const scripted = script && new SimulatedScript(world, script, reach, SYMBOLS[0]);
  await world.start();
  const files = SYMBOLS.map((symbol) => new StrategyFile(world, symbol, reach, scripted?.section));
  const incidents = new Incidents(world, files, kinds);
  await world.pass();

  startWeather(world, kinds);
  /** The fleet that had read everything when the latest lasting fault began. */
  let underWay: unknown;
  let lastingSinceMs = 0;
  for (let minute = 0; minute < minutes; minute++) {
    const left = minutes - minute;
    if (left % LASTING_FAULT_MINUTES === 0) {
      underWay = world.fleet.bots().every((bot) => bot.last_sync_utc && bot.last_bar_time) && world.fleet;
      lastingSinceMs = world.clock.now();
      if (left > LASTING_FAULT_MINUTES) incidents.changeLastingFault(0.5);
      else incidents.changeLastingFault(1, ["outages", "refusals"]);
    }
    await playMinute(
      world,
      incidents,
      markets.map((candleOf) => candleOf(minute)),
    );
  }

  Object.assign(world.weather, calm());
  await world.pass(MINUTE_MS);
  await incidents.recover();
  await world.pass(LINGERING_MINUTES * MINUTE_MS + 20_000);
  const faults = lastingFaults(world, files, underWay === world.fleet ? lastingSinceMs : undefined);
  incidents.endLastingFault();
  await world.pass(MINUTE_MS);
  await incidents.recover();
  // A bot that was still starting shows only now that it waits to be played.
  await world.pass(2 * MINUTE_MS);
  incidents.play();
  await world.pass((CALM_MINUTES - 3) * MINUTE_MS);
  // So does a strategy whose rename the journal lost, once the bot under its old name has ended.
  if (world.fleet.bots().some((bot) => bot.strategy !== bot.symbol && /waits for play_bot/.test(bot.status_text))) {
    incidents.play();
    await world.pass(3 * MINUTE_MS);
  }
  faults.push(...finalFaults(world, files, { recordedFromMs: incidents.recordedFromMs, attachesStopLoss }));
  faults.push(...(scripted?.finalFaults(files, incidents.recordedFromMs) ?? []));

  if (kinds.has("wrongReadings") && faults.length === 0) {
    incidents.beginWrongReading();
    await world.pass(WRONG_READING_MINUTES * MINUTE_MS);
    faults.push(...wrongReadingFaults(world, files));
  }
  world.kill();
  world.parts.database.close();
  // Native statements are freed only between turns of the event loop.
  await nextTurn();
  const counts = { fills: engine.fills.length, actions: world.actions.length };
  return { faults: [...pastFaults(world), ...faults], kinds: [...kinds], ...counts, log: world.lines };
}
