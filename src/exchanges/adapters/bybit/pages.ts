import type { z } from "zod";
import type { Params } from "../../wire/dialect.ts";
import type { Priority } from "../../wire/rate-budget.ts";
import type { Rest } from "../../wire/rest.ts";
import { allPages } from "../shared.ts";
import { list } from "./rows.ts";

export const category = "linear";

/** Lists come newest first. */
export function pages<Row>(
  rest: Rest,
  path: string,
  params: Params,
  row: z.ZodType<Row>,
  priority?: Priority,
): Promise<Row[]> {
  return allPages<Row, string>(async (cursor) => {
    const page = (await rest.call(`private GET v5/${path}`, { ...params, cursor }, list(row), priority)).result;
    return { rows: page.list, next: (page.list.length === params.limit && page.nextPageCursor) || undefined };
  });
}
