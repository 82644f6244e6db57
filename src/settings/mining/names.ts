import { locate, type Place } from "../locate.ts";
import { matchesMask, wholeOf } from "../masks.ts";
import { parsePath } from "../paths.ts";
import { SHAPES } from "../schema/shapes.ts";
import { runFields } from "../schema/tester-config.ts";
import type { RunInput } from "./combinations.ts";

/** A field that a mined name reaches. */
export interface Match extends Place {
  /** Index into the run's settings; null is the tester's config. */
  settings: number | null;
}

const NAME_FORMS =
  "settings[*].<path>, settings[NAME].<path>, settings[T_*].<path>, config_tester.<path> or account.<path>";

/** The fields that a name reaches, or why it reaches none. */
export function resolveName(name: string, { settings, config }: RunInput): Match[] | string {
  const [, mask, inSettings] = /^settings\[(.+?)\]\.(.+)$/is.exec(name) ?? [];
  if (mask !== undefined && inSettings !== undefined) return resolveInSettings(mask, inSettings, settings);
  if (/^settings_program\./i.test(name)) return "no program setting changes a run";
  if (!/^(config_tester|account)\./i.test(name)) return `a name must be ${NAME_FORMS}`;

  const path = parsePath(name.replace(/^config_tester\./i, ""));
  const place = path && locate(SHAPES.testerConfig, config, path);
  if (!place?.shape) return "the tester's config has no such path. See get_field_hints";
  const [key = ""] = place.path;
  return Object.hasOwn(runFields, key) ? [{ ...place, settings: null }] : "that key is the same for every combination";
}

function resolveInSettings(mask: string, text: string, all: RunInput["settings"]): Match[] | string {
  // The halves of a split setting still answer to its name.
  const isPicked = (name: string): boolean => matchesMask(name, mask) || matchesMask(wholeOf(name) ?? name, mask);
  const picked = [...all.entries()].filter(([, settings]) => isPicked(settings.name));
  if (picked.length === 0) return "no setting in the run has that name";
  const path = parsePath(text);
  const matches = picked.flatMap(([index, settings]) => {
    const place = path && locate(SHAPES.strategy, settings, path);
    return place ? [{ ...place, settings: index }] : [];
  });
  return matches.length > 0
    ? matches
    : "no setting has that path. See get_field_hints; a list item is mrs3.ma_long[0].len";
}
