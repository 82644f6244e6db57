import { z } from "zod";
import { keyedStrategy } from "../../src/core/strategy.ts";

const KEYS = ["a", "B 2", "close", "_c", "a long key that no client id holds", "__proto__"];
const EXIT_KEYS = ["x", "exit", "Take profit", "y", "a"];

/** Places, replaces and cancels orders of every kind at random. Its dice are its state, and what it sees stirs them. */
export const scrambled = keyedStrategy({
  code: "scrambled",
  kind: "trend",
  notes: "Only for tests.",
  schema: z.looseObject({ seed: z.int().default(1) }),
  prepare: ({ seed }, { indicators, instrument: { tick_size, qty_step } }) => ({
    initialState: () => ({ dice: seed }),
    onBar(state, broker) {
      const int = (count: number) => {
        state.dice = (Math.imul(state.dice, 1664525) + 1013904223) >>> 0;
        return (state.dice >>> 8) % count;
      };
      const pick = (...choices) => choices[int(choices.length)];
      for (const { key, quantity } of [...broker.lots, ...broker.fills]) {
        state.dice += Math.round(quantity / qty_step) + (key?.length ?? 0);
      }
      const ticks = indicators.bars.close[broker.bar];
      const away = (most: number) => Math.ceil((ticks * int(most)) / 10_000) * tick_size;
      const group = () => pick(undefined, undefined, { name: pick("g", "h"), onFill: pick("cancel", "reduce") });
      const prices = (sign: number, base: number) => {
        const [below, above] = [base - sign * (away(80) - away(15)), base + sign * (away(80) - away(15))];
        const trail = { distance: away(60), activation: pick(undefined, below) };
        return pick(
          {},
          { limit: below },
          { limit: below },
          { stop: above },
          { stop: above, limit: above + sign * (away(20) - away(10)) },
          { trail },
          { trail, stop: above },
        );
      };

      if (int(25) === 0) broker.cancelAll();
      if (int(4) === 0) broker.cancel(pick(...KEYS, ...EXIT_KEYS));
      for (let count = pick(0, 0, 1, 1, 3); count > 0; count--) {
        const sign = Math.abs(broker.size) > 60 ? -Math.sign(broker.size) : pick(1, -1);
        const exits = Array.from({ length: int(4) }, () => {
          const fromFill = int(2) === 0;
          const terms = prices(-sign, fromFill ? 0 : ticks * tick_size);
          return { key: pick(...EXIT_KEYS), share: pick(1, 0.5, 0.3), fromFill, group: group(), ...terms };
        });
        broker.place({
          ...{ key: pick(...KEYS), side: sign === 1 ? "buy" : "sell", ...prices(sign, ticks * tick_size) },
          ...{ quantity: pick(undefined, (1 + int(200)) * qty_step, (1 + int(200)) * qty_step), group: group(), exits },
          ...pick({}, {}, { reverses: true }, { reduceOnly: true }),
        });
      }
    },
  }),
});
