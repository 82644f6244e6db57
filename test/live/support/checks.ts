import { emptyBars } from "../../../src/core/bars.ts";
import { Indicators } from "../../../src/core/indicators.ts";
import { toTicks } from "../../../src/core/instrument.ts";
import { prepareBreakout } from "../../../src/core/strategies/pivots.ts";
import { barOpenAtOrBefore, MINUTE_MS, parseTimeFrame } from "../../../src/core/time.ts";
import { ATTACHED_STOP_KEY, keyOfClientId, shortKey } from "../../../src/exchanges/client-id.ts";
import { ACTIONS } from "./faulty-exchange.ts";
import { DUST, fillsOfPosition, signOf, unfilled } from "./order-audit.ts";
import { LARGEST_ENTRY_SHARE, type StrategyFile, WITH_RESTING_EXIT } from "./strategy-file.ts";
import { ACCOUNT, type World } from "./world.ts";

// What is right is worked out from the matching engine and the settings. burrow is only asked what it shows its owner.

/** Without these, a burrow that has just started can work out no order. */
const NEEDED_TO_START = ["instrument", "candles", "positions", "openOrders"];
const NEEDED_FOR_NEW_TICK = ["instrument", "candles"];
/** Rules are read every quarter of an hour, and the last lasting fault goes on for another. */
const NEW_TICK_MS = 31 * MINUTE_MS;
/** A missing exit shows once it has been missing for a minute, which begins when its request has timed out. */
const SHOWN_WITHIN_MS = 80_000;
const LONGEST_RETRY_MS = 16 * MINUTE_MS;

const keyOf = (order) => keyOfClientId(order.clientId);
const ownOrders = ({ engine }: World, symbol: string) => engine.openOrders(symbol).filter(keyOf);
const botOf = ({ fleet }: World, { name, symbol }: StrategyFile) => fleet.bots({ strategy: name, symbol })[0];
const showsTrouble = (bot) => bot.unmanaged || bot.out_of_sync || bot.state !== "running";
const stopPercent = ({ settings }: StrategyFile, side: number) =>
  side > 0 ? settings.options.stop_loss_long : settings.options.stop_loss_short;

/** The journal has lost a rename, so the bot under the old name sees its position out, and says so. */
function endsUnderOldName({ fleet, engine }: World, { name, symbol }: StrategyFile): boolean {
  const isOld = (bot) => bot.strategy !== name && /file is missing/.test(bot.status_text);
  return engine.pair(symbol).size !== 0 && fleet.bots({ symbol }).some(isOld);
}

function entriesRefusedSince(world: World, symbol: string, sinceMs: number): boolean {
  const isEntry = (order) => order.symbol === symbol && !order.reduceOnly && keyOf(order) !== "manual";
  return world.refused.some(({ order, timeMs }) => timeMs >= sinceMs && isEntry(order));
}

/** How many bars a pivot takes depends on the prices, so by the exchange's own candles there may be none to exit at. */
function lacksPivot({ engine, clock }: World, { symbol, settings }: StrategyFile): boolean {
  if (settings.basic.strategy !== "zigzag") return false;
  const frame = parseTimeFrame(settings.basic.time_frame);
  const candles = engine.bars(symbol, frame, 0, clock.now() - frame.minutes * MINUTE_MS + 1);
  const bars = emptyBars(frame, candles[0].openMs / MINUTE_MS, candles.length);
  for (const column of ["open", "high", "low", "close"])
    bars[column].set(candles.map((candle) => toTicks(candle[column], engine.pair(symbol).instrument)));
  const { flat } = prepareBreakout(new Indicators(bars), settings.zigzag, settings.zigzag).lineOrders;
  return flat.some((order) => !order.isDefinedAt(candles.length - 1));
}

/** The strategy has no exit to give, and its bot shows that the position lacks one. */
const awaitsPivot = (world: World, file: StrategyFile) => lacksPivot(world, file) && botOf(world, file).unmanaged;

