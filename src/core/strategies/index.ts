import type { Strategy } from "../strategy.ts";
import { dc } from "./dc.ts";
import { macdTrend } from "./macd-trend.ts";
import { movingAverageCrossover } from "./moving-average-crossover.ts";
import { mrs2 } from "./mrs2.ts";
import { mrs3 } from "./mrs3.ts";
import { priceVsMa } from "./price-vs-ma.ts";
import { webhook } from "./webhook.ts";
import { zigzag } from "./zigzag.ts";
import { zigzagDouble } from "./zigzag-double.ts";
import { zz } from "./zz.ts";

export const strategies: readonly Strategy[] = [
  mrs2,
  mrs3,
  zigzag,
  zz,
  zigzagDouble,
  dc,
  movingAverageCrossover,
  priceVsMa,
  macdTrend,
  webhook,
];

export function findStrategy(code: string): Strategy | undefined {
  return strategies.find((candidate) => candidate.code === code);
}
