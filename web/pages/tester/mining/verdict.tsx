import type { ReactElement } from "react";
import { useQuery } from "../../../api/queries.ts";
import { percent, whole } from "../../../text/format.ts";
import { t } from "../../../text/language.ts";
import { Figures } from "../../../ui/layout.tsx";
import { Lines, Notice } from "../../../ui/states.tsx";

/** Rounded down, as in the verdict's own words. */
const chance = (share: number): string => percent(Math.floor(share * 1000 + 1e-9) / 10);

export function Verdict({ report_folder }: { report_folder: string }): ReactElement {
  const { data, error } = useQuery("tester_overfitting", { report_folder });
  if (!data)
    return (
      <Notice tone="info" title={error ? t("No verdict on overfitting") : t("Checking for overfitting…")}>
        {error?.message}
      </Notice>
    );
  return (
    <Notice
      tone={data.passed ? "good" : "warning"}
      title={data.passed ? t("The best row is more than luck") : t("The best row may be luck")}
    >
      <Lines lines={[data.verdict, ...(data.warnings ?? [])]} />
      <Figures
        items={[
          [t("Combinations tried"), whole(data.trials)],
          [t("Deflated Sharpe"), chance(data.deflated_sharpe), t("Should be 95% or more")],
          [t("Chance of overfitting"), chance(data.pbo), t("Lower is better")],
          [t("Chance of loss on unseen data"), chance(data.probability_of_loss)],
        ]}
      />
    </Notice>
  );
}
