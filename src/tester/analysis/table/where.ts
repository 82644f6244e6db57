import { AppError } from "../../../platform/errors.ts";
import { numberOf } from "./cells.ts";
import { type HistoryTable, RUN_NUMBER } from "./history-table.ts";
import { type Rows, rowsWhere } from "./rows.ts";

const COMPARISONS: Record<string, (cell: number, limit: number) => boolean> = {
  "<": (cell, limit) => cell < limit,
  "<=": (cell, limit) => cell <= limit,
  ">": (cell, limit) => cell > limit,
  ">=": (cell, limit) => cell >= limit,
  "=": (cell, limit) => cell === limit,
  "!=": (cell, limit) => cell !== limit,
};
const CONDITION = /^([^<>=!]+)(<=|>=|!=|==?|<|>)\s*(?:"([^"]*)"|'([^']*)'|([^\s"'<>=!]+))\s*(?:$|and\s|&&)/i;
const MAX_CONDITIONS = 10;

interface Condition {
  column: string;
  operator: string;
  text: string;
  /** NaN when the value is text. */
  limit: number;
}

function parseWhere(history: HistoryTable, where: string): Condition[] {
  const conditions: Condition[] = [];
  for (let rest = where.trim(); rest !== ""; ) {
    const [whole, name = "", written = "", ...values] = CONDITION.exec(rest) ?? [];
    const text = values.find((value) => value !== undefined) ?? "";
    const [operator, limit] = [written.replace("==", "="), numberOf(text)];
    if (!whole || (Number.isNaN(limit) && /[<>]/.test(operator)) || conditions.length === MAX_CONDITIONS) {
      throw new AppError(
        400,
        `where cannot be read at ${JSON.stringify(rest)}. Write up to ${MAX_CONDITIONS} conditions like ` +
          '"TotalTrades >= 30 and time_frame = 1h". Text takes only = and !=, in quotes if it has spaces',
      );
    }
    conditions.push({ column: history.column(name), operator, text, limit });
    rest = rest.slice(whole.length).trim();
  }
  return conditions;
}

function testOf(history: HistoryTable, { column, operator, text, limit }: Condition): (row: number) => boolean {
  const compare = COMPARISONS[operator];
  if (compare && !Number.isNaN(limit)) {
    const cells = history.numbers(column);
    return (row) => compare(cells[row] ?? Number.NaN, limit);
  }
  const { values, codes } = history.texts(column);
  const passes = values.map((value) => (value.toLowerCase() === text.toLowerCase()) === (operator === "="));
  return (row) => passes[codes[row] ?? 0] ?? false;
}

export interface Selection {
  where?: string | undefined;
  search_id?: string | undefined;
}

/** A search's runs that meet every condition. The columns that the caller needs next are read in the same pass. */
export async function selectRows(
  history: HistoryTable,
  selection: Selection,
  numbers: string[],
  texts: string[],
): Promise<Rows> {
  const conditions = parseWhere(history, selection.where ?? "");
  const isOwn = await history.inSearch(selection.search_id);
  const columns = (asText: boolean): string[] =>
    conditions.filter(({ limit }) => Number.isNaN(limit) === asText).map(({ column }) => column);
  history.load([...numbers, ...columns(false)], [...texts, ...columns(true)]);
  const runs = history.numbers(RUN_NUMBER);
  const tests = conditions.map((condition) => testOf(history, condition));
  return rowsWhere(
    history.rowCount,
    (row) => isOwn(row) && !Number.isNaN(runs[row]) && (tests.length === 0 || tests.every((test) => test(row))),
  );
}
