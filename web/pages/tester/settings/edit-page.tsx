import type { ReactElement } from "react";
import { type Action, action } from "../../../actions/action.ts";
import { TIME_FRAMES } from "../../../actions/strategies.ts";
import { useQuery } from "../../../api/queries.ts";
import type { JsonObject } from "../../../api/types.ts";
import { Editor } from "../../../editor/editor.tsx";
import { href, Link, navigate, useAddress } from "../../../router.tsx";
import { t } from "../../../text/language.ts";
import { freeName } from "../../../text/names.ts";
import { Icon } from "../../../ui/icon.tsx";
import { Page } from "../../../ui/layout.tsx";
import { Loaded, Warnings } from "../../../ui/states.tsx";

export default function EditSettingPage(): ReactElement {
  const {
    name,
    folder,
    exchange = "",
    strategy = "",
    symbol,
    time_frame,
  } = Object.fromEntries(useAddress().searchParams);
  const saved = useQuery("get_tester_settings", name ? { name, folder } : undefined);
  const drafted = useQuery("draft_tester_settings", name ? undefined : { exchange, strategy, symbol, time_frame });
  const taken = useQuery("list_tester_settings", name ? undefined : { folder }).data?.map((one) => one.name);
  const draft = taken && drafted.data && { ...drafted.data, name: freeName(drafted.data.name, taken) };
  const query = name ? saved : { ...drafted, data: draft };
  const listed = query.data?.exchange.name;
  const symbols = useQuery("tester_exchange_symbols", listed ? { exchange: listed } : undefined).data;
  const checked = useQuery("check_tester_settings", name ? { folder, mask: name } : undefined).data;
  const suggestions = {
    "basic.symbol": symbols,
    "basic.time_frame": TIME_FRAMES,
    "exchange.name": useQuery("tester_exchanges", {}).data,
  };

  const save = (settings: JsonObject, expected_version: string | undefined): Action =>
    action({
      operation: "save_tester_settings",
      label: t("Save"),
      done: t("Saved"),
      input: () => ({ settings, folder, old_name: name, expected_version }),
      after: (reply) => navigate(href("/tester/settings/edit", { folder, name: reply.name }), { replace: true }),
    });

  return (
    <Page
      title={name ?? t("New setting")}
      back={[href("/tester/settings", { folder }), folder || t("Test settings")]}
      actions={
        name && (
          <Link className="button" to={href("/tester/run", { folder, setting: name })}>
            <Icon name="play" />
            {t("Test it")}
          </Link>
        )
      }
    >
      <Warnings lines={checked?.settings.find((one) => one.name === name)?.warnings} />
      <Loaded query={query}>
        {(stored) => (
          <Editor key={name} kind="settings" isLive={false} isNew={!name} {...{ stored, save, suggestions }} />
        )}
      </Loaded>
    </Page>
  );
}
