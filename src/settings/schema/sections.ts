import { z } from "zod";
import { field } from "../../core/fields.ts";
import { findStrategy, strategies } from "../../core/strategies/index.ts";

/** The sections that hamster-bot's files carry. One that burrow has no strategy for is kept as it is. */
const VENDOR_CODES = `rebalance hd zz zigzag zigzag_double dd dc mz tv tv_ccs rt tv_mapm tv_lsb tv_hss plus_one mrs mrs2
  mrs3 webhook rapid redflag p2p_bybit SmartProfit shadow_overlap volume_market moving_average_crossover price_vs_ma
  macd_trend`.split(/\s+/);

export const SUPPORTED_CODES: readonly string[] = strategies.map((strategy) => strategy.code);

/** Every strategy code that names a section, supported or not. */
export const SECTION_CODES: readonly string[] = [...new Set([...SUPPORTED_CODES, ...VENDOR_CODES])];

export function codeInAnyCase(text: string): string | undefined {
  return SECTION_CODES.find((code) => code.toLowerCase() === text.trim().toLowerCase());
}

function sectionField(code: string): z.ZodType {
  const strategy = findStrategy(code);
  if (!strategy) {
    return field(z.unknown().optional(), [
      "A hamster-bot strategy that burrow lacks. It is kept, and cannot run",
      "Estratégia do hamster-bot que o burrow não tem. É mantida, mas não executa",
      "Стратегия hamster-bot, которой нет в burrow. Сохраняется, но не запускается",
    ]);
  }
  return field(
    strategy.schema.nullish(),
    [
      `Read when basic.strategy is ${code}`,
      `Lida quando basic.strategy é ${code}`,
      `Читается, когда basic.strategy — ${code}`,
    ],
    strategy.guardsOtherKeys ? { guardsOtherKeys: true } : {},
  );
}

export const sectionFields: Record<never, z.ZodType> = Object.fromEntries(
  SECTION_CODES.map((code) => [code, sectionField(code)]),
);
