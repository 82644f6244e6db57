import { analyse } from "../analysis/pool.ts";
import type { MiningReportInput } from "../inputs.ts";

/** Writes a mining's summary on the analysis thread, and answers its file name. */
export function writeMiningReport(input: MiningReportInput): Promise<string> {
  return analyse("writeMiningPage", input);
}
