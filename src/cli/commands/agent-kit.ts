import { accessSync, constants, existsSync, mkdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Command } from "commander";
import type { Services } from "../../api/services.ts";
import { AppError } from "../../platform/errors.ts";
import { addressOf, urlOf } from "../address.ts";
import { agentManual } from "../agent-manual.ts";
import { createToken, type TokenOptions, withTokenOptions } from "../token-options.ts";
import { withFolder } from "../with-folder.ts";

interface KitOptions extends TokenOptions {
  name: string;
  url?: string;
}

export function addAgentKitCommand(program: Command): void {
  withTokenOptions(program.command("agent-kit <folder>"))
    .description("write .mcp.json, with a new scoped token, and CLAUDE.md for an agent that works unattended")
    .option("--name <name>", "the token's name", "agent")
    .option("--url <address>", "how the agent reaches burrow; default: from settings_program.json")
    .action((folder: string, options: KitOptions) =>
      withFolder(options.dir, (services) => writeKit(services, resolve(folder), options)),
    );
}

async function writeKit(services: Services, folder: string, options: KitOptions): Promise<void> {
  const { writeAtomically, writeJson } = await import("../../platform/files.ts");
  const [mcpFile, manualFile, ignoreFile] = [
    join(folder, ".mcp.json"),
    join(folder, "CLAUDE.md"),
    join(folder, ".gitignore"),
  ];
  const url = (options.url ?? urlOf(addressOf(services))).replace(/(\/mcp)?\/*$/, "/mcp");
  // Whatever can fail does so before the token is made.
  if (!/^https?:\/\//.test(url) || !URL.canParse(url))
    throw new AppError(400, "--url must look like https://host:5000");
  if (existsSync(mcpFile)) throw new AppError(409, `${mcpFile} exists. Move it away, or choose another folder`);
  mkdirSync(folder, { recursive: true });
  accessSync(folder, constants.W_OK);

  const token = await createToken(services, options.name, options);
  const burrow = { type: "http", url, headers: { Authorization: `Bearer ${token}` } };
  writeJson(mcpFile, { mcpServers: { burrow } }, { secret: true });
  console.log(`Wrote ${mcpFile}, with the token "${options.name}" (scope ${options.scope}), for ${url}`);
  const ignored = existsSync(ignoreFile) ? readFileSync(ignoreFile, "utf8").replace(/(?<=[^\n])$/, "\n") : "";
  if (!ignored.split(/\r?\n/).includes(".mcp.json")) writeAtomically(ignoreFile, `${ignored}.mcp.json\n`);
  if (existsSync(manualFile)) console.log(`Kept the existing ${manualFile}`);
  else {
    writeAtomically(manualFile, agentManual(options));
    console.log(`Wrote ${manualFile}. Put your own goals under its last heading.`);
  }
  if (!services.settings.program.get().use_mcp) {
    services.settings.program.set({ use_mcp: true });
    console.log("Turned use_mcp on.");
  }
}
