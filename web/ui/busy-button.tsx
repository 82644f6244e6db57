import { type MouseEvent, type ReactElement, useState } from "react";
import { Button, type ButtonProps } from "./button.tsx";
import { toastFailure } from "./toasts.tsx";

/** Does its work once at a time, and tells of a failure. */
export function BusyButton({ work, ...rest }: Omit<ButtonProps, "onClick"> & { work(): Promise<void> }): ReactElement {
  const [isBusy, setIsBusy] = useState(false);

  async function run({ detail: clicks }: MouseEvent): Promise<void> {
    // The second half of a double click may land on a button that has only just moved under the pointer.
    if (isBusy || clicks > 1) return;
    setIsBusy(true);
    await work().catch(toastFailure);
    setIsBusy(false);
  }

  return <Button aria-busy={isBusy} onClick={run} {...rest} />;
}
