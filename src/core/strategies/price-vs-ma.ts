import { z } from "zod";
import { strategy } from "../strategy.ts";
import { averageFields } from "./average-fields.ts";
import { decideCrossing, prepareCrossing } from "./crossing.ts";

export const priceVsMa = strategy({
  code: "price_vs_ma",
  kind: "trend",
  notes: "Goes long at market when a bar closes above the average after one below it, and short the other way round.",
  guardsOtherKeys: true,
  schema: z.looseObject(averageFields("close", 50)),
  prepare(section, { indicators }) {
    const average = indicators.average(section);
    const key = `close over ${section.type} ${section.source} ${section.len}`;
    return prepareCrossing(indicators, key, section.len, () => [indicators.bars.close, average]);
  },
  decide: decideCrossing,
});
