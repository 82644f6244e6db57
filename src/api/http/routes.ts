import type { Hono } from "hono";
import { AppError } from "../../platform/errors.ts";
import { allOperations } from "../catalog.ts";
import { type Operation, routeOf } from "../operation.ts";
import type { Exchange, HttpEnv } from "./request.ts";

const segmentsOf = (path: string): string[] => path.split("/").filter((segment) => segment !== "");
/** `{name}` in a declaration, `:name` in the router. */
const isName = (segment: string): boolean => /^[{:]/.test(segment);

function fits(route: readonly string[], given: readonly string[]): boolean {
  return route.length === given.length && route.every((segment, index) => isName(segment) || segment === given[index]);
}

const declared = allOperations.map((operation) => {
  const { method, path } = routeOf(operation);
  return { operation, method, segments: segmentsOf(path) };
});

/** The operation that a request was meant for, when it was refused before it got there. */
export function operationAt(method: string, path: string): Operation | undefined {
  const given = segmentsOf(path);
  return declared.find((route) => route.method === method && fits(route.segments, given))?.operation;
}

/**
 * Refuses whatever starts like one of the routes added so far, in any letter case, and matched none. The web UI would
 * answer it with 200 and a page, which a script or a health check takes for success. Returns the refusal.
 */
export function refuseUnknownRoutes(app: Hono<HttpEnv>): (exchange: Exchange) => never {
  const routes = app.routes
    .filter(({ path }) => !path.includes("*"))
    .map(({ method, path }) => ({ method, segments: segmentsOf(path) }));
  const starts = new Set(routes.map(({ segments }) => segments[0]));

  const refuse = ({ req }: Exchange): never => {
    const given = segmentsOf(req.path.toLowerCase());
    const alike = routes.filter(({ segments }) => fits(segments, given));
    const meant = alike.find(({ method }) => method === req.method) ?? alike[0];
    const path = meant?.segments.map((segment) => segment.replace(/^:(\w+).*/, "{$1}")).join("/");
    const fix = meant ? `Use ${meant.method === "ALL" ? "POST" : meant.method} /${path}` : "See /api/openapi.json";
    throw new AppError(404, `No route for ${req.method} ${req.path.slice(0, 200)}. ${fix}`);
  };
  app.use((exchange, next) => (starts.has(segmentsOf(exchange.req.path.toLowerCase())[0]) ? refuse(exchange) : next()));
  return refuse;
}
