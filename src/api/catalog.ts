import type { z } from "zod";
import type { Caller, Scope } from "../access/caller.ts";
import { refusalOf } from "./calls/permission.ts";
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
  /** Whether the caller's credential may use it at all. */
  allowed: boolean;
}

/** What `GET /api/routes` answers. */
export type Routes = Record<keyof Api, Route>;

export function routeTable(caller: Caller): Record<string, Route> {
  const entries = allOperations.map((operation) => {
    const { method, path } = routeOf(operation);
    const { name, body, effect, scope } = operation;
    return [name, { method, path, body, effect, scope, allowed: refusalOf(operation, caller) === undefined }];
  });
  return Object.fromEntries(entries);
}
