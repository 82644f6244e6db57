import { type ReactElement, useRef } from "react";
import { t } from "../text/language.ts";
import { Button } from "./button.tsx";
import { toast } from "./toasts.tsx";

export function Copyable({ text }: { text: string }): ReactElement {
  const shown = useRef<HTMLElement>(null);

  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      toast("good", t("Copied"));
    } catch {
      // A page on plain HTTP has no clipboard.
      if (shown.current) getSelection()?.selectAllChildren(shown.current);
      toast("info", t("The text is selected. Copy it with the keyboard or the menu."));
    }
  }

  return (
    <div className="copyable">
      <code ref={shown}>{text}</code>
      <Button kind="quiet" icon="copy" label={t("Copy")} onClick={copy} />
    </div>
  );
}
