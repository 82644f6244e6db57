import Big from "big.js";
import { AppError } from "../../platform/errors.ts";
import { requestText } from "../request-messages.ts";
import type { MiningItem } from "../schema/tester-config.ts";
import type { MinedValue } from "./combinations.ts";

const MAX_AXIS_VALUES = 100_000;

/** An item's values before they take the field's type. A range steps in decimals, so 0.1 + 0.2 is 0.3. */
export function listValues({ values, start, end, step }: MiningItem): MinedValue[] {
  if (values.length > MAX_AXIS_VALUES) throw tooMany();
  if (values.length > 0) return values;
  if (start === end) return [start];
  if (step === 0) throw new AppError(400, requestText.axis_step_zero({ start, end }));
  if (step < 0 !== end < start) {
    throw new AppError(400, requestText.axis_step_away({ start, end, step }));
  }
  const span = new Big(end).minus(start);
  if (span.abs().gte(new Big(step).abs().times(MAX_AXIS_VALUES))) throw tooMany();
  const steps = span.minus(span.mod(step)).div(step).toNumber();
  return Array.from({ length: steps + 1 }, (_, index) => new Big(step).times(index).plus(start).toNumber());
}

function tooMany(): AppError {
  return new AppError(400, requestText.axis_too_long({ limit: MAX_AXIS_VALUES }));
}
