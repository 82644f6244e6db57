import { type ComponentProps, type ReactElement, useEffect, useRef, useState } from "react";
import { t } from "../text/language.ts";
import { numberFault, readNumber, writeNumber } from "../text/numbers.ts";
import { TextInput } from "./inputs.tsx";

/**
 * The one field for numbers. Its value is the text as typed: start it with `writeNumber`, and read it with
 * `readNumber`. Text that is no number keeps its form from being sent, and text with groups shows how it is read.
 */
export function NumberInput({
  signed,
  ...props
}: Omit<ComponentProps<typeof TextInput>, "type" | "ref"> & { signed?: boolean }): ReactElement {
  const input = useRef<HTMLInputElement>(null);
  const [isTyping, setIsTyping] = useState(false);
  const text = props.value.trim();
  const fault = text === "" ? undefined : numberFault(text);
  const number = readNumber(text);
  const isGrouped = number !== undefined && Math.abs(number) >= 1000 && /^\D?\d{1,3}[.,]/.test(text);
  // A sign or a separator alone is how a good number starts.
  const isUnfinished = isTyping && /^[-−+]?[.,]?$/.test(text);
  useEffect(() => input.current?.setCustomValidity(fault ?? ""), [fault]);

  return (
    <span className="number-input">
      <TextInput
        // A phone's number pad has no minus sign.
        inputMode={signed ? undefined : "decimal"}
        {...props}
        {...(fault && { "aria-invalid": true })}
        ref={input}
        onFocus={() => setIsTyping(true)}
        onBlur={() => setIsTyping(false)}
      />
      {fault && !isUnfinished && (
        <small className="loss" role="alert">
          {fault}
        </small>
      )}
      {isGrouped && <small>{t("Read as {number}", { number: writeNumber(number) })}</small>}
    </span>
  );
}
