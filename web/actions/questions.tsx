import { type ChangeEvent, type ReactElement, useState } from "react";
import { asApiError, call } from "../api/client.ts";
import { readNumber, writeNumber } from "../text/numbers.ts";
import { Checkbox, Labelled, pairOf, Select, TextArea, TextInput } from "../ui/inputs.tsx";
import { NumberInput } from "../ui/number-input.tsx";
import { CHECKED, type Question } from "./action.ts";

export function initialAnswers(questions: Record<string, Question> = {}): Record<string, string> {
  function answerTo({ kind, initial, choices: [first] = [] }: Question): string {
    if (kind === "number" && initial) return writeNumber(Number(initial));
    return initial ?? (first === undefined ? "" : pairOf(first)[0]);
  }
  return Object.fromEntries(Object.entries(questions).map(([key, question]) => [key, answerTo(question)]));
}

/** The answers as an action takes them. Undefined while one is missing, or is a number that cannot be read. */
export function readAnswers(
  questions: Record<string, Question> = {},
  typed: Record<string, string>,
): Record<string, string> | undefined {
  const answers: Record<string, string> = {};
  for (const [key, { optional, kind, choices }] of Object.entries(questions)) {
    const text = typed[key] ?? "";
    const answer = kind === "number" && text.trim() !== "" ? readNumber(text)?.toString() : text;
    if (answer === undefined || !(optional || kind === "check" || choices?.length || answer)) return undefined;
    answers[key] = answer;
  }
  return answers;
}

/** A file holds an object or a list of them. The server reads it, as it does one in the data folder. */
async function objectsIn(file: File): Promise<unknown[]> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return [(await call("parse_settings_file", { name: file.name, base64 })).content].flat();
}

interface QuestionProps {
  question: Question;
  value: string;
  onChange(value: string): void;
}

export function QuestionField({ question, value, onChange }: QuestionProps): ReactElement {
  const { label, hint, kind, choices, suggestions, optional } = question;
  const common = { value, onChange, required: !optional };
  const [error, setError] = useState<string>();

  /** The answer is one JSON list. A file that cannot be read keeps the form from being sent. */
  async function readFiles({ target }: ChangeEvent<HTMLInputElement>): Promise<void> {
    onChange("");
    try {
      const objects: unknown[] = [];
      // One at a time, since a caller may have only so many calls under way.
      for (const file of [...(target.files ?? [])]) objects.push(...(await objectsIn(file)));
      onChange(JSON.stringify(objects));
      target.setCustomValidity("");
    } catch (cause) {
      target.setCustomValidity(asApiError(cause).message);
    }
    setError(target.validity.customError ? target.validationMessage : undefined);
  }

  function control(): ReactElement<object> {
    if (choices) return <Select value={value} onChange={onChange} choices={choices} />;
    if (kind === "check")
      return <Checkbox value={value === CHECKED} onChange={(isOn) => onChange(isOn ? CHECKED : "")} />;
    if (kind === "long") return <TextArea {...common} rows={3} />;
    if (kind === "json-files") return <input type="file" accept=".json" multiple required onChange={readFiles} />;
    if (kind === "number") return <NumberInput {...common} />;
    return <TextInput {...common} type={kind} suggestions={suggestions} />;
  }

  return (
    <Labelled label={label} hint={hint} error={error} className={kind === "check" ? "boxed" : ""}>
      {control()}
    </Labelled>
  );
}
