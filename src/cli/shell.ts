import { basename } from "node:path";

/** One word of a command that the user will paste into a shell. */
export function shellWord(text: string): string {
  return /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

/** How the user runs this program: by name where it is installed, by path in a checkout or under npx. */
export function ownCommand(): string {
  const script = process.argv[1] ?? "burrow";
  return basename(script) === "burrow" && !script.includes("node_modules") ? "burrow" : `node ${shellWord(script)}`;
}

/** `token` may be a command substitution. */
export function mcpAddLine(url: string, token?: string): string {
  const header = token === undefined ? "" : ` --header "Authorization: Bearer ${token}"`;
  return `claude mcp add --transport http burrow ${shellWord(`${url}/mcp`)}${header}`;
}
