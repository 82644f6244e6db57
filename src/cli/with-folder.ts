import { existsSync } from "node:fs";
import type { Services } from "../api/services.ts";
import { dataFolder } from "../platform/data-folder.ts";
import { AppError } from "../platform/errors.ts";

/** Opens a data folder for one command, beside a running server or without one. */
export async function withFolder(dir: string, work: (services: Services) => void | Promise<void>): Promise<void> {
  const { root, programFile } = dataFolder(dir);
  if (!existsSync(programFile)) {
    throw new AppError(404, `${root} is not a data folder. Name one with --dir, or run "burrow start" there first`);
  }
  const { buildServices } = await import("./services.ts");
  const services = buildServices({ dir });
  try {
    await work(services);
  } finally {
    await services.stop();
  }
}
