import { z } from "zod";
import { toLevel } from "../indicators.ts";
import { LONG_AND_SHORT, strategy } from "../strategy.ts";
import { lengthField } from "./average-fields.ts";

export const dc = strategy({
  code: "dc",
  kind: "trend",
  notes:
    "Donchian breakout: stop entries a tick outside the entry channel, and a stop exit a tick outside the exit channel.",
  guardsOtherKeys: true,
  schema: z.looseObject({
    len: lengthField(20, ["Bars in the entry channel", "Barras do canal de entrada", "Число баров канала входа"]),
    exit_len: lengthField(10, [
      "Bars in the exit channel. At len or more, the opposite entry comes first and reverses",
      "Barras do canal de saída. Com len ou mais, a entrada oposta vem antes e inverte a posição",
      "Число баров канала выхода. При len и больше раньше срабатывает встречный вход и переворачивает позицию",
    ]),
  }),
  prepare: ({ len, exit_len }, { indicators }) => ({
    entries: LONG_AND_SHORT,
    top: indicators.average({ type: "H", source: "high", len }),
    bottom: indicators.average({ type: "L", source: "low", len }),
    exitTop: indicators.average({ type: "H", source: "high", len: exit_len }),
    exitBottom: indicators.average({ type: "L", source: "low", len: exit_len }),
    reverses: exit_len >= len,
  }),
  decide(plan, { bar }, { side }, wanted) {
    if (side !== 0 && !plan.reverses) {
      wanted.exitStopTicks = toLevel(side === 1 ? plan.exitBottom[bar]! - 1 : plan.exitTop[bar]! + 1);
      return;
    }
    if (side !== 1) wanted.entries[0]!.stopAt(toLevel(plan.top[bar]! + 1));
    if (side !== -1) wanted.entries[1]!.stopAt(toLevel(plan.bottom[bar]! - 1));
  },
});
