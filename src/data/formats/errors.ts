import { AppError } from "../../platform/errors.ts";

/** What is wrong with one row, and the fix. Whoever reads the file adds where it is. */
export class RowFault extends Error {}

/** Turns a row's fault into an error that names the file and the place, such as `line 7`. */
export function locate(error: unknown, file: string, place: string): unknown {
  return error instanceof RowFault ? new AppError(400, `${file}, ${place}: ${error.message}`) : error;
}

/** A cell for a message: on one line, and short. */
export function quote(text: string): string {
  return JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}…` : text);
}
