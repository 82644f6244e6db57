import type { Services } from "../../api/services.ts";
import { programWarnings, type SettingsStore, testerConfigWarnings } from "../../settings/index.ts";
import { count, type Report } from "./report.ts";

/** What the folder holds, and which of its files cannot be read. */
export function checkFolder(report: Report, { folder, settings, candles }: Services): void {
  report.section(`Folder ${folder.root}`);
  const testerFolders = settings.testerFolders.list().map(({ name }) => settings.testerFolders.open(name));
  const testerSettings = testerFolders.reduce((sum, one) => sum + one.list().length, 0);
  const strategies = settings.strategies.list();
  const playing = strategies.filter((strategy) => strategy.is_runing).length;
  report.ok(
    `${count(settings.accounts.list().length, "account")}, ` +
      `${count(strategies.length, "live strategy", "live strategies")} (${playing} set to play), ` +
      `${count(testerSettings, "tester setting")}`,
  );
  const pairs = candles
    .exchanges()
    .map((exchange) => `${count(candles.symbols(exchange).length, "pair")} of ${exchange}`);
  report.ok(pairs.length > 0 ? `Candles for ${pairs.join(", ")}` : `No candles in ${candles.root()}`);

  for (const files of [settings.accounts, settings.strategies, ...testerFolders]) {
    for (const { error } of files.broken()) report.fail(error);
  }
  const programFault = settings.program.fault();
  if (programFault) report.fail(programFault);
  else checkProgram(report, settings);
  const configFault = settings.testerConfig.fault();
  if (configFault) report.fail(configFault);
  else report.review(testerConfigWarnings(settings.testerConfig.get()), "config_tester.json: ");
}

function checkProgram(report: Report, settings: SettingsStore): void {
  const program = settings.program.get();
  report.review(programWarnings(program), "settings_program.json: ");
  if (program.port > 0 && program.port < 1024) {
    report.warn(
      `Port ${program.port} usually needs root. Set another in settings_program.json, or start with --port 5000`,
    );
  }
}
