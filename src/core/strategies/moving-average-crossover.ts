import { z } from "zod";
import { field } from "../fields.ts";
import { strategy } from "../strategy.ts";
import { averageFields } from "./average-fields.ts";
import { decideCrossing, prepareCrossing } from "./crossing.ts";

const OURS = { guardsOtherKeys: true } as const;

export const movingAverageCrossover = strategy({
  code: "moving_average_crossover",
  kind: "trend",
  notes: "Goes long at market when the fast average closes above the slow one, and short when it closes below.",
  guardsOtherKeys: true,
  schema: z.looseObject({
    fast: field(
      z.looseObject(averageFields("close", 10)).prefault({}),
      ["The fast average", "A média rápida", "Быстрая средняя"],
      OURS,
    ),
    slow: field(
      z.looseObject(averageFields("close", 30)).prefault({}),
      ["The slow average", "A média lenta", "Медленная средняя"],
      OURS,
    ),
  }),
  prepare({ fast, slow }, { indicators }) {
    const [fastLine, slowLine] = [indicators.average(fast), indicators.average(slow)];
    const key = [fast, slow].map(({ type, source, len }) => `${type} ${source} ${len}`).join(" over ");
    return prepareCrossing(indicators, key, Math.max(fast.len, slow.len), () => [fastLine, slowLine]);
  },
  decide: decideCrossing,
});
