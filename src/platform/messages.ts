export type Value = string | number | boolean | null | Message | readonly Value[];
export type Values = { readonly [name: string]: Value };

/** A sentence for a person: `text` is its English for programs and logs; a screen words `code` and `values` itself. */
export type Message = { code: string; values: Values; text: string };

/** Plain text is what has no code, such as an exchange's own words. */
export type Text = string | Message;

export function isMessage(value: unknown): value is Message {
  if (typeof value !== "object" || value === null) return false;
  return Object.keys(value).sort().join() === "code,text,values";
}

export const textOf = (text: Text): string => (typeof text === "string" ? text : text.text);

/** Turns a table of English sentences by code into a function for each code that makes its message. */
export function messages<Table extends Record<string, (values: never) => string>>(
  table: Table,
): { [Code in keyof Table]: (...values: Parameters<Table[Code]>) => Message } {
  const makers = Object.entries(table).map(([code, english]) => [
    code,
    (values: Values = {}): Message => ({ code, values, text: english(values as never) }),
  ]);
  return Object.fromEntries(makers);
}

/** The cause that a failure's reply gives, with its code where it has one. */
export function causeIn(failure: unknown): Text {
  const { error = "", code, values = {} } = failure as { error?: string; code?: string; values?: Values };
  return code === undefined ? error : { code, values, text: error };
}

/** Each text once, in the order of its first appearance. */
export function distinct<One extends Text>(texts: readonly One[]): One[] {
  return [...new Map(texts.map((text) => [textOf(text), text])).values()];
}
