export { copyStrategy, draftStrategy } from "./drafts.ts";
export type { Accounts } from "./files/accounts.ts";
export type { BrokenFile, FileChange } from "./files/name-index.ts";
export type { NamedFiles } from "./files/named-files.ts";
export type { TesterFolder } from "./files/tester-folder.ts";
export { maskAccount, maskProgram } from "./masking.ts";
export { isMask, matchesMask, nameKey, sameName } from "./masks.ts";
export {
  type Axis,
  applyCombination,
  type Grid,
  indexesOf,
  type MinedValue,
  numberOf,
  valuesOf,
} from "./mining/combinations.ts";
export { buildGrid, minedPairs } from "./mining/grid.ts";
export { applyOverrides, type Overridden, type Override, overrideSchema, SIDES, type Sides } from "./overrides.ts";
export { mergeTesterConfig, periodOf, readAccount, readDate, readStrategy, readTesterConfig } from "./read.ts";
export { dateToMinute } from "./reading/dates.ts";
export { parseJson } from "./reading/parse.ts";
export {
  accountBlockers,
  accountWarnings,
  programWarnings,
  strategyBlockers,
  strategyWarnings,
  testerConfigWarnings,
  unsupportedCode,
  warningsOrNull,
} from "./rules/warnings.ts";
export { type AccountLimits, type AccountSettings, accountSchema } from "./schema/account.ts";
export { type ProgramSettings, programSchema } from "./schema/program.ts";
export { exchangeOf, type StrategySettings, strategySchema, symbolsOf } from "./schema/strategy.ts";
export { type TesterConfig, testerConfigSchema } from "./schema/tester-config.ts";
export { SettingsStore } from "./store.ts";
export { versionOf } from "./version.ts";
