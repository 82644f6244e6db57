import { z } from "zod";
import type { Broker } from "../../src/core/broker.ts";
import { registerStrategy } from "../../src/core/strategies/index.ts";
import { keyedStrategy } from "../../src/core/strategy.ts";

/** Distances are percents of the price. */
const schema = z.looseObject({
  rungs: z.int().default(3),
  gap: z.number().default(0.5),
  take: z.number().default(0.5),
  trail: z.number().default(0.7),
  /** Bars that it waits for a fill, and bars that it holds a position. */
  patience: z.int().default(6),
});
type Section = z.output<typeof schema>;

interface State {
  bars: number;
  /** The bars that it had run at the start of this round, and at its first fill. */
  startedAt: number;
  openedAt: number | null;
  rounds: number;
}

/** Buy limits below the price, each with a target for half of it and a trailing stop for all. */
function placeLadder({ rungs, gap, take, trail }: Section, broker: Broker, close: number): void {
  for (let rung = 1; rung <= rungs; rung++) {
    broker.place({
      key: `Rung #${rung}`,
      side: "buy",
      limit: close * (1 - (rung * gap) / 100),
      exits: [
        { key: `Half of rung #${rung}`, share: 0.5, fromFill: true, limit: (close * take) / 100 },
        { key: "trail", trail: { distance: (close * (trail + rungs * gap)) / 100 } },
      ],
    });
  }
}

/** A stop on one side of the price and a stop-limit on the other. The first to fill cancels the other. */
function placeBreakout({ gap, take, trail }: Section, broker: Broker, close: number): void {
  const percent = close / 100;
  for (const [side, sign] of [
    ["buy", 1],
    ["sell", -1],
  ] as const) {
    const group = { name: "bracket", onFill: "reduce" } as const;
    const stop = close + sign * gap * percent;
    broker.place({
      key: side === "buy" ? "Break up" : "Break down",
      ...{ side, stop, limit: side === "sell" ? stop - take * percent : undefined },
      group: { name: "breakout", onFill: "cancel" },
      exits: [
        { key: "Target of the breakout", share: 0.5, fromFill: true, limit: sign * take * percent, group },
        { key: "exit", fromFill: true, stop: -sign * 2 * gap * percent, group },
        { key: "trail", fromFill: true, trail: { activation: sign * take * percent, distance: trail * percent } },
      ],
    });
  }
}

/**
 * A strategy for tests, which uses every kind of keyed order. Its rounds take turns: a ladder, a breakout, and two
 * market entries in one bar. Its state counts the bars, so a bar that is run twice or never moves all later orders.
 */
export const stateful = keyedStrategy({
  code: "stateful",
  kind: "counter-trend",
  notes: "Only for tests.",
  schema,
  prepare(given, { indicators, instrument }) {
    const section = schema.parse(given);
    return {
      initialState: (): State => ({ bars: 0, startedAt: 0, openedAt: null, rounds: 0 }),
      onBar(state, broker) {
        const close = indicators.bars.close[broker.bar] * instrument.tick_size;
        state.bars++;
        if (broker.size !== 0) {
          state.openedAt ??= state.bars;
          if (state.bars - state.openedAt < section.patience) return;
          broker.cancelAll();
          broker.place({ key: "close", side: broker.size > 0 ? "sell" : "buy", reduceOnly: true });
          return;
        }
        const hasTraded = broker.fills.length > 0;
        if (!hasTraded && state.startedAt > 0 && state.bars - state.startedAt < section.patience) return;
        Object.assign(state, { startedAt: state.bars, openedAt: null, rounds: state.rounds + 1 });
        broker.cancelAll();
        if (state.rounds % 3 === 1) placeLadder(section, broker, close);
        else if (state.rounds % 3 === 2) placeBreakout(section, broker, close);
        else {
          const exits = [{ key: "trail", trail: { distance: (close * section.trail) / 100 } }];
          for (const key of ["First at market", "Second at market"]) broker.place({ key, side: "sell", exits });
        }
      },
    };
  },
});

/** After this, settings with `basic.strategy: "stateful"` play and run on this thread. Their section is `stateful`. */
export function registerStateful(): void {
  registerStrategy(stateful);
}
