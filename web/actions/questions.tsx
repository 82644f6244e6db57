import { type ChangeEvent, type ReactElement, useState } from "react";
import { asApiError } from "../api/client.ts";
import { Checkbox, Labelled, pairOf, Select, TextArea, TextInput } from "../ui/inputs.tsx";
import { CHECKED, type Question } from "./action.ts";

export function initialAnswers(questions: Record<string, Question> = {}): Record<string, string> {
  const answerTo = ({ initial, choices: [first] = [] }: Question): string =>
    initial ?? (first === undefined ? "" : pairOf(first)[0]);
  return Object.fromEntries(Object.entries(questions).map(([key, question]) => [key, answerTo(question)]));
}

export function isAnswered(questions: Record<string, Question> = {}, answers: Record<string, string>): boolean {
  return Object.entries(questions).every(
    ([key, { optional, kind, choices }]) => optional || kind === "check" || choices?.length || answers[key],
  );
}

/** A file holds an object or a list of them. */
async function objectsIn(file: File): Promise<unknown[]> {
  try {
    return [JSON.parse(await file.text())].flat();
  } catch (cause) {
    throw new Error(`${file.name}: ${asApiError(cause).message}`);
  }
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
    try {
      const lists = await Promise.all([...(target.files ?? [])].map(objectsIn));
      onChange(JSON.stringify(lists.flat()));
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
    return <TextInput {...common} type={kind} step={kind === "number" ? "any" : undefined} suggestions={suggestions} />;
  }

  return (
    <Labelled label={label} hint={hint} error={error} className={kind === "check" ? "boxed" : ""}>
      {control()}
    </Labelled>
  );
}
