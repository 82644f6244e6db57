import { existsSync } from "node:fs";
import type { Services } from "../api/services.ts";
import { dataFolder } from "../platform/data-folder.ts";
import { AppError } from "../platform/errors.ts";

type Work = (services: Services) => void | Promise<void>;

/** As `withServices`, for a command that makes no sense in a new folder. */
export async function withFolder(dir: string, work: Work): Promise<void> {
  const { root, programFile } = dataFolder(dir);
  if (!existsSync(programFile)) {
    throw new AppError(404, `${root} is not a data folder. Name one with --dir, or run "burrow start" there first`);
  }
  await withServices(dir, work);
}

/** Opens or makes a data folder for one command, beside a running server or without one. */
export async function withServices(dir: string, work: Work): Promise<void> {
  const { buildServices } = await import("./services.ts");
  const services = buildServices({ dir });
  try {
    await work(services);
  } finally {
    await services.stop();
  }
}
