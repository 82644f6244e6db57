import { MINUTE_MS } from "../../core/time.ts";
import { AppError, messageOf } from "../../platform/errors.ts";
import { decodeText } from "../../platform/text.ts";
import { Intake } from "../formats/intake.ts";
import { LineSplitter } from "../formats/lines.ts";
import { TableReader } from "../formats/table.ts";
import { ascendingRates, type FundingRates } from "../funding.ts";

export const FUNDING_FILE = "funding.csv";

export function formatFunding(rates: FundingRates): string {
  const rows = ascendingRates(rates).map(([minute, rate]) => `${minute * MINUTE_MS},${rate}`);
  return ["timestamp,rate", ...rows, ""].join("\n");
}

/** As lenient as an import, since users edit this file, or put their own in its place. */
export function parseFunding(bytes: Uint8Array, label: string): FundingRates {
  const intake = new Intake({ latestMs: Number.POSITIVE_INFINITY });
  try {
    const table = new TableReader(intake, label, {});
    table.read(new LineSplitter(label).end(decodeText(bytes)));
    table.end();
  } catch (error) {
    if (!(error instanceof AppError)) throw error;
    throw new AppError(409, `${messageOf(error)}. Or move the file away, and download or import the rates again`);
  }
  return intake.funding;
}
