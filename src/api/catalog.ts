import type { z } from "zod";
import type { Scope } from "../access/caller.ts";
import { type Operation, routeOf } from "./operation.ts";
import { toolsets } from "./operations/index.ts";

export const operationsByToolset: Readonly<Record<string, readonly Operation[]>> = toolsets;
export const allOperations: readonly Operation[] = Object.values(operationsByToolset).flat();

type Declared = (typeof toolsets)[keyof typeof toolsets][number];

/** Each operation's arguments and reply, by name. The web client imports this as a type only. */
export type Api = {
  [One in Declared as One["name"]]: { input: z.input<One["input"]>; output: z.input<One["output"]> };
};

/**
 * How to call an operation. Fill `{x}` in the path. A GET takes the other arguments in its query. A POST takes them
 * as its JSON body, unless `body` names the one that is the whole body; then the rest go in the query.
 */
export interface Route {
  method: "GET" | "POST";
  path: string;
  body?: string;
  effect: Operation["effect"];
  scope: Scope;
}

/** What `GET /api/routes` answers. */
export type Routes = Record<keyof Api, Route>;

export function routeTable(): Record<string, Route> {
  const entries = allOperations.map((operation) => {
    const { method, path } = routeOf(operation);
    return [operation.name, { method, path, body: operation.body, effect: operation.effect, scope: operation.scope }];
  });
  return Object.fromEntries(entries);
}
