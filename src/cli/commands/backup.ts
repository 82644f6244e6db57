import { resolve } from "node:path";
import type { Command } from "commander";
import { dataFolder } from "../../platform/data-folder.ts";
import { dirOption } from "../dir-option.ts";

async function backUp(file: string | undefined, options: { dir: string; full?: true }): Promise<void> {
  const { createBackup } = await import("../../platform/backup/create.ts");
  const { fileTime } = await import("../../platform/files.ts");
  const now = Date.now();
  const target = resolve(file ?? `burrow-backup-${fileTime(now)}.tar.gz`);
  const { files, full } = await createBackup(dataFolder(options.dir), target, { full: options.full ?? false, now });
  console.log(`Wrote ${files} files to ${target}`);
  if (!full) console.log("Candles, reports and logs were left out; --full includes them.");
  console.log("It holds your exchange keys and tokens. Keep it private.");
}

async function restore(file: string, options: { dir: string; replace?: true }): Promise<void> {
  const { restoreBackup } = await import("../../platform/backup/restore.ts");
  const { lockFolder } = await import("../../platform/folder-lock.ts");
  const folder = dataFolder(options.dir);
  const unlock = lockFolder(folder.root);
  try {
    const { manifest, setAside } = await restoreBackup(resolve(file), folder, { replace: options.replace ?? false });
    console.log(`Restored ${manifest.files} files of ${manifest.created_utc} into ${folder.root}`);
    if (setAside) console.log(`What they replaced is in ${setAside}`);
    console.log("Bots that were playing will play at the next start: stop any other burrow on these accounts first.");
    console.log("Tokens are as they were then: revoke again any that you revoked since.");
  } finally {
    unlock();
  }
}

export function addBackupCommand(program: Command): void {
  program
    .command("backup")
    .description("write the settings, keys and database to one archive; safe while the server runs")
    .argument("[file]", "the archive to write (default: burrow-backup-<time>.tar.gz)")
    .addOption(dirOption())
    .option("--full", "include candles, reports and logs")
    .action(backUp);
  program
    .command("restore")
    .description("unpack a backup into a data folder that no server is using")
    .argument("<file>", "an archive from burrow backup")
    .addOption(dirOption())
    .option("--replace", "set aside what the folder holds, instead of refusing")
    .action(restore);
}
