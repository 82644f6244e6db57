import { type ReactElement, useState } from "react";
import { useQuery } from "../../../api/queries.ts";
import type { Field, Output } from "../../../api/types.ts";
import { href, Link, navigate, useAddress } from "../../../app/router.tsx";
import { fieldsFor, hasEffect } from "../../../editor/effect.ts";
import { valueAt } from "../../../editor/paths.ts";
import { language, t } from "../../../text/language.ts";
import { Icon } from "../../../ui/icon.tsx";
import { Check, Labelled, Segments, Select, TextInput } from "../../../ui/inputs.tsx";
import { Card, Folded, Page } from "../../../ui/layout.tsx";
import { GeneratedMark } from "../../../ui/marks.tsx";
import { Empty, Loaded } from "../../../ui/states.tsx";
import { useSettingsFolder } from "../folder-choice.tsx";
import { useReportFolders } from "../results-page.tsx";
import { ChangesBuilder, GridBuilder, PeriodsBuilder, VariantsBuilder } from "./builders.tsx";
import { Launch } from "./launch.tsx";
import { freeName, type Plan, planFrom } from "./plan.ts";
import { Progress } from "./progress.tsx";

type Settings = Output<"list_tester_settings">;

/** The form outlives a visit to the results, so that the next sweep starts from the last. */
let lastPlan: Plan | undefined;

export default function RunPage(): ReactElement {
  return (
    <Page
      title={t("Run")}
      about={t("Try settings on past candles. No money moves.")}
      actions={
        <Link className="button" to="/tester/run/config">
          <Icon name="sliders" />
          {t("Tester config")}
        </Link>
      }
    >
      <Loaded query={useQuery("get_tester_config", {})}>{(config) => <Workbench initial={planFrom(config)} />}</Loaded>
    </Page>
  );
}

function useFieldsWithEffect(settings: Settings): Field[] {
  const description = useQuery("get_fields", { kind: "settings", lang: language.get() }).data;
  if (!description) return [];
  return fieldsFor(
    description,
    settings.map((one) => valueAt(one, "basic.strategy")),
  )
    .filter(({ type, path }) => type !== "object" && path.includes(".") && !path.startsWith("origin."))
    .filter((field) => settings.some((one) => hasEffect(field, one, false)));
}

function Workbench({ initial }: { initial: Plan }): ReactElement {
  const folder = useSettingsFolder();
  const names = useAddress().searchParams.getAll("setting");
  const [typed, setPlan] = useState(lastPlan ?? initial);
  const taken = useReportFolders().data ?? [];
  const name = typed.kind === "mining" && !typed.isNamedByUser ? freeName(typed.name, taken) : typed.name;
  const plan = { ...typed, name };
  const all = useQuery(
    "list_tester_settings",
    folder.path === undefined ? undefined : { folder: folder.path, full: true },
  ).data;
  const chosen = all?.filter(({ name }) => names.length === 0 || names.includes(name)) ?? [];
  const fields = useFieldsWithEffect(chosen);
  const show = (folder: string | undefined, setting: string[]): void =>
    navigate(href("/tester/run", { folder, setting }), { replace: true });
  const several =
    names.length > 1 ? [[JSON.stringify(names), t("Selected: {count}", { count: names.length })] as const] : [];

  function change(part: Partial<Plan>): void {
    lastPlan = { ...typed, ...part };
    setPlan(lastPlan);
  }

  const kinds = {
    mining: [t("Mining"), t("Runs every combination of the values below.")],
    single: [t("Single run"), t("Runs the settings once, and opens the report.")],
    variants: [t("Variants"), t("Runs each variant on each period, to compare them.")],
    stress: [t("Stress"), t("Repeats the run with higher fees, more slippage and worse fills.")],
  } as const;
  const kindChoices = (Object.keys(kinds) as Plan["kind"][]).map((kind) => [kind, kinds[kind][0]] as const);

  return (
    <div className="workbench">
      <div className="stack">
        <Card
          title={t("What to test")}
          actions={<GeneratedMark when={chosen.some((one) => valueAt(one, "exchange.name") === "synthetic")} />}
        >
          <div className="fields">
            <Labelled label={t("Folder")}>
              <Select value={folder.path ?? ""} choices={folder.choices} onChange={(path) => show(path, [])} />
            </Labelled>
            <Labelled label={t("Test settings")}>
              <Select
                value={JSON.stringify(names)}
                choices={[
                  ["[]", t("All in the folder: {count}", { count: all?.length ?? 0 })],
                  ...several,
                  ...(all ?? []).map(({ name }) => [JSON.stringify([name]), name] as const),
                ]}
                onChange={(json) => show(folder.path, JSON.parse(json))}
              />
            </Labelled>
            <Labelled label={t("Sides")}>
              <Select
                value={plan.sides}
                onChange={(sides) => change({ sides })}
                choices={[
                  ["both", t("As in the settings")],
                  ["long", t("Long")],
                  ["short", t("Short")],
                  ["split", t("Long and short apart")],
                ]}
              />
            </Labelled>
            <Labelled
              label={t("Results folder")}
              hint={
                plan.kind === "mining" && taken.includes(name)
                  ? t("It has rows already, and the new ones will mix with them.")
                  : undefined
              }
            >
              <TextInput value={plan.name} onChange={(name) => change({ name, isNamedByUser: true })} />
            </Labelled>
            <Labelled label={t("Starting balance")}>
              <TextInput inputMode="decimal" value={plan.balance} onChange={(balance) => change({ balance })} />
            </Labelled>
          </div>
          {all?.length === 0 && (
            <Empty text={t("This folder has no settings. Make one, or import files.")}>
              <Link className="button" to={href("/tester/settings", { folder: folder.path })}>
                {t("Test settings")}
              </Link>
            </Empty>
          )}
          <PeriodsBuilder items={plan.periods} onChange={(periods) => change({ periods })} />
          {chosen.length > 1 && (
            <Check
              label={t("Run each setting on a wallet of its own")}
              value={plan.eachAlone}
              onChange={(eachAlone) => change({ eachAlone })}
            />
          )}
          <Folded title={t("Changes for this run only: {count}", { count: plan.changes.length })}>
            <ChangesBuilder items={plan.changes} fields={fields} onChange={(changes) => change({ changes })} />
          </Folded>
        </Card>
        <Card
          title={t("How to test")}
          about={kinds[plan.kind][1]}
          actions={
            <Segments
              label={t("How to test")}
              value={plan.kind}
              choices={kindChoices}
              onChange={(kind) => change({ kind })}
            />
          }
        >
          {plan.kind === "variants" && (
            <VariantsBuilder items={plan.variants} fields={fields} onChange={(variants) => change({ variants })} />
          )}
          {plan.kind === "mining" && (
            <>
              <GridBuilder items={plan.axes} fields={fields} onChange={(axes) => change({ axes })} />
              <Folded title={t("Sampling and walk-forward")} open={initial.sample !== "" || initial.walksForward}>
                <div className="fields">
                  <Labelled label={t("Random sample")} hint={t("How many combinations. Empty runs them all.")}>
                    <TextInput inputMode="numeric" value={plan.sample} onChange={(sample) => change({ sample })} />
                  </Labelled>
                </div>
                <Check
                  label={t("Walk forward, with the windows of the tester config")}
                  value={plan.walksForward}
                  onChange={(walksForward) => change({ walksForward })}
                />
              </Folded>
            </>
          )}
        </Card>
      </div>
      <div className="stack">
        {folder.path !== undefined && chosen.length > 0 && <Launch plan={plan} folder={folder.path} names={names} />}
        <Progress />
      </div>
    </div>
  );
}
