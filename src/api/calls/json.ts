import { parse, printParseErrorCode, visit } from "jsonc-parser";
import { AppError } from "../../platform/errors.ts";
import { LIMITS } from "../limits.ts";

/** Settings files may hold comments and trailing commas, and scripts post those files as they are. */
const LENIENT = { allowTrailingComma: true };

/** Parses a caller's JSON. An error gives the place but never quotes the text, which may hold a secret. */
export function parseJson(text: string, what: string): unknown {
  const json = text.replace(/^\uFEFF/, "");
  let value: unknown;
  try {
    value = JSON.parse(json);
  } catch {
    checkSyntax(json, what);
    // The round trip drops whatever a "__proto__" key made the value inherit.
    return JSON.parse(JSON.stringify(parse(json, [], LENIENT)));
  }
  if (isDeeperThan(LIMITS.nesting, value)) throw tooDeep(what);
  return value;
}

function checkSyntax(json: string, what: string): void {
  let depth = 0;
  const enter = (): void => {
    if (++depth > LIMITS.nesting) throw tooDeep(what);
  };
  const leave = (): void => {
    depth--;
  };
  const onError = (code: number, _offset: number, _length: number, line: number, column: number): never => {
    const cause = printParseErrorCode(code).replace(/(?<=.)[A-Z]/g, " $&");
    const place = `line ${line + 1}, column ${column + 1}`;
    throw new AppError(400, `${what} is not valid JSON: ${cause.toLowerCase()} at ${place}. Fix it and send it again`);
  };
  visit(json, { onObjectBegin: enter, onArrayBegin: enter, onObjectEnd: leave, onArrayEnd: leave, onError }, LENIENT);
}

function isDeeperThan(levels: number, value: unknown): boolean {
  if (typeof value !== "object" || value === null) return false;
  return levels === 0 || Object.values(value).some((part) => isDeeperThan(levels - 1, part));
}

function tooDeep(what: string): AppError {
  return new AppError(400, `${what} is nested more than ${LIMITS.nesting} levels deep. Send a flatter value`);
}
