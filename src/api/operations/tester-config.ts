import { z } from "zod";
import { testerConfigSchema, warningsOrNull } from "../../settings/index.ts";
import { operation } from "../operation.ts";
import { expected_version, success, warnings } from "./common-schemas.ts";

const getConfig = operation({
  name: "get_tester_config",
  description: "The tester's saved config: period, balance, costs, fill rules, the mining grid and reports.",
  route: "GET /api/tester/config",
  effect: "read",
  scope: "read",
  input: z.object({}),
  output: testerConfigSchema,
  handler: (_input, { testerSettings }) => testerSettings.config(),
});

const saveConfig = operation({
  name: "save_tester_config",
  description:
    "Change the tester's saved config: keys left out keep their values, and lists are replaced. Everyone shares it, so " +
    "for one run pass config to that run instead. Fees and SlippagePercent are fractions. A parameter_mining item is " +
    '{"name":"settings[*].mrs2.ma_long.len","start":2,"end":7,"step":1}, or has "values".',
  route: "POST /api/tester/config",
  effect: "write",
  scope: "research",
  input: z.object({
    config: z.record(z.string(), z.unknown()).describe("The keys to change"),
    expected_version,
  }),
  body: "config",
  output: z.object({ success, warnings }),
  async handler({ config, expected_version }, { testerSettings }) {
    const warnings = await testerSettings.saveConfig(config, { expectedVersion: expected_version });
    return { success: true as const, warnings: warningsOrNull(warnings) };
  },
});

export const testerConfigOperations = [getConfig, saveConfig] as const;
