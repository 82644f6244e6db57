import { existsSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** One bit that outlives the process, and that a full disk can still change. */
export interface Mark {
  isSet(): boolean;
  set(isSet: boolean): void;
}

/** The bit is the name of an empty file, since a rename needs no room. */
export function journalMarkIn(folder: string): Mark {
  const [whole, behind] = [join(folder, "burrow.journal-whole"), join(folder, "burrow.journal-behind")];
  return {
    isSet: () => existsSync(behind),
    set(isSet) {
      const [from, to] = isSet ? [whole, behind] : [behind, whole];
      if (existsSync(from)) renameSync(from, to);
      else if (!existsSync(to)) writeFileSync(to, "");
    },
  };
}
