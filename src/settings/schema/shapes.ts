import { shapeOf } from "../reading/shape.ts";
import { accountSchema } from "./account.ts";
import { programSchema } from "./program.ts";
import { strategySchema } from "./strategy.ts";
import { testerConfigSchema } from "./tester-config.ts";

export const SHAPES = {
  strategy: shapeOf(strategySchema),
  account: shapeOf(accountSchema),
  program: shapeOf(programSchema),
  testerConfig: shapeOf(testerConfigSchema),
};
