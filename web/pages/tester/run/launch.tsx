import type { ReactElement } from "react";
import { type Action, action } from "../../../actions/action.ts";
import { ActionButton } from "../../../actions/buttons.tsx";
import { useQuery } from "../../../api/queries.ts";
import { href, navigate } from "../../../app/router.tsx";
import { duration, NOTHING, whole } from "../../../text/format.ts";
import { t } from "../../../text/language.ts";
import { useSettled } from "../../../ui/inputs.tsx";
import { Card, Figures } from "../../../ui/layout.tsx";
import { Notice, Warnings } from "../../../ui/states.tsx";
import { configOf, overridesOf, type Plan, type RunRequest, requestOf } from "./plan.ts";

const showBatch = (batch: string | null): void => navigate(href("/tester/results/runs", { batch }));

function starting({ kind, variants }: Plan, request: RunRequest): Action {
  const common = { label: t("Start"), icon: "play", done: t("Started") } as const;
  if (kind === "mining")
    return action({ operation: "tester_run_mining", ...common, input: () => ({ ...request, queue: true }) });
  if (kind === "stress")
    return action({ operation: "tester_run_stress", ...common, input: () => ({ ...request, queue: true }) });
  if (kind === "variants") {
    const runs = variants.map(({ name, changes }) => ({ name, overrides: overridesOf(changes) }));
    return action({
      operation: "tester_run_batch",
      ...common,
      input: () => ({ ...request, runs }),
      after: ({ batch_id }) => showBatch(batch_id),
    });
  }
  return action({
    operation: "tester_run_single",
    ...common,
    input: () => request,
    after: (reply) =>
      "run_id" in reply ? navigate(href("/tester/results/report", { run: reply.run_id })) : showBatch(reply.batch_id),
  });
}

/** What the form would run, and the button that runs it. */
export function Launch({ plan, folder, names }: { plan: Plan; folder: string; names: string[] }): ReactElement {
  const request = requestOf(plan, folder, names);
  const { data, error } = useQuery("tester_estimate", JSON.parse(useSettled(JSON.stringify(request))), { keep: true });
  const times = plan.kind === "variants" ? plan.variants.length : 1;
  const seconds = data?.expected_seconds;
  const keep = action({
    operation: "save_tester_config",
    label: t("Save as the default"),
    done: t("Saved"),
    explain: t("The name, first period, balance and grid replace those in the tester config, which agents share."),
    input: () => ({ config: configOf(plan) }),
  });
  return (
    <Card title={t("This will run")}>
      {error ? (
        <Notice tone="danger">{error.message}</Notice>
      ) : (
        plan.kind !== "stress" && (
          <Figures
            items={[
              [t("Runs"), whole(data && data.runs_total * times)],
              [
                t("Expected time"),
                typeof seconds === "number" ? `≈ ${duration(seconds * times)}` : NOTHING,
                seconds === null && t("Known after a first mining"),
              ],
            ]}
          />
        )
      )}
      {!error && <Warnings lines={data?.warnings} />}
      <div className="row">
        <ActionButton kind="primary" className="grow" disabled={!data || !!error} action={starting(plan, request)} />
        <ActionButton disabled={!!error} action={keep} />
      </div>
    </Card>
  );
}
