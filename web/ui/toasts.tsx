import { type ReactElement, useEffect } from "react";
import { asApiError } from "../api/client.ts";
import type { Text } from "../api/types.ts";
import { Store, useStore } from "../store.ts";
import { t } from "../text/language.ts";
import { Button } from "./button.tsx";
import { Lines, Notice } from "./states.tsx";

interface Toast {
  id: number;
  tone: "good" | "info" | "warning" | "danger";
  title: string;
  lines: readonly Text[];
}

const SHOWN_MS = 4000;
const MAX_SHOWN = 4;
const toasts = new Store<Toast[]>([]);
let lastId = 0;

const dismiss = (id: number): void => toasts.set(toasts.get().filter((one) => one.id !== id));

/** Good news leaves by itself; anything else waits until it has been read. */
export function toast(tone: Toast["tone"], title: string, lines: readonly Text[] = []): void {
  const id = ++lastId;
  toasts.set([...toasts.get(), { id, tone, title, lines }].slice(-MAX_SHOWN));
  if (tone === "good") setTimeout(() => dismiss(id), SHOWN_MS);
}

export function toastFailure(error: unknown): void {
  toast("danger", asApiError(error).message);
}

export function Toasts(): ReactElement {
  // What one user was told is not left for the next.
  useEffect(() => () => toasts.set([]), []);
  return (
    <div className="toasts" aria-live="polite">
      {useStore(toasts).map(({ id, tone, title, lines }) => (
        <Notice
          key={id}
          tone={tone}
          title={title}
          actions={<Button kind="quiet" icon="close" label={t("Dismiss")} onClick={() => dismiss(id)} />}
        >
          {lines.length > 0 && <Lines lines={lines} />}
        </Notice>
      ))}
    </div>
  );
}
