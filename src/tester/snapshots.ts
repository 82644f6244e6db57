import { existsSync, readFileSync, statSync } from "node:fs";
import { z } from "zod";
import { AppError } from "../platform/errors.ts";
import { within } from "../settings/context.ts";
import { type ProgramSettings, parseJson, readStrategy, readTesterConfig } from "../settings/index.ts";
import type { Plan } from "./plan/plan.ts";
import type { Subject } from "./plan/request.ts";
import { locateInside } from "./results/files/locate.ts";
import type { CandleHashes } from "./work/plan-markets.ts";

const MAX_SNAPSHOT_BYTES = 64 * 2 ** 20;

/** burrow's own key in a snapshot: what the run was, and the candles that it saw. */
const extrasSchema = z.object({
  kind: z.enum(["mining", "stress"]),
  span: z.object({ start: z.number(), end: z.number(), warmupDays: z.number() }),
  candles: z.record(z.string(), z.string()),
});

const snapshotSchema = z.object({
  settings: z.array(z.unknown()).min(1),
  tester_config: z.record(z.string(), z.unknown()),
  burrow: extrasSchema.optional().catch(undefined),
});

export interface Snapshot extends Subject {
  extras: z.output<typeof extrasSchema> | undefined;
}

/** Of the program's settings, only what is named here is written, so that no secret, present or future, can be. */
export function snapshotOf(plan: Plan, candles: CandleHashes, program: ProgramSettings): object {
  return {
    settings: plan.settings,
    tester_config: plan.config,
    program_config: { name: program.name, debug_mode: program.debug_mode },
    burrow: { v: 1, kind: plan.kind === "stress" ? "stress" : "mining", span: plan.span, candles },
  };
}

/** `program_config` is never read: a snapshot can do nothing that a run request cannot. */
export function readSnapshot(value: unknown, nowMs: number): Snapshot {
  const { data } = snapshotSchema.safeParse(value);
  if (!data) {
    throw new AppError(
      400,
      'A snapshot needs "settings", a list of strategies, and "tester_config", an object. Start from a run_snapshot_*.json',
    );
  }
  return {
    settings: data.settings.map((one, index) => within(`settings[${index}]`, () => readStrategy(one, "tester"))),
    config: within("tester_config", () => readTesterConfig(data.tester_config, nowMs)),
    origin: {},
    warnings: [],
    extras: data.burrow,
  };
}

export function readSnapshotFile(root: string, path: string): Record<string, unknown> {
  const file = locateInside(root, path);
  const name = JSON.stringify(path);
  if (!existsSync(file)) throw new AppError(404, `There is no snapshot ${name}. See list_tester_files, and check root`);
  const stats = statSync(file);
  const isCandidate = stats.isFile() && /\.json$/i.test(file) && stats.size <= MAX_SNAPSHOT_BYTES;
  const content = z.record(z.string(), z.unknown()).safeParse(isCandidate && parseJson(readFileSync(file), path)).data;
  if (!content) throw new AppError(400, `${name} is not a snapshot. Give a run_snapshot_*.json file`);
  return content;
}
