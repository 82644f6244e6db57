import { formatMinute } from "../core/time.ts";
import { calendarOf } from "./calendar.ts";
import { NEVER } from "./funding.ts";
import type { Run, RunStats } from "./run.ts";
import type { Simulation } from "./simulation.ts";

function warningsOf(run: Run, simulation: Simulation): string[] {
  const { stopped, marking, writtenOff, mostPositions } = simulation;
  const warnings = new Set<string>();
  if (stopped?.by === "liquidation") {
    const beyond = writtenOff >= 0.005 ? ` A gap took ${writtenOff.toFixed(2)} more than the wallet held.` : "";
    warnings.add(`LIQUIDATED at ${formatMinute(stopped.at)}: everything was closed and the run ended there.${beyond}`);
  } else if (stopped) {
    warnings.add(`close_by_margin fired at ${formatMinute(stopped.at)}: everything was closed and the bots paused.`);
  }
  simulation.bots.forEach(({ botBars, marked, liquidatedAt }, index) => {
    const { name, symbol } = run.bots[index]!;
    if (liquidatedAt !== NEVER) {
      warnings.add(
        `LIQUIDATED at ${formatMinute(liquidatedAt)}: ${name} lost the isolated margin of its ${symbol} position, and was paused.`,
      );
    }
    if (botBars.startsLate) {
      warnings.add(
        `${symbol}'s candles begin at ${formatMinute(marked.first)}, too late for a whole warm-up, ` +
          `so ${name} first decides at ${formatMinute(botBars.firstDecision)}.`,
      );
    }
    if (marked.end < run.end) warnings.add(`${symbol}'s candles end early, at ${formatMinute(marked.end - 1)}.`);
    if (botBars.indicators.bars.close.length === 0 || botBars.firstDecision >= Math.min(run.end, marked.end)) {
      warnings.add(`${name} never decides: no bar of ${symbol} opens after the warm-up and before the end.`);
    }
  });
  const leverage = Math.min(...run.bots.map((bot) => bot.settings.basic.leverage));
  if (marking.maxExposure > leverage) {
    warnings.add(
      `Open notional reached ${marking.maxExposure.toFixed(2)} times the margin balance, above the leverage of ` +
        `${leverage}; an exchange would have refused some orders.`,
    );
  }
  const limit = run.rules.account.open_positions_limiter;
  if (limit > 0 && mostPositions > limit) {
    warnings.add(`Fills in the same minute opened ${mostPositions} positions, above open_positions_limiter ${limit}.`);
  }
  return [...warnings];
}

/** The figures of a simulation that has been played. */
export function statsOf(run: Run, simulation: Simulation): RunStats {
  const { account, marking } = simulation;
  const { months, blocks, checkpoints } = calendarOf(run);
  const initial = run.rules.InitialBalance;
  const endedAt = marking.at;
  const balanceBefore = (minute: number): number =>
    minute <= run.start ? initial : minute >= endedAt ? account.wallet : marking.balances[checkpoints.indexOf(minute)]!;
  const change = (from: number, to: number): number => {
    const before = balanceBefore(from);
    return before > 0 ? balanceBefore(to) / before - 1 : 0;
  };
  return {
    InitialBalance: initial,
    FinalBalance: account.wallet,
    TotalPnL: account.wallet - initial,
    TotalPnLPercent: (100 * (account.wallet - initial)) / initial,
    TotalTrades: account.trades,
    Win: account.wins,
    Los: account.losses,
    WinRate: account.trades > 0 ? (100 * account.wins) / account.trades : null,
    Fills: account.reducingFills,
    MaxDrawdown: marking.drawdown.amount,
    MaxDrawdownPercent: 100 * marking.drawdown.fraction,
    TotalFees: account.fees,
    PositionAvgPercent: 100 * marking.meanExposure,
    PositionMaxPercent: 100 * marking.maxExposure,
    ProfitFactor: account.losses > 0 ? account.grossProfit / account.grossLoss : null,
    UlcerIndex: marking.ulcerIndex,
    TradingVolume: account.volume,
    grossProfit: account.grossProfit,
    grossLoss: account.grossLoss,
    fundingNet: account.fundingNet,
    monthlyReturns: months
      .slice(1)
      .map((to, index) => (months[index]! < endedAt ? 100 * change(months[index]!, to) : null)),
    blockReturns: blocks.slice(1).map((to, index) => change(blocks[index]!, to)),
    endedAt,
    liquidated: simulation.stopped?.by === "liquidation",
    warnings: warningsOf(run, simulation),
  };
}
