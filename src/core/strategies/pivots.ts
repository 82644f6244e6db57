import { exponential, extreme, type Series } from "../averages.ts";
import type { Bars } from "../bars.ts";
import type { Hint } from "../fields.ts";
import type { PreparedLines } from "../follow-lines.ts";
import type { Indicators } from "../indicators.ts";
import { ANY_GAP, type Line, LineOrder } from "../line-orders.ts";
import type { Side } from "../slot.ts";
import { LONG_AND_SHORT } from "../strategy.ts";

export const DEPTH: Hint = [
  "Bars over which the close is smoothed; larger ignores smaller swings",
  "Barras usadas para suavizar o fechamento; um valor maior ignora oscilações menores",
  "Число баров сглаживания цены закрытия; чем больше, тем крупнее учитываемые колебания",
];
export const DETECTION: Hint = [
  "Bars searched for the high or low when the smoothed line turns",
  "Barras em que se busca a máxima ou a mínima quando a linha suavizada vira",
  "Число баров, в которых ищется максимум или минимум при развороте сглаженной линии",
];

export interface Swing {
  depth: number;
  detection: number;
}

/** For each bar, the latest pivot that was above (`side` 1) or below (-1) the one before it. */
function pivotLevels(bars: Bars, { depth, detection }: Swing, side: Side): Series {
  const line = [depth, Math.round((2 * depth) / 3), Math.round(depth / 3)].reduce<Series>(
    (values, length) => exponential(values, Math.max(1, length), 1),
    Float64Array.from(bars.close),
  );
  const highest = extreme(bars.high, detection, 1, 1);
  const lowest = extreme(bars.low, detection, -1, 1);
  const levels = new Float64Array(line.length).fill(Number.NaN);
  let rising = true;
  let previous = Number.NaN;
  let level = Number.NaN;
  for (let bar = 1; bar < line.length; bar++) {
    const move = line[bar]! - line[bar - 1]!;
    const turned = Math.abs(move) > 1e-6 && move > 0 !== rising;
    if (turned) rising = !rising;
    if (turned && bar > 1) {
      const pivot = rising ? lowest[bar]! : highest[bar]!;
      if (side * (pivot - previous) > 0) level = pivot;
      previous = pivot;
    }
    levels[bar] = level;
  }
  return levels;
}

export function prepareBreakout(indicators: Indicators, long: Swing, short: Swing): PreparedLines {
  const lineOf = (swing: Swing, side: Side): Line => {
    const key = `pivots ${side} ${swing.depth} ${swing.detection}`;
    // How long two levels take depends on the prices; ten swings is ample in practice.
    const barsNeeded = 10 * swing.depth + swing.detection;
    const series = indicators.series(key, barsNeeded, () => pivotLevels(indicators.bars, swing, side));
    return { series, multiplier: 1 };
  };
  const [upper, lower] = [lineOf(long, 1), lineOf(short, -1)];
  // Neither is wanted until both levels exist.
  const buy = LineOrder.entry(0, "stop", upper, { line: lower, direction: -1, leastGap: ANY_GAP });
  const sell = LineOrder.entry(1, "stop", lower, { line: upper, direction: 1, leastGap: ANY_GAP });
  return { entries: LONG_AND_SHORT, lineOrders: { flat: [buy, sell], long: [sell], short: [buy] } };
}
