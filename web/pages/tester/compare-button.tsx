import type { ReactElement } from "react";
import { href, navigate } from "../../router.tsx";
import { t } from "../../text/language.ts";
import { BusyButton } from "../../ui/busy-button.tsx";

/** As many as the chart has distinct lines. */
const MAX_COMPARED = 12;

type Paths = (string | null)[];

interface CompareProps {
  count: number;
  disabled?: boolean;
  reports(): Paths | Promise<Paths>;
}

export function CompareButton({ count, disabled, reports }: CompareProps): ReactElement {
  async function compare(): Promise<void> {
    navigate(href("/tester/results/compare", { report: (await reports()).filter((path) => path !== null) }));
  }

  const canCompare = count > 1 && count <= MAX_COMPARED;
  return (
    <>
      {!canCompare && <small>{t("Tick 2 to {count} rows", { count: MAX_COMPARED })}</small>}
      <BusyButton icon="overview" disabled={disabled || !canCompare} work={compare}>
        {t("Compare")}
      </BusyButton>
    </>
  );
}
