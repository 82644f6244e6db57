import { Readable } from "node:stream";
import { createGzip, gzipSync } from "node:zlib";
import type { HttpBindings } from "@hono/node-server";
import type { Context } from "hono";
import { getCookie } from "hono/cookie";
import type { Caller } from "../../access/caller.ts";
import type { Evidence } from "../../access/credentials.ts";
import { AppError } from "../../platform/errors.ts";
import { jsonTexts } from "../../platform/json-pieces.ts";
import { mapPaced, type Pace } from "../../platform/pace.ts";
import type { Reply } from "../calls/reply.ts";
import { LIMITS } from "../limits.ts";

export type HttpEnv = { Bindings: HttpBindings; Variables: { caller: Caller; readBody(): Promise<string> } };
export type Exchange = Context<HttpEnv>;

/** The name is hamster-bot's, for its users' scripts. */
export const LOGIN_COOKIE = "hamster-bot-token";

/** A browser shares cookies among the ports of a host, so each port also keeps its login under a name of its own. */
export function ownLoginCookie({ req }: Exchange): string {
  return `burrow-login-${/:(\d+)$/.exec(req.header("host") ?? "")?.[1] ?? "default"}`;
}

/** The web UI words messages itself, so it asks for each as its code, values and text. */
export const wantsCodes = ({ req }: Exchange): boolean => req.header("burrow-messages") === "coded";

export function evidenceOf(exchange: Exchange): Evidence {
  return {
    peer: exchange.env.incoming.socket.remoteAddress ?? "",
    headers: exchange.req.raw.headers,
    cookie: getCookie(exchange, ownLoginCookie(exchange)) ?? getCookie(exchange, LOGIN_COOKIE),
  };
}

/** Reads the body as UTF-8, and gives up as soon as it is known to be too large. A large one first waits for `admit`. */
export async function readBody(
  request: Request,
  maxBytes: number,
  admit?: (bytes: number) => Promise<void>,
): Promise<string> {
  const size = maxBytes >= 2 ** 20 ? `${maxBytes / 2 ** 20} MB` : `${maxBytes} bytes`;
  const tooLarge = (): AppError => new AppError(413, `The body is larger than ${size}. Send it in smaller parts`);
  const declared = Number(request.headers.get("content-length") ?? maxBytes);
  if (declared > maxBytes) throw tooLarge();
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  try {
    for await (const chunk of request.body?.values({ preventCancel: true }) ?? []) {
      const wasSmall = bytes <= LIMITS.smallBodyBytes;
      bytes += chunk.length;
      if (wasSmall && bytes > LIMITS.smallBodyBytes) await admit?.(declared);
      if (bytes > maxBytes) break;
      chunks.push(chunk);
    }
  } catch {
    throw new AppError(400, "The body broke off. Send it again");
  }
  if (bytes > maxBytes) throw tooLarge();
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(Buffer.concat(chunks));
  } catch {
    throw new AppError(400, "The body is not UTF-8. Save or send it as UTF-8");
  }
}

const textOf = (value: unknown): string => (typeof value === "string" ? value : JSON.stringify(value));

function headersOf({ status, value }: Reply): Headers {
  const isText = typeof value === "string";
  const headers = new Headers({ "content-type": `${isText ? "text/plain" : "application/json"}; charset=utf-8` });
  if (status === 401) headers.set("www-authenticate", 'Bearer realm="burrow"');
  if (status === 429 || status === 503) headers.set("retry-after", status === 429 ? "10" : "1");
  return headers;
}

export function respond(reply: Reply): Response {
  const { status, value } = reply;
  return value instanceof Response ? value : new Response(textOf(value), { status, headers: headersOf(reply) });
}

const MIN_PACKED_BYTES = 8192;
/** This much is compressed in about 3 ms. */
const MAX_JOINED_BYTES = 512 * 1024;

/** For a reply of any size. It compresses a long reading, such as the list of bots that a phone fetches every second. */
export async function respondInSlices({ req }: Exchange, reply: Reply, pace: Pace): Promise<Response> {
  const { status, value } = reply;
  if (value instanceof Response) return value;
  const chunks = await mapPaced(typeof value === "string" ? [value] : jsonTexts(value), pace, (text) =>
    Buffer.from(text),
  );
  const bytes = chunks.reduce((sum, chunk) => sum + chunk.length, 0);
  const headers = headersOf(reply);
  const isPacked = req.method === "GET" && bytes >= MIN_PACKED_BYTES && req.header("accept-encoding")?.includes("gzip");
  if (isPacked) headers.set("content-encoding", "gzip");
  if (bytes <= MAX_JOINED_BYTES) {
    const body = Buffer.concat(chunks);
    // Another thread would answer a turn later, behind whatever long call has that turn.
    return new Response(isPacked ? gzipSync(body, { level: 1 }) : body, { status, headers });
  }
  if (!isPacked) headers.set("content-length", String(bytes));
  // An empty chunk would stall the body for good on Node 20.
  const plain = Readable.from(chunks.filter((chunk) => chunk.length > 0));
  return new Response(isPacked ? plain.pipe(createGzip({ level: 1 })) : plain, { status, headers });
}
