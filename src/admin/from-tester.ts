import type { Reader } from "../data/holdout.ts";
import { AppError } from "../platform/errors.ts";
import type { ResearchCalls } from "../research/research-process.ts";
import { copyStrategy, exchangeOf, readStrategy, type StrategySettings } from "../settings/index.ts";
import { summaryOf } from "../settings/scripts/review.ts";
import { checkSettingsSize } from "../settings/size.ts";
import type { OriginVerdict } from "../tester/analysis/overfitting/origin.ts";
import type { RowAddress } from "../tester/history/find-row.ts";
import { testerText } from "../tester/messages.ts";
import type { AdminParts } from "./parts.ts";
import { tell } from "./preview-messages.ts";
import { replacementOf, strategyToReplace } from "./replacements.ts";
import { sizeStamp } from "./script-size.ts";
import type { SaveOptions } from "./strategies.ts";

export interface FromTester extends RowAddress, Reader {
  name?: string | undefined;
  account: string;
  folder?: string | undefined;
  new_name?: string | undefined;
  start?: boolean | undefined;
  replace?: "when_flat" | undefined;
}

type Parts = AdminParts & Pick<ResearchCalls, "tester" | "testerSettings" | "results">;

interface Source extends OriginVerdict {
  tested: StrategySettings;
  origin: StrategySettings["origin"];
}

async function sourceOf({ scripts, tester, testerSettings, results }: Parts, request: FromTester): Promise<Source> {
  const { name, search_id, report_folder, run_tag } = request;
  if (!search_id && !report_folder && !run_tag) {
    if (name === undefined) throw new AppError(400, "name is required, unless search_id names what was tested");
    const { folder, settings: tested } = await testerSettings.get(request.folder, name);
    const origin = { folder, name: tested.name, report_folder: "", run_tag: "" };
    return { tested, origin, ...(await results.verdictOf(tested)) };
  }
  const { tested, warnings, test, kind, hasAxes } = await tester.rows.setting(request, name);
  const id = test.search_id;
  await scripts.checkAll([tested]);
  // A stress run or a variant of a mined row is no search itself, and answers for the search that found its values.
  const isMined = hasAxes && kind !== "walk_forward_test";
  const judged = await results.verdictOf(tested, isMined ? id : undefined);
  const failed = kind === "single" || kind === "mining" ? [] : await tester.searches.failureOf(id);
  const entry = summaryOf(tested)?.quantityLines.length
    ? await tester.rows.firstEntry(test, tested.name, request)
    : undefined;
  const origin = {
    folder: request.folder ?? "",
    name: tested.name,
    report_folder: test.report_folder,
    run_tag: test.run_tag,
    search_id: id,
    ...(entry && { first_entry: { size: entry.size, worth: entry.worth, stamp: sizeStamp(tested) } }),
  };
  return { tested, origin, verdict: judged.verdict, warnings: [...warnings, ...failed, ...judged.warnings] };
}

/** The live strategy that a tester setting, or what a row tested, becomes. Nothing is saved. */
export async function prepareFromTester(
  parts: Parts,
  request: FromTester,
): Promise<OriginVerdict & { strategy: StrategySettings; options: Omit<SaveOptions, "by"> }> {
  const account = parts.settings.accounts.get(request.account);
  const { tested, origin, verdict, warnings } = await sourceOf(parts, request);
  checkSettingsSize(tested, "The live strategy");
  warnings.push(...(await parts.tester.holdout.failureOf(tested)));
  const name = request.new_name ?? tested.name;
  const moved = copyStrategy(tested, { name, exchange: account.exchange, account: account.name });
  if (exchangeOf(tested) !== account.exchange) {
    warnings.unshift(testerText.other_exchange({ tested: exchangeOf(tested), live: account.exchange }));
  }
  const strategy = readStrategy({ ...moved, is_runing: request.start ?? false, origin }, "live");
  const replaced = request.replace && strategyToReplace(parts, strategy);
  if (request.replace && !replaced) warnings.push(tell.nothing_to_replace());
  if (!replaced) return { strategy, options: { mustBeNew: true }, verdict, warnings };
  const replacement = replacementOf(replaced, strategy, request.new_name ?? replaced.name);
  return { strategy: replacement, options: { oldName: replaced.name }, verdict, warnings };
}
