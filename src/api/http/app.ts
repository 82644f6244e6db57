import { Hono } from "hono";
import { EndedToken } from "../../access/credentials.ts";
import { AppError } from "../../platform/errors.ts";
import { type Dispatcher, paceOf } from "../calls/dispatcher.ts";
import { failureReply, inEnglish, outcomeOf, scrubReply } from "../calls/reply.ts";
import { allOperations, routeTable } from "../catalog.ts";
import { prepareSchemas } from "../json-schema.ts";
import { LIMITS } from "../limits.ts";
import { METRICS_TYPE, metricsText } from "../metrics.ts";
import { openApiDocument } from "../openapi.ts";
import type { Services } from "../services.ts";
import { addEventsRoute } from "./events.ts";
import { addReportRoute, addWebRoute, retryFromOwnOrigin } from "./files.ts";
import { LargeBodies } from "./large-bodies.ts";
import { addLoginRoutes } from "./login.ts";
import { type Exchange, evidenceOf, type HttpEnv, readBody, respond, respondInSlices, wantsCodes } from "./request.ts";
import { addRestRoutes } from "./rest.ts";
import { operationAt, refuseUnknownRoutes } from "./routes.ts";
import { addWebhookRoute } from "./webhook.ts";

export interface AppParts {
  services: Services;
  dispatcher: Dispatcher;
  mcp(request: Request, given: HttpEnv["Variables"]): Promise<Response>;
  isReady(): boolean;
  stopping: AbortSignal;
}

const NEEDS_CREDENTIAL = ["/api/*", "/mcp", "/metrics", "/tester-report/*"];
const REFUSALS = [401, 403, 413, 429];

/** Data is never a page: were a browser to open a reply, nothing in it could run. A route that serves pages sets its own. */
const DEFAULT_HEADERS = {
  "content-security-policy": "sandbox; default-src 'none'; frame-ancestors 'none'",
  "x-content-type-options": "nosniff",
  "referrer-policy": "same-origin",
  "cache-control": "no-store",
};

/** Everything on burrow's one port. The order of the routes is the order of the checks. */
export function createApp({ services, dispatcher, mcp, isReady, stopping }: AppParts): Hono<HttpEnv> {
  const { access, settings, logs, secrets } = services;
  const app = new Hono<HttpEnv>({ strict: false });
  const largeBodies = new LargeBodies();

  app.use(async (exchange, next) => {
    await next();
    const { headers } = exchange.res;
    for (const [name, value] of Object.entries(DEFAULT_HEADERS)) if (!headers.has(name)) headers.set(name, value);
  });
  app.use(async (exchange, next) => {
    if (stopping.aborted) throw new AppError(503, "burrow is stopping");
    if (!isReady()) throw new AppError(503, "burrow is still starting. Try again in a moment");
    checkOrigin(exchange);
    await next();
  });
  app.get("/healthz", (exchange) => exchange.json({ status: "ok" }));
  addLoginRoutes(app, services);
  addWebhookRoute(app, services);
  app.use("/mcp", async (_exchange, next) => {
    if (!settings.program.get().use_mcp) throw new AppError(404, "MCP is off. Set use_mcp to true to serve it");
    await next();
  });

  for (const path of NEEDS_CREDENTIAL) {
    app.use(path, async (exchange, next) => {
      exchange.set("caller", access.credentials.identify(evidenceOf(exchange)));
      access.admit(exchange.var.caller);
      // An MCP call goes on while its reply is streamed.
      const sent = new Promise((resolve) => exchange.env.outgoing.once("close", resolve));
      const admit = (bytes: number): Promise<void> => largeBodies.admit(bytes, Promise.allSettled([handled, sent]));
      exchange.set("readBody", () => readBody(exchange.req.raw, LIMITS.bodyBytes, admit));
      const handled = next();
      await handled;
    });
  }
  app.all("/mcp", (exchange) => mcp(exchange.req.raw, exchange.var));
  app.get("/api/openapi.json", async (exchange) => {
    const pace = paceOf(exchange.var.caller, { name: "openapi.json" });
    await prepareSchemas(allOperations, pace);
    return respondInSlices(exchange, { status: 200, value: openApiDocument() }, pace);
  });
  app.get("/api/routes", (exchange) => exchange.json(routeTable(exchange.var.caller)));
  app.get("/metrics", async (exchange) =>
    exchange.body(await metricsText(services, exchange.var.caller), 200, { "content-type": METRICS_TYPE }),
  );
  addEventsRoute(app, services, stopping);
  addRestRoutes(app, dispatcher);
  addReportRoute(app, services);
  const noSuchRoute = refuseUnknownRoutes(app);
  addWebRoute(app, services);
  app.all("*", noSuchRoute);

  app.onError((error, exchange) => {
    const reply = scrubReply(failureReply(error, logs.general), secrets);
    const retry = reply.status === 401 && retryFromOwnOrigin(exchange);
    if (retry) return retry;
    if (REFUSALS.includes(reply.status)) {
      const { method, path } = exchange.req;
      const operation = operationAt(method, path)?.name ?? `${method} ${path}`;
      const via = path === "/mcp" ? "mcp" : "rest";
      const from = { peer: evidenceOf(exchange).peer };
      const caller = error instanceof EndedToken ? error.caller : exchange.var.caller;
      access.audit.record({ caller, operation, arguments: from, via }, outcomeOf(reply));
    }
    return respond(wantsCodes(exchange) ? reply : { ...reply, value: inEnglish(reply.value) });
  });
  return app;
}

function checkOrigin({ req }: Exchange): void {
  const origin = req.header("origin");
  if (origin === undefined) return;
  const page = URL.canParse(origin) ? new URL(origin) : undefined;
  // Parsed with the page's scheme, so that a default port compares equal whether or not it is written.
  const own = `${page?.protocol}//${req.header("host")}`;
  if (page && URL.canParse(own) && new URL(own).host === page.host) return;
  throw new AppError(
    403,
    "The request's Origin differs from its Host. Behind a proxy, pass the Host header on unchanged",
  );
}
