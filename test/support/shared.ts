import { existsSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const sharedRoot = fileURLToPath(new URL("../../../shared", import.meta.url));

/** A path in the test material that sits beside the checkout and is never committed. */
export const sharedPath = (...parts: string[]) => join(sharedRoot, ...parts);

/** For `describe.skipIf(lacksShared("market"))`. */
export const lacksShared = (...folders: string[]) => folders.some((folder) => !existsSync(sharedPath(folder)));
