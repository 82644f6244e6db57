import { afterAll, vi } from "vitest";
import { endFile } from "./file-end.ts";

afterAll(async () => {
  vi.restoreAllMocks();
  await endFile();
});
