import { type ReactElement, useState } from "react";
import { urlOf } from "../../api/client.ts";
import { useQuery } from "../../api/queries.ts";
import { useParameter } from "../../router.tsx";
import { t } from "../../text/language.ts";
import { Icon } from "../../ui/icon.tsx";
import { Check, SearchInput, Segments, Select, TextInput, useSettled } from "../../ui/inputs.tsx";
import { Card, Page } from "../../ui/layout.tsx";
import { LogView } from "../../ui/log-view.tsx";
import { Loaded } from "../../ui/states.tsx";
import { ErrorTable } from "./error-table.tsx";

const LINES = 1000;
const MAX_FILES_LISTED = 2000;

function LogFile(): ReactElement {
  const [filename = "", setFilename] = useParameter("file");
  const [search, setSearch] = useState("");
  const [day, setDay] = useState("");
  const contains = useSettled(search);
  const files = useQuery("list_log_files", { contains: day.split("-").reverse().join("-") }).data ?? [];
  const program = useQuery("get_log", filename ? undefined : { tail: LINES, contains }, { keep: true });
  const file = useQuery("read_log_file", filename ? { filename, tail_lines: LINES, contains } : undefined, {
    keep: true,
  });
  return (
    <Card
      flush
      title={t("Log")}
      about={
        contains
          ? t("The last {count} lines that match, from the whole log", { count: LINES })
          : t("The last {count} lines, as they come", { count: LINES })
      }
      actions={
        <>
          <Select
            aria-label={t("File")}
            value={filename}
            choices={[["", t("The program's log")], ...files.slice(0, MAX_FILES_LISTED).map(({ name }) => name)]}
            onChange={(name) => setFilename(name || undefined)}
          />
          {(day || files.length > MAX_FILES_LISTED) && (
            <TextInput
              type="date"
              aria-label={t("Files of this day")}
              title={t("Files of this day")}
              value={day}
              onChange={setDay}
            />
          )}
          <SearchInput label={t("Filter")} value={search} onChange={setSearch} />
          {filename && (
            <a className="button" href={urlOf("read_log_file", { filename, download: true })} download>
              <Icon name="download" />
              {t("Download")}
            </a>
          )}
        </>
      }
    >
      {filename ? (
        <Loaded query={file}>{(text) => <LogView key={filename} label={filename} text={text} />}</Loaded>
      ) : (
        <Loaded query={program}>{(lines) => <LogView label={t("The program's log")} text={lines.join("\n")} />}</Loaded>
      )}
    </Card>
  );
}

function Errors(): ReactElement {
  const [hours, setHours] = useState("24");
  const [warnings, setWarnings] = useState(true);
  const errors = useQuery("get_errors", { hours: Number(hours), warnings }, { keep: true });
  return (
    <Card
      flush
      title={t("Errors")}
      actions={
        <>
          <Check label={t("With warnings")} value={warnings} onChange={setWarnings} />
          <Segments
            label={t("Period")}
            value={hours}
            onChange={setHours}
            choices={[
              ["24", t("Day")],
              ["168", t("Week")],
            ]}
          />
        </>
      }
    >
      <Loaded query={errors}>{(groups) => <ErrorTable groups={groups} />}</Loaded>
    </Card>
  );
}

export default function LogsPage(): ReactElement {
  return (
    <Page title={t("Logs")}>
      <LogFile />
      <Errors />
    </Page>
  );
}
