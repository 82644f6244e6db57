import { createReadStream, existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import type { Instrument } from "../../core/instrument.ts";
import { AppError } from "../../platform/errors.ts";
import { CandleSet } from "../candles.ts";
import { type Day, describeDays } from "../days.ts";
import { describeFinding, findingsIn } from "../findings.ts";
import { verifyChecksum } from "../formats/checksum.ts";
import { Intake } from "../formats/intake.ts";
import { readFileInto } from "../formats/read-file.ts";
import type { TableOptions } from "../formats/rows.ts";
import { percentWarning } from "../funding.ts";
import { INSTRUMENT_FILE, parseInstrument } from "../instrument.ts";
import { isWholeDay, type Span, spansOn, WHOLE_DAY } from "../spans.ts";
import { readDayFile } from "../store/day-files.ts";
import type { NewDay, PairFolder } from "../store/pair-folder.ts";
import { SYNTHETIC } from "../synthetic.ts";

const DATA_ENDING = /\.(csv|tsv|txt|json|gz|zip|parquet|feather|arrow)$/i;
const CHECKSUM_ENDING = ".CHECKSUM";

export interface ImportSummary {
  candles: number;
  days: Day[];
  fundingRates: number;
  instrument: Instrument | undefined;
  warnings: string[];
}

/** Every file that is named, and the data files in every folder that is. */
function filesAt(path: string, warnings: string[]): string[] {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new AppError(404, `${path} does not exist. Give files or folders of candles`);
  if (!stats.isDirectory()) return path.endsWith(CHECKSUM_ENDING) ? [] : [path];
  return readdirSync(path, { withFileTypes: true })
    .filter(({ name }) => !/^\.|^_.*\.json$/.test(name))
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .flatMap((entry) => {
      const inner = join(path, entry.name);
      if (entry.isDirectory() || DATA_ENDING.test(inner) || inner.endsWith(CHECKSUM_ENDING))
        return filesAt(inner, warnings);
      warnings.push(`Skipped ${inner}: its name is not that of a data file. Give it by name to import it`);
      return [];
    });
}

/** Lays the new candles over those stored for the same days. */
async function mergeWithStored(pair: PairFolder, intake: Intake): Promise<NewDay[]> {
  const stored = new Map((await pair.list()).files.map((file) => [file.day, file]));
  const partial = pair.partialDays();
  const merged: NewDay[] = [];
  let replaced = 0;
  for (const day of intake.candles.days()) {
    const file = stored.get(day);
    const old =
      file &&
      (await readDayFile(file).catch((error) => {
        if (!(error instanceof AppError)) throw error;
        intake.warnings.push(`Replaced ${basename(file.path)}, which could not be read`);
      }));
    const fresh = { day, candles: intake.candles.on(day), spans: spansOn(intake.spans, day) };
    if (old) {
      const both = new CandleSet();
      both.putAll(old);
      replaced += both.putAll(fresh.candles);
      merged.push({ day, candles: both.on(day), spans: [...fresh.spans, ...(partial.get(day) ?? [WHOLE_DAY])] });
    } else merged.push(fresh);
  }
  if (replaced > 0) intake.warnings.push(`Replaced ${replaced} of the stored candles, which had other values`);
  return merged;
}

/** The stored days on both sides count too, since another pair's file shows as a jump where it joins them. */
async function findingsAround(pair: PairFolder, days: readonly Day[]): Promise<string[]> {
  if (days.length === 0) return [];
  const summaries = await pair.summarize((await pair.list()).files);
  const endsOf = (day: Day | undefined) => summaries.find((summary) => summary.day === day)?.ends;
  const within: Span = [endsOf(days[0])?.[0].minute ?? 0, (endsOf(days.at(-1))?.[1].minute ?? 0) + 1];
  return findingsIn(summaries, within, pair.partialDays()).map((finding) => describeFinding(pair, finding).text);
}

/** Reads and checks every file before anything is written, so that a fault leaves the folder as it was. */
export async function importFiles(
  pair: PairFolder,
  paths: readonly string[],
  nowMs: number,
  options: TableOptions = {},
): Promise<ImportSummary> {
  if (pair.exchange === SYNTHETIC) {
    throw new AppError(400, `Prices on ${SYNTHETIC} are generated, never stored. Import under another exchange's name`);
  }
  const intake = new Intake({ latestMs: nowMs });
  let instrument: Instrument | undefined;
  for (const file of new Set(paths.flatMap((path) => filesAt(path, intake.warnings)))) {
    if (basename(file).toLowerCase() === INSTRUMENT_FILE) {
      if (instrument) throw new AppError(400, `${file} is a second ${INSTRUMENT_FILE}. Import one pair at a time`);
      instrument = parseInstrument(readFileSync(file), file);
      continue;
    }
    const checksum = file + CHECKSUM_ENDING;
    if (existsSync(checksum)) verifyChecksum(readFileSync(file), readFileSync(checksum, "utf8"), file);
    const stream = createReadStream(file);
    await readFileInto(intake, file, stream, options).finally(() => stream.destroy());
  }
  const days = intake.candles.days();
  if (days.length === 0 && intake.funding.size === 0 && !instrument) {
    throw new AppError(400, `There are no candles in ${paths.join(", ")}. Give files or folders of one-minute candles`);
  }

  // Read now, since a stored file that is broken must stop the import before its first write.
  if (intake.funding.size > 0) pair.funding();
  const merged = await mergeWithStored(pair, intake);
  await pair.write(merged);
  if (instrument) pair.saveInstrument(instrument);
  pair.addFunding(intake.funding);
  await pair.fillCache(days);

  const partial = merged.filter(({ spans }) => !isWholeDay(spans)).map(({ day }) => day);
  if (partial.length > 0) intake.warnings.push(`Only a part is covered of ${describeDays(partial)}`);
  intake.warnings.push(
    ...(await findingsAround(pair, days)),
    ...percentWarning(pair, intake.funding).map(({ text }) => text),
  );
  const candles = days.reduce((sum, day) => sum + intake.candles.on(day).timestamp.length, 0);
  return { candles, days, fundingRates: intake.funding.size, instrument, warnings: intake.warnings };
}
