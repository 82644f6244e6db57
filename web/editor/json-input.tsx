import { visit } from "jsonc-parser";
import { type ReactElement, useState } from "react";
import type { JsonObject } from "../api/types.ts";
import { t } from "../text/language.ts";
import { Labelled, TextArea } from "../ui/inputs.tsx";
import { isObject } from "./paths.ts";

export interface JsonText {
  text: string;
  /** Why the text is no JSON object; the value then stays as it last was. */
  error: string | undefined;
  type(text: string): void;
  /** Drops the typed text, and shows the value. */
  reset(): void;
}

function firstBadLine(text: string): number | undefined {
  const lines: number[] = [];
  visit(text, { onError: (_code, _offset, _length, line) => void lines.push(line + 1) }, { disallowComments: true });
  return lines[0];
}

export function useJsonText(value: JsonObject, onChange: (value: JsonObject) => void): JsonText {
  const [typed, setTyped] = useState<{ text: string; value: JsonObject; error?: string }>();
  const current = typed?.value === value ? typed : undefined;

  function type(text: string): void {
    const line = firstBadLine(text);
    const next: unknown = line === undefined ? JSON.parse(text) : undefined;
    if (isObject(next)) {
      setTyped({ text, value: next });
      onChange(next);
    } else {
      const error =
        line === undefined
          ? t("It must be one JSON object.")
          : t(
              "Line {line} is not valid JSON. Look for a missing comma, quote or bracket. Numbers take a point, as in 1.5.",
              { line },
            );
      setTyped({ text, value, error });
    }
  }

  return {
    text: current?.text ?? JSON.stringify(value, null, 2),
    error: current?.error,
    type,
    reset: () => setTyped(undefined),
  };
}

export function JsonInput({ json }: { json: JsonText }): ReactElement {
  return (
    <Labelled label="JSON" error={json.error}>
      <TextArea className="code" rows={28} wrap="off" value={json.text} onChange={json.type} />
    </Labelled>
  );
}
