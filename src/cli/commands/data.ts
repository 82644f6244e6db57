import type { Command } from "commander";

export function addDataCommand(_program: Command): void {}
