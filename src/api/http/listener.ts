import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, type RequestListener, type Server } from "node:http";
import { createServer as createSecureServer } from "node:https";
import type { AddressInfo } from "node:net";
import { getRequestListener, type HttpBindings } from "@hono/node-server";
import type { Hono } from "hono";
import { AppError, codeOf, messageOf } from "../../platform/errors.ts";
import type { HttpEnv } from "./request.ts";

export interface Address {
  host: string;
  /** 0 takes any free port. */
  port: number;
  /** The paths of PEM files. */
  tls?: { cert: string; key: string };
}

export interface Listener {
  port: number;
  close(): Promise<void>;
}

/** Longer than clients and proxies keep an idle connection, so that they never send on one that is being closed. */
const KEEP_ALIVE_MS = 75_000;
const CLOSE_GRACE_MS = 1000;

export async function listen(app: Hono<HttpEnv>, address: Address): Promise<Listener> {
  const handle = getRequestListener((request, bindings) => app.fetch(request, bindings as HttpBindings), {
    overrideGlobalObjects: false,
  });
  const server = address.tls ? secureServer(address.tls, handle) : createServer(handle);
  server.keepAliveTimeout = KEEP_ALIVE_MS;
  try {
    await once(server.listen(address.port, address.host), "listening");
  } catch (error) {
    throw new AppError(409, whyNotListening(error, address));
  }
  return {
    port: (server.address() as AddressInfo).port,
    async close() {
      const closed = once(server.close(), "close");
      // A connection falls idle once its last reply is out; one that does not is cut.
      const sweep = setInterval(() => server.closeIdleConnections(), 10);
      const cut = setTimeout(() => server.closeAllConnections(), CLOSE_GRACE_MS);
      await closed;
      clearInterval(sweep);
      clearTimeout(cut);
    },
  };
}

function secureServer(tls: { cert: string; key: string }, handle: RequestListener): Server {
  try {
    return createSecureServer({ cert: readFileSync(tls.cert), key: readFileSync(tls.key) }, handle);
  } catch (error) {
    const fix = "tls.cert and tls.key in settings_program.json must name a PEM certificate and its key";
    throw new AppError(400, `HTTPS cannot start (${messageOf(error)}). ${fix}`);
  }
}

export function whyNotListening(error: unknown, { host, port }: Address): string {
  const code = codeOf(error);
  if (code === "EADDRINUSE") return `Port ${port} is in use. Stop what holds it, or choose another with --port`;
  if (code === "EACCES") return `Port ${port} needs administrator rights. Choose one above 1023, such as --port 5000`;
  return `Cannot listen on ${host}:${port} (${messageOf(error)}). Give an address of this machine with --host`;
}
