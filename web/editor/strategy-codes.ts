import { useQuery } from "../api/queries.ts";
import { language } from "../text/language.ts";

/** The strategies that this burrow can run. */
export function useStrategyCodes(): string[] {
  return (
    useQuery("get_fields", { kind: "settings", lang: language.get() }).data?.strategies.map(({ code }) => code) ?? []
  );
}
