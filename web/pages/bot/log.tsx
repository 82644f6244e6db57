import type { ReactElement } from "react";
import { useQuery } from "../../api/queries.ts";
import type { Bot } from "../../api/types.ts";
import { href, Link } from "../../router.tsx";
import { t } from "../../text/language.ts";
import { Card } from "../../ui/layout.tsx";
import { LogView } from "../../ui/log-view.tsx";
import { Loaded } from "../../ui/states.tsx";

const LINES = 200;

/** A file's name has `_` for the characters that a file system refuses, so only letters and digits are compared. */
const skeleton = (text: string): string => text.replace(/[^\p{L}\p{N} ]/gu, "_").toLowerCase();

export function BotLog({ bot }: { bot: Bot }): ReactElement {
  const ending = skeleton(
    ` ${[bot.account, bot.symbol, bot.time_frame, bot.strategy_code, bot.strategy].join(" ")}.log`,
  );
  const files = useQuery("list_log_files", { contains: bot.symbol });
  const filename = files.data?.find(({ name }) => skeleton(name).endsWith(ending))?.name;
  const log = useQuery("read_log_file", filename ? { filename, tail_lines: LINES } : undefined);
  return (
    <Card
      flush
      title={t("Log")}
      actions={filename && <Link to={href("/logs", { file: filename })}>{t("Search it")}</Link>}
    >
      {filename ? (
        <Loaded query={log}>{(text) => <LogView label={t("Log")} text={text} />}</Loaded>
      ) : (
        <Loaded query={files}>{() => <LogView label={t("Log")} text="" />}</Loaded>
      )}
    </Card>
  );
}
