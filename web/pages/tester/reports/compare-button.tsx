import { type ReactElement, useState } from "react";
import { href, navigate } from "../../../app/router.tsx";
import { t } from "../../../text/language.ts";
import { Button } from "../../../ui/button.tsx";
import { toastFailure } from "../../../ui/toasts.tsx";

/** As many as the chart has distinct lines. */
const MAX_COMPARED = 12;

type Paths = (string | null)[];

export function CompareButton({ count, reports }: { count: number; reports(): Paths | Promise<Paths> }): ReactElement {
  const [isBusy, setIsBusy] = useState(false);

  async function compare(): Promise<void> {
    setIsBusy(true);
    try {
      navigate(href("/tester/results/compare", { report: (await reports()).filter((path) => path !== null) }));
    } catch (error) {
      toastFailure(error);
    }
    setIsBusy(false);
  }

  const canCompare = count > 1 && count <= MAX_COMPARED;
  return (
    <>
      {!canCompare && <small>{t("Tick 2 to {count} rows", { count: MAX_COMPARED })}</small>}
      <Button icon="overview" disabled={!canCompare} aria-busy={isBusy} onClick={compare}>
        {t("Compare")}
      </Button>
    </>
  );
}
