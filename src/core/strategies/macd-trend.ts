import { z } from "zod";
import { blend, exponential } from "../averages.ts";
import { strategy } from "../strategy.ts";
import { averageFields, lengthField } from "./average-fields.ts";
import { decideCrossing, prepareCrossing } from "./crossing.ts";

export const macdTrend = strategy({
  code: "macd_trend",
  kind: "trend",
  notes: "Goes long at market when the MACD line closes above its signal line, and short when it closes below.",
  guardsOtherKeys: true,
  schema: z.looseObject({
    source: averageFields("close", 1).source,
    fast_len: lengthField(12, ["Length of the fast EMA", "Período da EMA rápida", "Длина быстрой EMA"]),
    slow_len: lengthField(26, ["Length of the slow EMA", "Período da EMA lenta", "Длина медленной EMA"]),
    signal_len: lengthField(9, [
      "Length of the signal line, an EMA of the MACD line",
      "Período da linha de sinal, uma EMA da linha MACD",
      "Длина сигнальной линии, EMA от линии MACD",
    ]),
  }),
  prepare({ source, fast_len, slow_len, signal_len }, { indicators }) {
    const key = `macd ${source} ${fast_len} ${slow_len} ${signal_len}`;
    return prepareCrossing(indicators, key, Math.max(fast_len, slow_len) + signal_len, () => {
      const fast = indicators.average({ type: "EMA", source, len: fast_len });
      const macd = blend(1, fast, -1, indicators.average({ type: "EMA", source, len: slow_len }));
      return [macd, exponential(macd, signal_len)];
    });
  },
  decide: decideCrossing,
});
