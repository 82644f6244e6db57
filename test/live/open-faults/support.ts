import { expect, onTestFinished } from "vitest";
import { keyOfClientId } from "../../../src/exchanges/client-id.ts";
import { flatPast, ladder, RULES, scene, trade } from "../support/scene.ts";
import { World, type WorldOptions } from "../support/world.ts";

export const HOUR_MS = 3_600_000;
export const ENTRIES = { long1: "1@98", long2: "1@96", long3: "1@94" };

function audited(world: World): World {
  onTestFinished(() => expect(world.violations).toEqual([]));
  return world;
}

/** A scene that fails its test if an order is doubled or an invariant broken. */
export const checkedScene = async (options: Parameters<typeof scene>[0] = {}) => audited(await scene(options));

/** As `checkedScene`, on an exchange that `prepare` changes before burrow first reads it. */
export async function preparedScene(
  prepare: (world: World) => void,
  { strategy = ladder(), price = 100, rules = {}, ...options }: WorldOptions & { strategy?; price?; rules? } = {},
) {
  const world = audited(new World(options));
  world.engine.list("AUSDT", { ...RULES, ...rules }, price, flatPast(world, 240, price));
  prepare(world);
  await world.start();
  world.saveStrategy(strategy);
  await world.pass(1_000);
  return world;
}

/** Buys that many of the ladder's entries, then lets the price come back to where all of them could rest again. */
export async function buyEntries(world: World, count: number) {
  for (const price of [98, 96, 94].slice(0, count)) await trade(world, price);
  await trade(world, 99);
}

export async function restart(world: World, thenMs = 60_000) {
  world.kill();
  await world.start();
  await world.pass(thenMs);
}

export const held = (world: World) => world.engine.pair("AUSDT").size;
export const bot = (world: World) => world.fleet.bots({ symbol: "AUSDT" })[0];

export const ordersOf = (world: World, key: string) =>
  world.engine.openOrders("AUSDT").filter((order) => keyOfClientId(order.clientId) === key);

/** What the resting orders of a key still have to fill. */
export const covered = (world: World, key: string) =>
  +ordersOf(world, key)
    .reduce((sum, order) => sum + order.quantity - order.filled, 0)
    .toFixed(8);

export const restingEntries = (world: World) =>
  world.engine
    .openOrders("AUSDT")
    .filter((order) => !order.reduceOnly)
    .map((order) => keyOfClientId(order.clientId))
    .sort();

/** Starts a record of what burrow sends, as `place long1` or `cancel stop_loss`. */
export function recordActions(world: World): () => string[] {
  const from = world.actions.length;
  return () => world.actions.slice(from).map(({ kind, order }) => `${kind} ${keyOfClientId(order.clientId)}`);
}
