import type { ReactElement } from "react";
import { useQuery } from "../../../api/queries.ts";
import { href, Link, navigate, useAddress } from "../../../router.tsx";
import { firstFew } from "../../../text/format.ts";
import { t } from "../../../text/language.ts";
import { ReadOnlyNotice } from "../../../ui/allowed.tsx";
import { Icon } from "../../../ui/icon.tsx";
import { Labelled, Select } from "../../../ui/inputs.tsx";
import { Page } from "../../../ui/layout.tsx";
import { Empty, Loaded, Notice } from "../../../ui/states.tsx";
import { type RowId, rowHref } from "../addresses.ts";
import { useSettingsFolder } from "../folder-choice.tsx";
import { Gone } from "../gone.tsx";
import { parametersText, rowTitle } from "../labels.ts";
import { formFrom } from "./form.ts";
import { kindNamed, RunFields } from "./run-fields.tsx";

export default function RunPage(): ReactElement {
  const { search, tag = "", kind } = Object.fromEntries(useAddress().searchParams);
  if (search) return <FromRow row={{ search_id: search, run_tag: tag }} kind={kind} />;
  return (
    <Frame>
      <FromSettings />
    </Frame>
  );
}

function Frame({ children }: { children: ReactElement }): ReactElement {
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
      <ReadOnlyNotice operation="tester_run_mining" />
      {children}
    </Page>
  );
}

function FromRow({ row, kind }: { row: RowId; kind: string | undefined }): ReactElement {
  const query = useQuery("tester_row", row);
  const id = `${row.search_id} ${row.run_tag} ${kind}`;
  if (query.error?.status === 404) return <Gone />;
  return (
    <Frame>
      <Loaded query={query}>
        {(tested) => (
          <RunFields
            key={id}
            id={id}
            initial={formFrom(tested.config, kindNamed(kind))}
            source={{ row }}
            settings={tested.settings}
          >
            <Notice tone="info" title={firstFew(tested.settings.map(({ name }) => name))}>
              <p>
                <Link to={rowHref(row)}>{`${tested.report_folder} · ${rowTitle(tested)}`}</Link>{" "}
                {parametersText(tested.parameters)}
              </p>
              <p>{t("It takes what this run tested, whatever the saved settings say now.")}</p>
            </Notice>
          </RunFields>
        )}
      </Loaded>
    </Frame>
  );
}

function FromSettings(): ReactElement {
  const { path, choices } = useSettingsFolder();
  const names = useAddress().searchParams.getAll("setting");
  const all = useQuery("list_tester_settings", path === undefined ? undefined : { folder: path, full: true }).data;
  const chosen = all?.filter(({ name }) => names.length === 0 || names.includes(name)) ?? [];
  const show = (folder: string | undefined, setting: string[]): void =>
    navigate(href("/tester/run", { folder, setting }), { replace: true });
  const several =
    names.length > 1 ? [[JSON.stringify(names), t("Selected: {count}", { count: names.length })] as const] : [];

  return (
    <Loaded query={useQuery("get_tester_config", {})}>
      {(config) => (
        <RunFields id="" initial={formFrom(config)} source={{ folder: path ?? "", names }} settings={chosen}>
          <div className="fields">
            <Labelled label={t("Folder")}>
              <Select value={path ?? ""} choices={choices} onChange={(folder) => show(folder, [])} />
            </Labelled>
            <Labelled label={t("Test settings")}>
              <Select
                value={JSON.stringify(names)}
                choices={[
                  ["[]", t("All in the folder: {count}", { count: all?.length ?? 0 })],
                  ...several,
                  ...(all ?? []).map(({ name }) => [JSON.stringify([name]), name] as const),
                ]}
                onChange={(json) => show(path, JSON.parse(json))}
              />
            </Labelled>
          </div>
          {all?.length === 0 && (
            <Empty text={t("This folder has no settings. Make one, or import files.")}>
              <Link className="button" to={href("/tester/settings", { folder: path })}>
                {t("Test settings")}
              </Link>
            </Empty>
          )}
        </RunFields>
      )}
    </Loaded>
  );
}
