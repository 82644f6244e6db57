import type { Command } from "commander";

export function addAgentKitCommand(_program: Command): void {}
