import { z } from "zod";
import type { Context } from "../operation.ts";

export const folder = z
  .string()
  .optional()
  .describe('Tester settings folder; "" is the top; default: the selected one');
export const mask = z.string().optional().describe("Names with * and ?");
export const tag = z.string().optional().describe("Only with this tag");
export const owner = z.string().optional().describe("Only with this owner");
export const ownerDefault = z.string().optional().describe("The owner of settings that have none");

/** For settings that name no owner. Those that an agent sends are marked as its. */
export function ownerOf({ via }: Context, asked?: string): string {
  return asked || (via === "mcp" ? "MCP" : "");
}
