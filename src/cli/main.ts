#!/usr/bin/env node
import { Command } from "commander";
import { messageOf } from "../platform/errors.ts";
import { VERSION } from "../platform/package.ts";
import { addAgentKitCommand } from "./commands/agent-kit.ts";
import { addApprovalsCommand } from "./commands/approvals.ts";
import { addBackupCommand } from "./commands/backup.ts";
import { addDataCommand } from "./commands/data.ts";
import { addDoctorCommand } from "./commands/doctor.ts";
import { addStartCommand } from "./commands/start.ts";
import { addTestCommand } from "./commands/test.ts";
import { addTokenCommand } from "./commands/token.ts";
import { addWorkerCommand } from "./commands/worker.ts";
import { checkFolderUser } from "./dir-option.ts";

// A command imports what it needs inside its action, so that each one starts quickly.
const program = new Command("burrow").description("A self-hosted crypto futures bot").version(VERSION);
addStartCommand(program);
addTestCommand(program);
addDataCommand(program);
addTokenCommand(program);
addApprovalsCommand(program);
addDoctorCommand(program);
addWorkerCommand(program);
addBackupCommand(program);
addAgentKitCommand(program);
program.hook("preAction", (_program, command) => {
  const { dir } = command.opts<{ dir?: string }>();
  if (dir !== undefined) checkFolderUser(dir, (text) => console.error(`Warning: ${text}`));
});

/** hamster-bot's spelling of `burrow test`. */
const RUN_TESTER = "--run-tester";
const args = process.argv.slice(2);

try {
  await program.parseAsync(args.includes(RUN_TESTER) ? ["test", ...args.filter((arg) => arg !== RUN_TESTER)] : args, {
    from: "user",
  });
} catch (error) {
  console.error(`burrow: ${messageOf(error)}`);
  process.exitCode = 1;
}
