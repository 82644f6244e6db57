import { type ReactElement, useState } from "react";
import { Button, type ButtonProps } from "./button.tsx";
import { toastFailure } from "./toasts.tsx";

/** Does its work once at a time, and tells of a failure. */
export function BusyButton({ work, ...rest }: Omit<ButtonProps, "onClick"> & { work(): Promise<void> }): ReactElement {
  const [isBusy, setIsBusy] = useState(false);

  async function run(): Promise<void> {
    if (isBusy) return;
    setIsBusy(true);
    await work().catch(toastFailure);
    setIsBusy(false);
  }

  return <Button aria-busy={isBusy} onClick={run} {...rest} />;
}
