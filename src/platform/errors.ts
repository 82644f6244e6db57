import { type Text, textOf } from "./messages.ts";

export type ErrorStatus = 400 | 401 | 403 | 404 | 409 | 413 | 429 | 500 | 502 | 503;

/** A failure meant for the caller: its message names the cause and the fix, and its status is the HTTP one. */
export class AppError extends Error {
  readonly status: ErrorStatus;
  /** The message, with its code where it has one. */
  readonly text: Text;
  /** Extra keys for the failure's reply, such as `failed` on a bulk action. */
  readonly details: Record<string, unknown>;

  constructor(status: ErrorStatus, text: Text, details: Record<string, unknown> = {}) {
    super(textOf(text));
    this.name = "AppError";
    this.status = status;
    this.text = text;
    this.details = details;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** As `messageOf`, but it keeps the code. */
export function causeOf(error: unknown): Text {
  return error instanceof AppError ? error.text : messageOf(error);
}

/** The `code` of a Node system error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : undefined;
}
