import { type ReactElement, type ReactNode, useRef } from "react";
import { t } from "../text/language.ts";
import { Button } from "./button.tsx";
import { Notice } from "./states.tsx";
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

/** A secret that the server will not give again. */
export function ShownOnce({
  text,
  onHide,
  children,
}: {
  text: string;
  onHide(): void;
  children: ReactNode;
}): ReactElement {
  return (
    <Notice
      tone="good"
      title={t("Copy it now: it is shown only once")}
      actions={<Button onClick={onHide}>{t("Hide")}</Button>}
    >
      <Copyable text={text} />
      {children}
    </Notice>
  );
}
