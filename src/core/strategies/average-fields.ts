import { z } from "zod";
import { field, type Hint } from "../fields.ts";
import { MA_TYPES, type MaType, SOURCES, type Source } from "../indicators.ts";

const MAX_LENGTH = 100_000;

/** A whole number of bars. */
export function lengthField(initial: number, hint: Hint, least = 1): z.ZodDefault<z.ZodInt> {
  return field(z.int().min(least).max(MAX_LENGTH).default(initial), hint);
}

interface AverageFields {
  type: z.ZodDefault<z.ZodEnum<{ [Type in MaType]: Type }>>;
  source: z.ZodDefault<z.ZodEnum<{ [Name in Source]: Name }>>;
  len: z.ZodDefault<z.ZodInt>;
}

/** The three fields that describe a moving average. */
export function averageFields(source: Source, len: number): AverageFields {
  return {
    type: field(z.enum(MA_TYPES).default("SMA"), [
      "Kind of moving average. H is the highest high, L the lowest low, DMA their middle",
      "Tipo de média móvel. H é a maior máxima, L a menor mínima, DMA o meio das duas",
      "Вид скользящей средней. H — наибольший максимум, L — наименьший минимум, DMA — их середина",
    ]),
    source: field(z.enum(SOURCES).default(source), [
      "Which price of each bar is averaged",
      "Qual preço de cada barra entra na média",
      "Какая цена бара усредняется",
    ]),
    len: lengthField(len, ["Length of the average, in bars", "Período da média, em barras", "Длина средней, в барах"]),
  };
}
