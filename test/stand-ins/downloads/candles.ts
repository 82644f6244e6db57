export const MINUTE = 60_000;
export const DAY = 1440 * MINUTE;
const FUNDING_INTERVAL = 8 * 60 * MINUTE;

export interface StandInCandle {
  time: number;
  open: number;
  high: number;
  low: number;
  close: number;
  /** In coins, and always whole contracts of 10. */
  volume: number;
}

/** The one candle that every stand-in exchange has for a minute, on a tick of 0.001. */
export function standInCandle(time: number): StandInCandle {
  const minute = time / MINUTE;
  const ticksAt = (at: number) => 3000 + ((at * 37) % 101) + Math.round(60 * Math.sin(at / 90));
  const [open, close] = [ticksAt(minute), ticksAt(minute + 1)];
  const [high, low] = [Math.max(open, close) + (minute % 5), Math.min(open, close) - (minute % 3)];
  return {
    time,
    open: open / 1000,
    high: high / 1000,
    low: low / 1000,
    close: close / 1000,
    volume: 40 * (1 + (minute % 50)),
  };
}

function multiples(step: number, from: number, until: number): number[] {
  const first = Math.ceil(from / step);
  return Array.from(
    { length: Math.max(0, Math.floor(until / step) - first + 1) },
    (_, index) => (first + index) * step,
  );
}

/** Both ends are included. */
export const standInCandles = (from: number, until: number) => multiples(MINUTE, from, until).map(standInCandle);

export const standInFunding = (from: number, until: number) =>
  multiples(FUNDING_INTERVAL, from, until).map((time) => ({
    time,
    rate: (((time / FUNDING_INTERVAL) % 7) - 2) / 100_000,
  }));
