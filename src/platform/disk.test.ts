import { join } from "node:path";
import { expect, test } from "vitest";
import { tempFolder } from "../../test/support/temp.ts";
import { lowDiskFault, requireFreeDisk } from "./disk.ts";

test("research is refused below the reserve, also for a folder that is not made yet", () => {
  const path = join(tempFolder(), "not", "yet");
  expect(lowDiskFault(path, { BURROW_MIN_FREE_DISK_MB: "0" })).toBeUndefined();
  expect(() => requireFreeDisk(path, { BURROW_MIN_FREE_DISK_MB: "1e12" })).toThrow(/Only \d+ MB of disk is free/);
});
