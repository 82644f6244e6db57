import { resolve } from "node:path";
import type { Address } from "../api/http/listener.ts";
import type { Services } from "../api/services.ts";

/** Where the server listens: as `settings_program.json` says, but for what the command line chose. */
export function addressOf(
  { settings, folder }: Pick<Services, "settings" | "folder">,
  chosen: { host?: string; port?: number } = {},
): Address {
  const { host, port, tls } = settings.program.get();
  const files = { cert: resolve(folder.root, tls.cert), key: resolve(folder.root, tls.key) };
  return { host: chosen.host ?? host, port: chosen.port ?? port, ...((tls.cert || tls.key) && { tls: files }) };
}

/** The address that a client on this machine uses. */
export function urlOf({ host, port, tls }: Address): string {
  const name = host === "0.0.0.0" || host === "::" ? "127.0.0.1" : host;
  return `${tls ? "https" : "http"}://${name.includes(":") ? `[${name}]` : name}:${port}`;
}
