import type { ShownPreview } from "../../src/api/calls/dispatcher.ts";
import type { Route, Routes } from "../../src/api/catalog.ts";
import type { Text, Values } from "../../src/api/message-types.ts";
import { routes } from "../known-operations.ts";
import { Store } from "../store.ts";
import { t } from "../text/language.ts";
import { word } from "../text/word.ts";
import type { Input, JsonObject, Name, Output } from "./types.ts";

export interface Fault {
  path: string;
  message: Text;
}

interface Refusal {
  error?: string;
  code?: string;
  values?: Values;
  faults?: Fault[];
  stale?: boolean;
}

export const NO_ANSWER = 0;
export const HELD_FOR_APPROVAL = 202;

export class ApiError extends Error {
  readonly status: number;
  readonly code: string | undefined;
  readonly faults: Fault[];
  /** The file changed after it was read. */
  readonly stale: boolean;

  constructor(status: number, { error = `HTTP ${status}`, code, values = {}, faults = [], stale = false }: Refusal) {
    super(word(code ? { code, values, text: error } : error));
    this.code = code;
    this.status = status;
    this.faults = faults;
    this.stale = stale;
  }

  /** The message for a form that labels a field in words, and not by its key in a file. */
  labelled(labelOf: (path: string) => string | undefined): string {
    return this.faults.reduce(
      (text, { path }) => text.replace(`${path}:`, () => `${labelOf(path) ?? path}:`),
      this.message,
    );
  }
}

export function asApiError(error: unknown): ApiError {
  if (error instanceof ApiError) return error;
  return new ApiError(400, { error: error instanceof Error ? error.message : String(error) });
}

/** Counts the replies that asked for a credential. */
export const credentialRefusals = new Store(0);

export async function request<Reply>(path: string, body?: unknown, headers: HeadersInit = {}): Promise<Reply> {
  const init = {
    method: body === undefined ? "GET" : "POST",
    body: JSON.stringify(body),
    headers: { "content-type": "application/json", "burrow-messages": "coded", ...headers },
  };
  let response: Response;
  let value: unknown;
  try {
    response = await fetch(path, init);
    value = await (response.headers.get("content-type")?.includes("json") ? response.json() : response.text());
  } catch {
    throw new ApiError(NO_ANSWER, { error: t("burrow did not answer. Check that it is running, then try again.") });
  }
  if (response.status === 401) credentialRefusals.set(credentialRefusals.get() + 1);
  if (response.status === HELD_FOR_APPROVAL) {
    throw new ApiError(HELD_FOR_APPROVAL, { error: t("Nothing was done yet: the owner must approve it.") });
  }
  if (!response.ok) throw new ApiError(response.status, typeof value === "object" && value ? value : {});
  return value as Reply;
}

/** They say what the present credential may do, so each new one loads them again. */
export async function loadRoutes(): Promise<void> {
  routes.set(await request<Routes>("/api/routes"));
}

export function routeOf(name: Name): Route {
  const all = routes.get();
  if (!all) throw new Error("The routes are not loaded yet");
  return all[name];
}

function address(name: Name, input: JsonObject): { url: string; body: unknown } {
  const { method, path, body } = routeOf(name);
  const url = path.replace(/\{(\w+)\}/g, (_, key: string) => encodeURIComponent(String(input[key])));
  const others = Object.entries(input).filter(
    ([key, value]) => value !== undefined && key !== body && !path.includes(`{${key}}`),
  );
  if (method === "POST" && !body) return { url, body: Object.fromEntries(others) };
  const texts = others.map(([key, value]) => [key, typeof value === "string" ? value : JSON.stringify(value)]);
  const query = texts.length > 0 ? `?${new URLSearchParams(texts)}` : "";
  return { url: url + query, body: body && (input[body] ?? null) };
}

/** Where a reading operation answers, for a download link. */
export function urlOf<N extends Name>(name: N, input: Input<N>): string {
  return address(name, input).url;
}

/** What a destructive call carries, so that it acts once, and only as it was shown. */
export interface Guards {
  idempotencyKey?: string;
  previewId?: string | null;
}

export function call<N extends Name>(name: N, input: Input<N>, guards: Guards = {}): Promise<Output<N>> {
  const { url, body } = address(name, input);
  const headers = { "idempotency-key": guards.idempotencyKey, "preview-id": guards.previewId };
  return request(
    url,
    body,
    Object.fromEntries(Object.entries(headers).flatMap(([key, value]) => (value ? [[key, value]] : []))),
  );
}

/** What the server says that a call would do, in money terms. It runs nothing. */
export function preview(name: Name, input: JsonObject): Promise<ShownPreview> {
  return request(`/api/preview/${name}`, input);
}

export function reportUrl(path: string): string {
  return `/tester-report/${path.split("/").map(encodeURIComponent).join("/")}`;
}