function lackingExits(world: World, file: StrategyFile): string[] {
  const { size } = world.engine.pair(file.symbol);
  const closing = ownOrders(world, file.symbol).filter((order) => signOf(order) * size < 0);
  const isStopLoss = (order) => ["stop_loss", ATTACHED_STOP_KEY].includes(keyOf(order));
  const lacks = (orders) => unfilled(orders) < Math.abs(size) - DUST;
  const needsExit = WITH_RESTING_EXIT.includes(file.settings.basic.strategy) && !awaitsPivot(world, file);
  return [
    ...(needsExit && lacks(closing.filter((order) => !isStopLoss(order))) ? ["the position has no exit"] : []),
    ...(stopPercent(file, size) > 0 && lacks(closing.filter(isStopLoss)) ? ["the position has no stop loss"] : []),
  ];
}

const RUNGS = [1, 2, 3, 4, 5].map((rung) => ({
  entry: shortKey(`Rung #${rung}`),
  half: shortKey(`Half of rung #${rung}`),
}));

/** The stateful strategy sells half of each rung at its target, and no more whatever happens to burrow. */
export function watchPartialExits({ engine, audit }: World) {
  engine.subscribe((event) => {
    const rung = event.type === "fill" && RUNGS.find(({ half }) => half === keyOf(event.fill));
    if (!rung) return;
    const { symbol } = event.fill;
    const fills = fillsOfPosition(engine, symbol);
    // A rung can fill across two positions, and an exit for its first part can be on its way meanwhile.
    const rungOrders = new Set(fills.filter((fill) => keyOf(fill) === rung.entry).map((fill) => fill.clientId));
    const bought = [...rungOrders].reduce((sum, clientId) => sum + engine.find(clientId).filled, 0);
    const sold = fills.reduce((sum, fill) => sum + (keyOf(fill) === rung.half ? fill.quantity : 0), 0);
    if (bought > 0 && sold > 0.55 * bought + engine.pair(symbol).instrument.qty_step)
      audit.violate(symbol, `a partial exit was doubled: it sold ${sold} of a rung of ${bought}`);
  });
}

/** Each of the stateful strategy's entries brings a stop for all of it. */
function lacksOwnStops(world: World, { symbol, settings }: StrategyFile, sinceMs: number): boolean {
  const { engine, audit } = world;
  const fills = fillsOfPosition(engine, symbol);
  const isItsOwn = (fill) =>
    keyOf(fill) !== "manual" && engine.find(fill.clientId).createdMs > Math.max(sinceMs, audit.editedMs);
  if (settings.basic.strategy !== "stateful" || fills.length === 0 || !fills.every(isItsOwn)) return false;
  const stops = ownOrders(world, symbol).filter((order) => order.type === "stop" && order.reduceOnly);
  return unfilled(stops.filter((order) => keyOf(order) !== "stop_loss")) < Math.abs(engine.pair(symbol).size) - DUST;
}

/** Judges, from now on, what a wrong reading or a wrong base would make burrow do. */
export function watchAccount(world: World) {
  const { engine, audit } = world;
  let mostWallet = engine.wallet;
  engine.subscribe((event) => {
    mostWallet = Math.max(mostWallet, engine.wallet);
    if (event.type !== "order" || event.order.type !== "limit" || event.order.reduceOnly || !keyOf(event.order)) return;
    const { symbol, quantity, filled, price, status } = event.order;
    const worth = (quantity - filled) * price;
    if (status === "open" && worth > LARGEST_ENTRY_SHARE * mostWallet)
      audit.violate(symbol, `an entry of ${Math.round(worth)} USDT is larger than the wallet allows`);
  });
}

function accountFaults(world: World): string[] {
  return [
    ...(world.fleet.limits(ACCOUNT).daily_loss_reached ? ["the daily loss limit was reached without a loss"] : []),
    ...world.notices.filter((text) => /close_by_margin fired/.test(text)).slice(0, 1),
  ];
}

