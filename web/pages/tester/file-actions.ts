import { type Action, action } from "../../actions/action.ts";
import type { JsonObject, Output } from "../../api/types.ts";
import { href, navigate } from "../../router.tsx";
import { t } from "../../text/language.ts";
import { searchHref } from "./addresses.ts";

export type Root = Output<"list_tester_files">["root"];

export const rootOf = (text: string | undefined): Root => (text === "data" || text === "runs" ? text : "report");

export const sendReport = (path: string): Action =>
  action({
    operation: "send_tester_report_to_telegram",
    label: t("Send to Telegram"),
    done: t("Sent"),
    questions: { caption: { label: t("Comment"), kind: "long", optional: true } },
    input: ({ caption }) => ({ path, caption: caption || undefined }),
  });

export const deleteFile = (root: Root, path: string, isFolder: boolean): Action =>
  action({
    operation: "delete_tester_file",
    label: t("Delete"),
    subject: path,
    danger: true,
    done: t("Deleted"),
    explain: isFolder
      ? t("The folder and all that is in it are deleted for good.")
      : t("The file is deleted for good."),
    input: () => ({ root, path }),
  });

export const runSnapshot = (root: Root, path: string, snapshot?: JsonObject): Action =>
  action({
    operation: "tester_run_snapshot",
    label: t("Run again"),
    icon: "play",
    done: t("Started"),
    input: () => ({ root: root === "runs" ? "runs" : "report", path, snapshot, queue: true }),
    after: ({ search_id }) => navigate(searchHref(search_id), { replace: snapshot !== undefined }),
  });

/** Only the saved snapshot that is being edited may be replaced. */
export const saveSnapshot = (root: Root, name: string, content: JsonObject): Action =>
  action({
    operation: "save_tester_file",
    label: t("Save"),
    done: t("Saved"),
    explain: t("It goes among the saved snapshots."),
    questions: { path: { label: t("Name"), initial: name } },
    input: ({ path }) => ({ path, content, must_be_new: root !== "runs" || path !== name }),
    after: () => navigate(href("/tester/files", { root: "runs" }), { replace: true }),
  });

export const publish = (path: string, files: string[]): Action =>
  action({
    operation: "tester_publish",
    label: t("Publish"),
    subject: path,
    danger: true,
    explain: t("Uploads these results and their settings to the address in the config. It cannot be taken back."),
    questions: {
      names: { label: t("Files"), kind: "long", initial: files.join("\n") },
      contact: { label: t("Contact"), optional: true },
      comment: { label: t("Comment"), kind: "long", optional: true },
    },
    input: ({ names, contact, comment }) => ({
      path,
      // By line alone, since a file's name may hold a comma.
      files: names.split("\n").flatMap((name) => name.trim() || []),
      agree: true,
      contact,
      comment,
    }),
    done: t("Sent"),
  });
