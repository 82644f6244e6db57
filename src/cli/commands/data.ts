import { type Command, InvalidArgumentError, Option } from "commander";
import { describeDays } from "../../data/days.ts";
import { DECIMAL_MARKS } from "../../data/import/numbers.ts";
import type { TableOptions } from "../../data/import/rows.ts";
import { DATE_ORDERS, parseUtcOffset } from "../../data/import/times.ts";
import type { BuiltServices } from "../services.ts";

interface ImportFlags extends Omit<TableOptions, "utcOffsetMinutes"> {
  dir: string;
  exchange: string;
  symbol: string;
  utcOffset?: number;
}

async function withServices(dir: string, work: (services: BuiltServices) => Promise<void>): Promise<void> {
  const { buildServices } = await import("../services.ts");
  const services = buildServices({ dir });
  try {
    await work(services);
  } finally {
    await services.stop();
  }
}

function readOffset(text: string): number {
  const minutes = parseUtcOffset(text);
  if (minutes === undefined) throw new InvalidArgumentError("Write it as +03:00 or -5.");
  return minutes;
}

async function runImport(paths: string[], flags: ImportFlags): Promise<void> {
  const { importFiles } = await import("../../data/import/import.ts");
  await withServices(flags.dir, async ({ candles, clock }) => {
    const pair = candles.pair(flags.exchange, flags.symbol);
    const summary = await importFiles(pair, paths, clock.now(), { ...flags, utcOffsetMinutes: flags.utcOffset });
    const parts = [
      summary.days.length > 0 && `${summary.candles} candles (${describeDays(summary.days)})`,
      summary.fundingRates > 0 && `${summary.fundingRates} funding rates`,
      summary.instrument && "the trading rules",
    ];
    console.log(`Imported ${parts.filter(Boolean).join(", ")} of ${pair.label} into ${pair.path}`);
    for (const warning of summary.warnings) console.warn(`Warning: ${warning}`);
  });
}

export function addDataCommand(program: Command): void {
  const data = program.command("data").description("Import, download and list the tester's candles");
  const subcommand = (name: string, description: string): Command =>
    data.command(name).description(description).option("--dir <folder>", "the data folder", "./burrow-data");

  subcommand("import", "Add one pair's one-minute candles, trades, funding rates or instrument.json from files")
    .argument("<paths...>", "files or folders: CSV, gzip, zip, JSON, Parquet or feather")
    .requiredOption("--exchange <id>", "as strategies name it, such as binance")
    .requiredOption("--symbol <pair>", "such as BTCUSDT")
    .addOption(new Option("--date-order <order>", "for dates such as 01/02/2026").choices(DATE_ORDERS))
    .addOption(new Option("--decimal <mark>", "for numbers such as 1,234").choices(DECIMAL_MARKS))
    .option("--utc-offset <offset>", "of written times that name no zone, such as +03:00 (default: UTC)", readOffset)
    .option("--columns <names>", "in place of a header, such as time,open,high,low,close,-,volume", (names) =>
      names.split(","),
    )
    .action(runImport);
}