/**
 * With one lasting fault and nothing else wrong, a position has its exits or, where the fault prevents that, its bot
 * shows so. So does a bot whose entries are all refused.
 */
export function lastingFaults(world: World, files: StrategyFile[], underWaySinceMs: number | undefined): string[] {
  const { outages, refusals, wrongReadings, clock } = world;
  const [down] = outages.keys();
  const [refusedType] = refusals.keys();
  const [wrong] = wrongReadings.keys();
  if (!(down ?? refusedType ?? wrong)) return [];
  const during = down ? `${down} is down` : wrong ? `${wrong} reads wrong` : `${refusedType} orders are refused`;
  return files.flatMap((file) => {
    if (endsUnderOldName(world, file)) return [];
    const hasNewTick = clock.now() - (world.ticksChangedMs.get(file.symbol) ?? 0) < NEW_TICK_MS;
    // A bot whose file came back after it had ended starts anew, as after a restart.
    const hasEnded = ({ timeMs, source, text }) =>
      timeMs >= underWaySinceMs && source === file.symbol && text === "The bot has ended";
    const wasUnderWay = underWaySinceMs !== undefined && !world.lines.some(hasEnded);
    const needed = wasUnderWay ? (hasNewTick ? NEEDED_FOR_NEW_TICK : []) : NEEDED_TO_START;
    const preventsExits = refusedType || ACTIONS.includes(down) || needed.includes(down);
    const isShown = showsTrouble(botOf(world, file));
    const isTooNew = world.engine.fills.some(
      ({ symbol, timeMs }) => symbol === file.symbol && clock.now() - timeMs < SHOWN_WITHIN_MS,
    );
    const faults = preventsExits && (isShown || isTooNew) ? [] : lackingExits(world, file);
    const isIdle = world.engine.pair(file.symbol).size === 0 && ownOrders(world, file.symbol).length === 0;
    const namesRefusal = isShown || /refused/.test(botOf(world, file).status_text);
    // At a still price these strategies go on wanting an entry until their bar ends, where the others' signals pass.
    const { strategy, time_frame } = file.settings.basic;
    const barMs = barOpenAtOrBefore(Math.floor(clock.now() / MINUTE_MS), parseTimeFrame(time_frame)) * MINUTE_MS;
    const sinceMs = Math.max(barMs, clock.now() - (WITH_RESTING_EXIT.includes(strategy) ? 5 * MINUTE_MS : 20_000));
    if (refusedType && isIdle && !namesRefusal && entriesRefusedSince(world, file.symbol, sinceMs))
      faults.push("a bot that can place no entry shows as running");
    return faults.map((fault) => `${file.symbol}: while ${during}, ${fault}`);
  });
}

function viewFaults(world: World, { symbol }: StrategyFile, recordedFromMs: number): string[] {
  const { engine, fleet } = world;
  const pair = engine.pair(symbol);
  const [{ position, orders }] = fleet.holdings({ symbol });
  const near = (a: number, b: number) => Math.abs(a - b) <= 1e-6 * Math.max(Math.abs(a), Math.abs(b));
  const size = position ? position.Size * (position.Side === "Buy" ? 1 : -1) : 0;
  const listed = (rows) =>
    rows
      .map(([id, price, left]) => [id, price, left.toFixed(6)].join())
      .sort()
      .join(" ");
  const seen = listed(orders.map((order) => [order.client_id, order.Price ?? order.TriggerPrice, order.remainingSize]));
  const real = listed(pair.open.map((order) => [order.clientId, order.price, order.quantity - order.filled]));
  const recorded = new Set(fleet.fills([ACCOUNT], { symbol }).fills.map((fill) => fill.fill_id));
  const missed = engine.fills.filter(
    (fill) => fill.symbol === symbol && keyOf(fill) && fill.timeMs > recordedFromMs && !recorded.has(fill.id),
  );
  return [
    !near(size, pair.size) && `burrow sees a position of ${size}, and the exchange has ${pair.size}`,
    position && !near(position.EntryPrice, pair.entryPrice) && "the entry price differs",
    seen !== real && `burrow sees the orders ${seen}, and the exchange has ${real}`,
    missed.length > 0 &&
      `${missed.length} of its fills were never recorded, from ${new Date(missed[0].timeMs).toISOString()}`,
  ];
}

