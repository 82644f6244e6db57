import { groupBy } from "../../platform/lists.ts";
import { textOf } from "../../platform/messages.ts";
import type { RunStats } from "../../sim/run.ts";
import type { Content } from "../drawing/html.ts";
import { notice } from "../drawing/parts.ts";
import type { Column } from "../drawing/table.ts";
import type { Verdict } from "../verdicts/verdict.ts";

const MAX_NAME_CHARACTERS = 80;

/** One group for each set of strategies, in the order of their first runs. */
export function groupByStrategies<Run extends { strategies: string }>(
  all: readonly Run[],
): { name: string; runs: Run[] }[] {
  return [...groupBy(all, (run) => run.strategies)].map(([strategies, runs]) => {
    const names = strategies.replaceAll("|", ", ");
    const name = names.length > MAX_NAME_CHARACTERS ? `${names.slice(0, MAX_NAME_CHARACTERS)}…` : names;
    return { name, runs };
  });
}

export function verdictNotice({ passed, headline, reasons }: Verdict): Content {
  return notice(passed ? "good" : "caution", textOf(headline), reasons.map(textOf).join(" "));
}

export function liquidationAlarm(where: readonly string[]): Content {
  return (
    where.length > 0 &&
    notice("danger", "Liquidated", `The account was liquidated in: ${[...new Set(where)].join(", ")}.`)
  );
}

export function resultColumns<Row>(statsOf: (row: Row) => RunStats): Column<Row>[] {
  return [
    { label: "PnL, %", number: (row) => statsOf(row).TotalPnLPercent, toned: true },
    { label: "Max drawdown, %", number: (row) => statsOf(row).MaxDrawdownPercent },
    { label: "Trades", number: (row) => statsOf(row).TotalTrades, decimals: 0 },
    { label: "Win rate, %", number: (row) => statsOf(row).WinRate },
    { label: "Profit factor", number: (row) => statsOf(row).ProfitFactor },
    { label: "Fees", number: (row) => statsOf(row).TotalFees },
  ];
}

/** The API and the web UI judge by the history file's two decimals, and a saved page must come to the same verdict. */
export const asInRow = (percent: number): number => Number(percent.toFixed(2));
