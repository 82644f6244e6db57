/** A pair's trading rules. The keys are those of `instrument.json`. */
export interface Instrument {
  tick_size: number;
  qty_step: number;
  min_qty: number;
  min_notional: number;
}

/** Rounds a fractional number of ticks to a whole one. The nudge keeps an exact half from falling on either side. */
export function roundTicks(ticks: number): number {
  return Math.floor(ticks + 0.5 + 1e-6);
}

/** Rounds a fractional number of steps down to a whole one. */
export function floorSteps(steps: number): number {
  return Math.floor(steps + 1e-6);
}

export function toTicks(price: number, instrument: Instrument): number {
  return roundTicks(price / instrument.tick_size);
}

export function toSteps(quantity: number, instrument: Instrument): number {
  return floorSteps(quantity / instrument.qty_step);
}

/** A held quantity in steps: whole, unless the exchange has changed the step under an open position. */
export function stepsOf(quantity: number, { qty_step }: Instrument): number {
  const steps = quantity / qty_step;
  return Math.abs(steps - Math.round(steps)) < 1e-4 ? Math.round(steps) : steps;
}

/** The double that the decimal would parse to: 1003 ticks of 0.001 is 1.003, not 1.0030000000000001. */
export function toPrice(ticks: number, instrument: Instrument): number {
  return Number((ticks * instrument.tick_size).toPrecision(15));
}

export function toQuantity(steps: number, instrument: Instrument): number {
  return Number((steps * instrument.qty_step).toPrecision(15));
}
