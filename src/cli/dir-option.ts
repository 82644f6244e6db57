import { statSync } from "node:fs";
import { join, resolve } from "node:path";
import { Option } from "commander";
import { AppError, codeOf } from "../platform/errors.ts";

const AS_OWNER = 'Check --dir, and run the command as the folder\'s owner (for the systemd unit: "sudo -u burrow")';

export function dirOption(description = "the data folder"): Option {
  return new Option("--dir <folder>", description).default("./burrow-data");
}

/** A folder that this user may not open would pass for an empty one, and root would leave files that lock its owner out. */
export function checkFolderUser(dir: string, warn: (text: string) => void): void {
  const root = resolve(dir);
  try {
    statSync(join(root, "settings_program.json"), { throwIfNoEntry: false });
    const owner = statSync(root).uid;
    if (process.getuid?.() !== 0 || owner === 0) return;
    warn(`${root} belongs to another user, who cannot change the files that root makes in it. ${AS_OWNER}`);
  } catch (error) {
    // Any other fault is the command's to report.
    if (codeOf(error) === "EACCES") throw new AppError(403, `This user may not open ${root}. ${AS_OWNER}`);
  }
}
