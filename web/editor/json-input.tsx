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

export function useJsonText(value: JsonObject, onChange: (value: JsonObject) => void): JsonText {
  const [typed, setTyped] = useState<{ text: string; value: JsonObject; error?: string }>();
  const current = typed?.value === value ? typed : undefined;

  function type(text: string): void {
    try {
      const next: unknown = JSON.parse(text);
      if (!isObject(next)) throw new Error(t("It must be one JSON object."));
      setTyped({ text, value: next });
      onChange(next);
    } catch (error) {
      setTyped({ text, value, error: (error as Error).message });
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