function orderFaults(world: World, file: StrategyFile, attachesStopLoss: boolean): string[] {
  const { size } = world.engine.pair(file.symbol);
  const orders = ownOrders(world, file.symbol);
  const exits = orders.filter((order) => order.reduceOnly);
  const ofKey = (key: string) => exits.filter((order) => keyOf(order) === key);
  const isBare = (order) =>
    !order.reduceOnly && order.type === "limit" && stopPercent(file, signOf(order)) > 0 && !order.stopLoss;
  const [oversized] = exits.map(keyOf).filter((key) => unfilled(ofKey(key)) > Math.abs(size) + DUST);
  return [
    ...lackingExits(world, file),
    exits.some((order) => signOf(order) * size >= 0) && "an exit has outlived its position",
    size !== 0 && oversized && `${oversized} is larger than the position`,
    ofKey("stop_loss").length > 0 &&
      ofKey(ATTACHED_STOP_KEY).length > 0 &&
      "an attached stop rests beside the bot's own",
    attachesStopLoss && orders.some(isBare) && "an entry rests without its attached stop",
  ];
}

/** Whether something that outlasts the faults keeps the bot from adding, and its status names that. */
function hasStandingCause(world: World, { symbol, settings }: StrategyFile, status: string): boolean {
  const { basic, options } = settings;
  const { isolated, limitMaximum } = world.engine.pair(symbol);
  return [
    !basic.use_long && !basic.use_short,
    entriesRefusedSince(world, symbol, world.clock.now() - LONGEST_RETRY_MS) && /refus/i.test(status),
    (options.pause_trading_after_loss || options.pause_trading_after_profit) && /pause/i.test(status),
    isolated && /isolated|margin mode/i.test(status),
    limitMaximum && /largest|maximum/i.test(status),
  ].some(Boolean);
}

/** What is still wrong long after the last fault. */
export function finalFaults(world: World, files: StrategyFile[], { recordedFromMs, attachesStopLoss }): string[] {
  const bots = world.fleet.bots();
  const ofPair = (file: StrategyFile) => {
    if (endsUnderOldName(world, file)) return viewFaults(world, file, recordedFromMs);
    const bot = botOf(world, file);
    const isWell =
      bot.state === "running" || (bot.state === "exits_only" && hasStandingCause(world, file, bot.status_text));
    return [
      ...viewFaults(world, file, recordedFromMs),
      ...orderFaults(world, file, attachesStopLoss),
      lacksOwnStops(world, file, recordedFromMs) && "the position lacks the stops that its entries brought",
      (!isWell || (bot.unmanaged && !lacksPivot(world, file)) || bot.out_of_sync) &&
        `the bot ends as "${bot.status_text}"`,
    ];
  };
  return [
    ...accountFaults(world),
    ...(bots.length === files.length + files.filter((file) => endsUnderOldName(world, file)).length
      ? []
      : [`the bots are ${bots.map((bot) => `${bot.strategy} on ${bot.symbol}`)}`]),
    ...files.flatMap((file) => ofPair(file).flatMap((fault) => (fault ? `${file.symbol}: ${fault}` : []))),
  ];
}

/** What must not have happened at any time. */
export function pastFaults(world: World): string[] {
  return [...world.violations, ...world.lines.flatMap(({ error }) => (error ? `burrow threw: ${error.stack}` : []))];
}

/** A wrong reading at a still price sets off no rule of the account, and costs no position its exits. */
export const wrongReadingFaults = (world: World, files: StrategyFile[]) => [
  ...lastingFaults(world, files, world.clock.now()),
  ...accountFaults(world),
];
