import { type Node, parseTree, printParseErrorCode, visit } from "jsonc-parser";
import { AppError } from "../../platform/errors.ts";
import { decodeText } from "../../platform/text.ts";
import { type JsonObject, put, sameJson, show } from "../json.ts";
import type { Path } from "../paths.ts";

const MAX_DEPTH = 64;
const TOO_DEEP_INDENT = `\n${"  ".repeat(MAX_DEPTH - 1)}`;
const OPTIONS = { allowTrailingComma: true };

const EXPLANATIONS: Record<string, string> = {
  InvalidSymbol:
    'this is not JSON, which has only text in straight "double quotes", finite numbers, true, false and null',
  InvalidNumberFormat: "a number is malformed; write it like 1.5",
  UnexpectedEndOfNumber: "a number is cut short; write it like 1.5",
  PropertyNameExpected: 'a "key" should stand here; a decimal comma needs quotes, as in "1,5", or a point',
  ValueExpected: "a value is missing",
  ColonExpected: "a colon is missing after the key",
  CommaExpected: "a comma is missing before this",
  CloseBraceExpected: "a closing } is missing",
  CloseBracketExpected: "a closing ] is missing",
  EndOfFileExpected: "there is more after the last closing bracket; remove it",
  UnexpectedEndOfComment: "a /* comment is never closed",
  UnexpectedEndOfString: "a closing quote is missing",
  InvalidEscapeCharacter: "a backslash in text must be doubled, as in C:\\\\data",
  InvalidUnicode: "a backslash in text must be doubled, as in C:\\\\users",
  InvalidCharacter: "text holds a tab or a control character; write \\t or remove it",
};

/** Reads JSON with comments and trailing commas. Errors never quote the text, which may hold a secret. */
export function parseJson(content: Uint8Array | string, label: string): unknown {
  const text = typeof content === "string" ? content.replace(/^\uFEFF/, "") : decodeText(content);
  if (text.trim() === "") throw new AppError(400, `${label} is empty. Restore its content, or delete it`);
  return parseOwnWriting(text) ?? parseLeniently(text, label);
}

/** Several times faster. Text that prints back the same has no doubled key or long number, and shows its depth. */
function parseOwnWriting(text: string): unknown {
  try {
    const value: unknown = JSON.parse(text);
    return JSON.stringify(value, null, 2) === text.trimEnd() && !text.includes(TOO_DEEP_INDENT) ? value : undefined;
  } catch {
    return undefined;
  }
}

function parseLeniently(text: string, label: string): unknown {
  const top: unknown[] = [];
  const open: (JsonObject | unknown[])[] = [top];
  const keys: string[] = [];
  const fail = (offset: number, problem: string): never => {
    const column = offset - Math.max(text.lastIndexOf("\n", offset - 1), text.lastIndexOf("\r", offset - 1));
    throw new AppError(400, `${label}, line ${lineAt(text, offset)}, column ${column}: ${problem}`);
  };
  const add = (value: unknown, offset: number): void => {
    const parent = open.at(-1) ?? top;
    if (Array.isArray(parent)) return void parent.push(value);
    const key = keys[open.length] ?? "";
    if (Object.hasOwn(parent, key) && !sameJson(parent[key], value)) {
      fail(offset, `the key ${show(key)} stands twice with different values; remove one`);
    }
    put(parent, key, value);
  };
  const begin = (container: JsonObject | unknown[], offset: number): void => {
    if (open.push(container) > MAX_DEPTH) fail(offset, `it is nested more than ${MAX_DEPTH} deep; flatten it`);
  };
  const end = (offset: number): void => add(open.pop(), offset);

  visit(
    text,
    {
      onObjectBegin: (offset) => begin({}, offset),
      onArrayBegin: (offset) => begin([], offset),
      onObjectEnd: end,
      onArrayEnd: end,
      onObjectProperty(key) {
        keys[open.length] = key;
      },
      onLiteralValue(value, offset, length) {
        const isHuge = typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER;
        const digits = isHuge ? text.slice(offset, offset + length) : "";
        // A double would drop digits of a long id, so it is kept as text.
        add(isHuge && String(value) !== digits ? digits : value, offset);
      },
      onError: (code, offset) => fail(offset, EXPLANATIONS[printParseErrorCode(code)] ?? "this is not JSON"),
    },
    OPTIONS,
  );
  return top[0];
}

function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split(/\r\n|\r|\n/).length;
}

/** The line of a path in a text that parses, or of the nearest parent that is there. */
export function lineOf(text: string, path: Path): number {
  let node = parseTree(text, [], OPTIONS);
  for (const step of path) {
    const child = node && childOf(node, step);
    if (!child) break;
    node = child;
  }
  return lineAt(text, node?.offset ?? 0);
}

function childOf(node: Node, step: string | number): Node | undefined {
  if (typeof step === "number") return node.children?.[step];
  const isNamed = (property: Node): boolean =>
    String(property.children?.[0]?.value).toLowerCase() === step.toLowerCase();
  return node.children?.find(isNamed)?.children?.[1];
}
