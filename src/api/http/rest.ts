import type { Hono } from "hono";
import { AppError } from "../../platform/errors.ts";
import type { Pace } from "../../platform/pace.ts";
import { type Dispatcher, type Given, paceOf } from "../calls/dispatcher.ts";
import { type Arguments, argumentNamed } from "../calls/input.ts";
import { readJson } from "../calls/long-json.ts";
import { inEnglish } from "../calls/reply.ts";
import { allOperations } from "../catalog.ts";
import { argumentsOf, isRecord } from "../json-schema.ts";
import { type Operation, routeOf } from "../operation.ts";
import { type Exchange, type HttpEnv, respondInSlices, wantsCodes } from "./request.ts";

/** A route for each operation, and one that previews any of them. */
export function addRestRoutes(app: Hono<HttpEnv>, dispatcher: Dispatcher): void {
  // The first match answers, so a fixed segment must come before a name in the same place.
  const rank = (operation: Operation): string => routeOf(operation).path.replace(/\{\w+\}/g, "~");
  for (const operation of allOperations.toSorted((a, b) => (rank(a) < rank(b) ? -1 : 1))) {
    const { method, path } = routeOf(operation);
    app.on(method, path.replace(/\{(\w+)\}/g, ":$1"), async (exchange) => {
      const pace = paceOf(exchange.var.caller, operation);
      const reply = await dispatcher.call({
        operation,
        pace,
        caller: exchange.var.caller,
        via: "rest",
        signal: exchange.req.raw.signal,
        coded: wantsCodes(exchange),
        read: async () => ({
          arguments: await argumentsIn(exchange, operation, pace),
          idempotencyKey: exchange.req.header("idempotency-key"),
          previewId: exchange.req.header("preview-id"),
        }),
      });
      return respondInSlices(exchange, reply, pace);
    });
  }

  app.post("/api/preview/:name", async (exchange) => {
    const operation = allOperations.find(({ name }) => name === exchange.req.param("name"));
    if (!operation) throw new AppError(404, "There is no such operation. See /api/routes");
    const pace = paceOf(exchange.var.caller, { name: `preview ${operation.name}` });
    const read = async (): Promise<Given> => ({ arguments: await bodyIn(exchange, pace) });
    const call = {
      operation,
      caller: exchange.var.caller,
      via: "rest",
      signal: exchange.req.raw.signal,
      read,
      pace,
    } as const;
    const shown = await dispatcher.preview(call);
    await pace();
    return respondInSlices(exchange, { status: 200, value: wantsCodes(exchange) ? shown : inEnglish(shown) }, pace);
  });
}

/** An argument may come in the query or the body. The path has the last word. */
async function argumentsIn(exchange: Exchange, operation: Operation, pace: Pace): Promise<Arguments> {
  const query = Object.entries(exchange.req.queries())
    // Browsers and proxies add their own parameters to reads, such as cache busters.
    .filter(([key]) => operation.effect !== "read" || argumentNamed(operation, key) !== undefined)
    .map(([key, values]) => [key, values.length === 1 ? values[0] : values]);
  const inPath: Arguments = exchange.req.param();
  const others = [...query, ...Object.entries(await bodyIn(exchange, pace, operation))];
  const kept = others.filter(([key]) => !Object.hasOwn(inPath, argumentNamed(operation, String(key)) ?? ""));
  return { ...Object.fromEntries(kept), ...inPath };
}

/** Without an operation that says otherwise, the body is an object of arguments. */
async function bodyIn(exchange: Exchange, pace: Pace, operation?: Operation): Promise<Arguments> {
  if (exchange.req.method !== "POST") return {};
  const text = await exchange.var.readBody();
  if (text.trim() === "") return {};
  if (operation?.body) {
    const takesText = argumentsOf(operation)[operation.body]?.type === "string";
    return { [operation.body]: takesText ? text : await readJson(text, "The body", pace) };
  }
  const body = (await readJson(text, "The body", pace)) ?? {};
  if (!isRecord(body)) throw new AppError(400, "The body must be a JSON object of arguments");
  return body;
}
