import type { Book } from "./book.ts";
import { NO_LEVEL } from "./indicators.ts";
import { crosses, type Side, type Slot } from "./slot.ts";
import type { Wanted } from "./wanted.ts";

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
export function applyExits(book: Book, wanted: Wanted, lastTicks: number, byMarket: boolean): void {
  const side = book.side === 1 ? -1 : 1;
  placeLimit(book.exit, side, wanted.exitTicks, book.steps, lastTicks, byMarket);
  if (book.mayHaveStops) applyStops(book, wanted, side, lastTicks);
}

function applyStops(book: Book, wanted: Wanted, side: Side, lastTicks: number): void {
  const { steps, close } = book;
  placeStop(book.stopLoss, side, book.stopLossTicks(), steps, lastTicks);
  placeStop(book.exitStop, side, wanted.exitStopTicks, steps, lastTicks);
  if (wanted.closeNow) {
    close.resting.set("market", side, lastTicks, steps, true, true);
    close.reason = "placed";
  } else {
    close.cancel("not wanted");
  }
}

/** Places the held exit if it no longer crosses. */
export function retryExit({ exit }: Book, lastTicks: number): void {
  const { held } = exit;
  if (held.type === "none" || crosses(held.type, held.side, held.ticks, lastTicks)) return;
  exit.resting.set(held.type, held.side, held.ticks, held.steps, true, true);
  exit.reason = "placed";
  held.type = "none";
}
