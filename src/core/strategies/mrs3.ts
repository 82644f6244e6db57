import { z } from "zod";
import { field, type Hint } from "../fields.ts";
import { followLines } from "../follow-lines.ts";
import { strategy } from "../strategy.ts";
import { prepareLadders } from "./mrs.ts";
import { ladderFields, sharedFields } from "./mrs-fields.ts";

const NO_EFFECT: Hint = ["Has no effect", "Não tem efeito", "Ни на что не влияет"];

export const mrs3 = strategy({
  code: "mrs3",
  kind: "counter-trend",
  notes:
    "Mean reversion with a ladder: several limit entries per side, each filling once per position, and one limit exit.",
  schema: z.looseObject({
    ...ladderFields,
    ...sharedFields,
    use_id_tracking: field(z.unknown().default(false), NO_EFFECT, { role: "inert" }),
    notification: field(z.unknown().default(true), NO_EFFECT, { role: "inert" }),
  }),
  prepare: (section, inputs) => prepareLadders({ ...section, cancel_if_half_filled: false }, inputs),
  decide: followLines,
});
