import { isLoopback } from "../access/loopback.ts";
import { VERSION } from "../platform/package.ts";
import { urlOf } from "./address.ts";
import type { RunningServer } from "./serve.ts";
import { mcpAddLine, ownCommand, shellWord } from "./shell.ts";

/** No secret is printed, since a supervisor keeps this output in its log. */
export function welcome(
  { address, services, seeded }: Pick<RunningServer, "address" | "services" | "seeded">,
  options: { demo?: boolean },
): string[] {
  const { settings, folder, access } = services;
  const url = urlOf(address);
  // Whoever listens beyond loopback, as in a container, is reached from elsewhere.
  const needsToken = !access.credentials.trustsLocal() || !isLoopback(address.host);
  const newToken = `$(${ownCommand()} token create claude --scope trade --approval --dir ${shellWord(folder.root)})`;
  return [
    `burrow ${VERSION} is running at ${url}`,
    `Data folder: ${folder.root}`,
    ...(seeded ? ['Demo: the paper account "demo" trades on generated prices. No real money, no network.'] : []),
    ...(options.demo && !seeded ? ["The folder was not empty, so --demo added nothing."] : []),
    ...(needsToken ? [`Sign in with api_token from ${folder.programFile}`] : []),
    "",
    settings.program.get().use_mcp
      ? "Connect an agent:"
      : 'To connect an agent, set "use_mcp": true in settings_program.json (no restart needed), then:',
    `  ${mcpAddLine(url, needsToken ? newToken : undefined)}`,
  ];
}
