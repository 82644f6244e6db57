import { z } from "zod";
import { field, type Hint } from "../fields.ts";
import { followLines } from "../follow-lines.ts";
import { strategy } from "../strategy.ts";
import { prepareLadders } from "./mrs.ts";
import { sharedFields, singleEntryFields } from "./mrs-fields.ts";

const FROM_OPEN: Hint = [
  "The exit's average takes its type, source and length from the entry's",
  "A média de saída usa o tipo, a fonte e o período da média de entrada",
  "Средняя выхода берёт вид, источник и длину у средней входа",
];
const PUMP_FILTER: Hint = [
  "A pump filter; not supported",
  "Filtro de pump; não suportado",
  "Фильтр пампа; не поддерживается",
];

function pumpFilter<Shape extends z.ZodRawShape>(values: Shape) {
  const use = field(z.boolean().default(false), PUMP_FILTER, { role: "guarded" });
  return z.looseObject({ use, ...values });
}

function pumpValue<Schema extends z.ZodType>(schema: Schema): Schema {
  return field(schema, PUMP_FILTER, { role: "guarded", needs: "use" });
}

export const mrs2 = strategy({
  code: "mrs2",
  kind: "counter-trend",
  notes:
    "Mean reversion: one limit entry per side at a moving average times a multiplier, and a limit exit at another.",
  schema: z.looseObject({
    ...singleEntryFields,
    ...sharedFields,
    cancel_if_half_filled: field(z.boolean().default(false), [
      "A partly filled entry counts as filled, and its remainder is dropped",
      "Uma entrada parcialmente executada conta como executada, e o resto é descartado",
      "Частично исполненный вход считается исполненным, остаток снимается",
    ]),
    use_settings_from_open_long: field(z.boolean().default(false), FROM_OPEN, { needs: "basic.use_long" }),
    use_settings_from_open_short: field(z.boolean().default(false), FROM_OPEN, { needs: "basic.use_short" }),
    filter_pump_1: field(
      pumpFilter({ source: pumpValue(z.string().default("ohlc4")), offset: pumpValue(z.number().default(1)) }).prefault(
        {},
      ),
      PUMP_FILTER,
    ),
    filter_pump_2: field(
      pumpFilter({ count: pumpValue(z.number().default(100)), value: pumpValue(z.number().default(1.5)) }).prefault({}),
      PUMP_FILTER,
    ),
  }),
  prepare(section, inputs) {
    const { ma_long, ma_short, ma_close_long, ma_close_short } = section;
    const ladders = { ...section, ma_long: [ma_long], ma_short: [ma_short] };
    if (section.use_settings_from_open_long)
      ladders.ma_close_long = { ...ma_long, multiplier: ma_close_long.multiplier };
    if (section.use_settings_from_open_short) {
      ladders.ma_close_short = { ...ma_short, multiplier: ma_close_short.multiplier };
    }
    return prepareLadders(ladders, inputs);
  },
  decide: followLines,
});
