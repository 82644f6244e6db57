import { AppError } from "../platform/errors.ts";
import { copyStrategy, exchangeOf, readStrategy, type StrategySettings, sameName } from "../settings/index.ts";
import type { Results } from "../tester/results.ts";
import type { Tester } from "../tester/tester.ts";
import type { AdminParts } from "./parts.ts";

export interface FromTester {
  name: string;
  account: string;
  folder?: string | undefined;
  new_name?: string | undefined;
  start?: boolean | undefined;
  report_folder?: string | undefined;
  run_tag?: string | undefined;
}

type Parts = AdminParts & { tester: Tester; results: Results };

interface Source {
  tested: StrategySettings;
  origin: { folder: string; name: string; report_folder: string; run_tag: string };
  warnings: string[];
}

async function sourceOf({ settings, tester }: Parts, request: FromTester): Promise<Source> {
  const { name, report_folder = "", run_tag = "" } = request;
  if ((report_folder === "") !== (run_tag === "")) {
    throw new AppError(400, "A mined row needs both report_folder and run_tag. tester_mining_top gives the RunTag");
  }
  if (run_tag === "") {
    const folder = settings.testerFolders.open(request.folder);
    const tested = folder.get(name);
    return { tested, origin: { folder: folder.path, name: tested.name, report_folder, run_tag }, warnings: [] };
  }
  const row = await tester.settingsOfRow(report_folder, run_tag);
  const tested = row.settings.find((candidate) => sameName(candidate.name, name));
  if (!tested) {
    const names = row.settings.map((candidate) => candidate.name).slice(0, 20);
    throw new AppError(404, `${run_tag} ran no setting named "${name}". It ran: ${names.join(", ")}`);
  }
  const warnings = Object.keys(row.parameters)
    .filter((parameter) => !/^settings\[/i.test(parameter))
    .map((parameter) => `The row also varied ${parameter}, which is not part of a strategy and was not carried over`);
  return { tested, origin: { folder: request.folder ?? "", name: tested.name, report_folder, run_tag }, warnings };
}

/** The live strategy that a tester setting, or a mined row of it, becomes. Nothing is saved. */
export async function planFromTester(
  parts: Parts,
  request: FromTester,
): Promise<{ strategy: StrategySettings; warnings: string[] }> {
  const account = parts.settings.accounts.get(request.account);
  const { tested, origin, warnings } = await sourceOf(parts, request);
  const name = request.new_name ?? tested.name;
  const moved = copyStrategy(tested, { name, exchange: account.exchange, account: account.name });
  if (exchangeOf(tested) !== account.exchange) {
    warnings.push(
      `It was tested on ${exchangeOf(tested)} but will trade on ${account.exchange}, where prices, fees and pair rules differ`,
    );
  }
  warnings.push(...(await parts.results.overfittingWarnings(tested, request.report_folder || undefined)));
  return { strategy: readStrategy({ ...moved, is_runing: request.start ?? false, origin }, "live"), warnings };
}
