import { AppError } from "../../../platform/errors.ts";
import type { ParameterValues } from "../../../reports/inputs.ts";
import { MONTH_PREFIX } from "../../history/columns.ts";
import { lowerIsBetter } from "../../plan/metrics.ts";
import type { MiningTop } from "../replies.ts";
import { HistoryTable, RUN_NUMBER } from "../table/history-table.ts";
import { medianOf, orderBy, rankedPage } from "../table/ranking.ts";
import { type Rows, reportFiles, sweepsIn, typedCell } from "../table/rows.ts";
import { selectRows } from "../table/where.ts";
import { axisOf, rowsByValue } from "./grid.ts";

export interface TopQuery {
  directory: string;
  report_folder: string;
  metric: string;
  top: number;
  offset: number;
  order?: "asc" | "desc";
  where?: string;
  group_by?: string;
}

const TEXT_COLUMNS = ["ReportUtc", "NameComment", "StartDate", "EndDate", "RunTag", "Strategies"];
const MAX_GROUPS = 20_000;

type Ranked = Pick<MiningTop, "matched" | "has_more" | "rows" | "group_by" | "groups">;

/** A column that must hold numbers, since it is to be averaged. */
export function metricColumn(history: HistoryTable, name: string): string {
  const metric = history.column(name);
  if (!TEXT_COLUMNS.includes(metric) && !history.parameters.includes(metric)) return metric;
  throw new AppError(400, `${metric} is not a metric. Use a result such as TotalPnLPercent or MaxDrawdownPercent`);
}

export function parametersOf(history: HistoryTable, cells: Record<string, string>): ParameterValues {
  const mined = history.parameters.filter((name) => cells[name]);
  return Object.fromEntries(mined.map((name) => [name, typedCell(cells[name] ?? "")]));
}

function bestRows(history: HistoryTable, query: TopQuery, plans: Uint32Array, page: number[]): MiningTop["rows"] {
  const files = reportFiles(history);
  return page.map((row, index) => {
    const cells = history.row(row);
    const shown = Object.entries(cells)
      .filter(([name]) => name === query.metric || !name.startsWith(MONTH_PREFIX))
      .map(([name, text]) => [name, TEXT_COLUMNS.includes(name) ? text : text === "" ? null : typedCell(text)]);
    const file = files.get(plans[row] ?? 0)?.get(Number(cells[RUN_NUMBER]));
    const report_path = file ? `${query.report_folder}/${file}` : null;
    return { rank: query.offset + index + 1, RunTag: cells.RunTag, ...Object.fromEntries(shown), report_path };
  });
}

/** Groups are ranked by their median, which one lucky row cannot move. */
function bestGroups(
  history: HistoryTable,
  query: TopQuery & { group_by: string },
  rows: Rows,
): Pick<MiningTop, "groups" | "has_more"> {
  const { metric, offset, top, group_by } = query;
  if (history.texts(group_by).values.length > MAX_GROUPS) {
    throw new AppError(400, `${group_by} has over ${MAX_GROUPS} values. Group by a mined parameter, or by Strategies`);
  }
  const values = history.numbers(metric);
  const axis = axisOf(history, group_by, rows);
  const sign = query.order === "asc" ? 1 : -1;
  const ranked = rowsByValue(axis, rows)
    .map((members, place) => ({ members, text: axis.values[place] ?? "", median: medianOf(members, values) }))
    .sort(
      (a, b) => Number(a.median === null) - Number(b.median === null) || ((a.median ?? 0) - (b.median ?? 0)) * sign,
    );
  const order = orderBy(history, values, lowerIsBetter(metric));
  const groups = ranked.slice(offset, offset + top).map(({ members, text, median }) => {
    const bestRow = members.reduce((leader, row) => (order(row, leader) < 0 ? row : leader));
    const cells = history.row(bestRow);
    return {
      value: TEXT_COLUMNS.includes(group_by) ? text : typedCell(text),
      count: members.length,
      median: median === null ? null : Number(median.toPrecision(15)),
      best: median === null ? null : (values[bestRow] ?? null),
      RunTag: cells.RunTag ?? "",
      parameters: parametersOf(history, cells),
    };
  });
  return { groups, has_more: offset + top < ranked.length };
}

function rankRows(history: HistoryTable, query: TopQuery, plans: Uint32Array): Ranked {
  const { metric, offset, top } = query;
  // A table sorts by any column, so text ranks by its place among the column's values.
  const isText = (TEXT_COLUMNS.includes(metric) && metric !== "RunTag") || history.parameters.includes(metric);
  const key = metric === "RunTag" ? RUN_NUMBER : metric;
  const rows = selectRows(history, query.where ?? "", isText ? [RUN_NUMBER] : [RUN_NUMBER, key], isText ? [key] : []);
  const values = isText ? axisOf(history, key, rows).places : history.numbers(key);
  const page = rankedPage(rows, orderBy(history, values, query.order === "asc"), offset, top);
  return { matched: rows.length, has_more: offset + top < rows.length, rows: bestRows(history, query, plans, page) };
}

function rankGroups(history: HistoryTable, query: TopQuery, name: string): Ranked {
  const group_by = history.column(name);
  const rows = selectRows(history, query.where ?? "", [RUN_NUMBER, metricColumn(history, query.metric)], [group_by]);
  return { matched: rows.length, group_by, ...bestGroups(history, { ...query, group_by }, rows) };
}

export function findTop(asked: TopQuery): Promise<MiningTop> {
  return HistoryTable.use(asked.directory, async (history) => {
    const metric = history.column(asked.metric);
    const query: TopQuery = { ...asked, metric, order: asked.order ?? (lowerIsBetter(metric) ? "asc" : "desc") };
    const plans = await history.plans();
    const sweeps = sweepsIn(plans).length;
    const mixed =
      `This folder holds the rows of ${sweeps} runs, and a RunTag that repeats names the newest of them. ` +
      "Give each mining its own name_comment";
    return {
      report_folder: query.report_folder,
      metric,
      lower_is_better: lowerIsBetter(metric),
      parameters: history.parameters,
      total: history.rowCount,
      offset: query.offset,
      ...(query.group_by ? rankGroups(history, query, query.group_by) : rankRows(history, query, plans)),
      warnings: sweeps > 1 ? [mixed] : null,
    };
  });
}
