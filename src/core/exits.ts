import { NO_LEVEL } from "./indicators.ts";
import type { OrderLevels } from "./order-levels.ts";
import type { Position } from "./position.ts";
import { crosses, type Side, type Slot } from "./slot.ts";

function placeStop(slot: Slot, side: Side, ticks: number, steps: number, lastTicks: number): void {
  slot.levelTicks = ticks;
  if (ticks === NO_LEVEL) {
    slot.cancel("not wanted");
    return;
  }
  const crossed = crosses("stop", side, ticks, lastTicks);
  slot.resting.set(crossed ? "market" : "stop", side, ticks, steps, true, true);
  slot.reason = crossed ? "crossed" : "placed";
}

function placeLimit(slot: Slot, side: Side, ticks: number, steps: number, lastTicks: number, byMarket: boolean): void {
  const { resting, held } = slot;
  slot.levelTicks = ticks;
  held.type = "none";
  if (ticks === NO_LEVEL) {
    slot.cancel("not wanted");
  } else if (!crosses("limit", side, ticks, lastTicks)) {
    resting.set("limit", side, ticks, steps, true, true);
    slot.reason = "placed";
  } else if (byMarket) {
    resting.set("market", side, ticks, steps, true, true);
    slot.reason = "crossed";
  } else {
    // A position is never without its exit: with none resting, one goes a tick behind the market.
    const restsAt = resting.type === "limit" ? resting.ticks : Math.max(1, lastTicks - side);
    resting.set("limit", side, restsAt, steps, true, true);
    held.set("limit", side, ticks, steps, true, true);
    slot.reason = "held";
  }
}

/** Turns the wanted exits of an open position into the orders that rest. */
export function applyExits(position: Position, levels: OrderLevels, lastTicks: number, byMarket: boolean): void {
  const side = position.side === 1 ? -1 : 1;
  placeLimit(position.exit, side, levels.exitTicks, position.steps, lastTicks, byMarket);
  if (position.mayHaveStops) applyStops(position, levels, side, lastTicks);
}

function applyStops(position: Position, levels: OrderLevels, side: Side, lastTicks: number): void {
  const { steps, close } = position;
  placeStop(position.stopLoss, side, position.stopLossTicks(), steps, lastTicks);
  placeStop(position.exitStop, side, levels.exitStopTicks, steps, lastTicks);
  if (levels.closeNow) {
    close.resting.set("market", side, lastTicks, steps, true, true);
    close.reason = "placed";
  } else {
    close.cancel("not wanted");
  }
}

/** Places the held exit if it no longer crosses. */
export function retryExit({ exit }: Position, lastTicks: number): void {
  const { held } = exit;
  if (held.type === "none" || crosses(held.type, held.side, held.ticks, lastTicks)) return;
  exit.resting.set(held.type, held.side, held.ticks, held.steps, true, true);
  exit.reason = "placed";
  held.type = "none";
}
