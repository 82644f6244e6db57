import { AppError } from "../platform/errors.ts";

/** Says which part of a request an error is about, as in `overrides[1]: ...`. */
export function within<Result>(context: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw error instanceof AppError ? new AppError(error.status, `${context}: ${error.message}`, error.details) : error;
  }
}
