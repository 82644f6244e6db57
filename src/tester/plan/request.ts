import { z } from "zod";
import { AppError } from "../../platform/errors.ts";
import { textOf } from "../../platform/messages.ts";
import type { RunOrigin } from "../../reports/inputs.ts";
import { within } from "../../settings/context.ts";
import {
  applyOverrides,
  mergeTesterConfig,
  overrideSchema,
  periodOf,
  readDate,
  SIDES,
  type StrategySettings,
  type TesterConfig,
} from "../../settings/index.ts";
import { MAX_PERIODS } from "../limits.ts";
import type { TesterParts } from "../parts.ts";
import type { Applied } from "../views.ts";

const PERIOD_FORM = 'must be [start, end], as in [["2026-05-01","2026-08-01"]]';

export const runRequestSchema = z.strictObject({
  settings: z.array(z.string()).optional().describe('Tester settings by name or mask; default ["*"]'),
  folder: z.string().optional().describe('Tester settings folder; "" is the top; default: the selected one'),
  config: z.record(z.string(), z.unknown()).optional().describe("Tester config keys, for this run only"),
  overrides: z.array(overrideSchema).optional().describe("Changes to the settings, in order, for this run only"),
  sides: z.enum(SIDES).optional().describe("split runs each setting twice, as a long half and a short half"),
  periods: z
    .array(z.array(z.string(), PERIOD_FORM).length(2, PERIOD_FORM))
    .max(MAX_PERIODS)
    .optional()
    .describe('[["2026-05-01","2026-08-01"], ...], UTC, end excluded: a separate run for each'),
});

export type RunRequest = z.output<typeof runRequestSchema> & {
  /** The only accounts whose recorded alerts may be replayed, for a caller that is limited to some. */
  accounts?: readonly string[] | null;
};

/** Settings and a config, ready to be planned. */
export interface Subject {
  settings: StrategySettings[];
  config: TesterConfig;
  origin: RunOrigin;
  warnings: string[];
}

export interface ResolvedRequest extends Subject {
  folder: string;
  applied: Applied[];
  excluded: string[];
}

/** Reads the files that a request names, and applies its changes to copies of them. */
export function resolveRequest(request: RunRequest, parts: TesterParts, batchConfig: object = {}): ResolvedRequest {
  const store = parts.settings;
  const folder = store.testerFolders.open(request.folder);
  const names = request.settings ?? ["*"];
  const picked = folder.pick(names);
  const unread = folder.skippedBy(names);
  if (picked.length === 0) {
    const where = folder.path === "" ? "the top settings folder" : `the folder ${JSON.stringify(folder.path)}`;
    const fix = unread[0] ?? "See list_tester_settings, or save a setting there";
    throw new AppError(400, `No setting in ${where} matches ${JSON.stringify(names)}. ${fix}`);
  }
  const { settings, applied, excluded, warnings } = applyOverrides(picked, request.overrides, request.sides);
  if (settings.length === 0) throw new AppError(400, "The overrides and sides leave no setting to run. Exclude fewer");
  const withAlerts = parts.alerts.fillIn(settings, request.accounts);
  return {
    folder: folder.path,
    settings: withAlerts.settings,
    config: mergeTesterConfig(mergeTesterConfig(store.testerConfig.get(), batchConfig), request.config ?? {}),
    origin: { overrides: request.overrides ?? null, sides: request.sides ?? null },
    applied,
    excluded,
    warnings: [...unread, ...warnings.map(textOf), ...withAlerts.warnings],
  };
}

/** The config once for each period; as it is when there are none. */
export function configsByPeriod(config: TesterConfig, periods: RunRequest["periods"]): TesterConfig[] {
  if (!periods?.length) return [config];
  return periods.map(([start = "", end = ""], index) => {
    const label = `periods[${index}]`;
    const dated = { ...config, StartDate: readDate(start, `${label}[0]`), EndDate: readDate(end, `${label}[1]`) };
    within(label, () => periodOf(dated));
    return dated;
  });
}
