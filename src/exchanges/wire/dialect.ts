import type { Reason } from "../port.ts";
import type { Charge } from "./rate-budget.ts";

export type Params = Record<string, unknown>;

export interface WireRequest {
  method: string;
  /** As ccxt names it, without the prefix that the `api` section adds. */
  path: string;
  params: Params | Params[];
}

/** An exchange's own code and words for a failure. */
export interface Fault {
  code: string;
  message: string;
}

/** A limit counts per address unless it is marked as the account's. */
export type Cost = Charge & { perAccount?: boolean };

/** What an exchange's requests cost, and how it says no. */
export interface Dialect {
  costs(request: WireRequest): Cost[];
  faultIn(body: unknown): Fault | undefined;
  /** `unavailable` means that the request may still have taken effect. */
  reasonFor(fault: Fault): Reason;
  /** How long to stay silent after this reply, where that differs from what `Retry-After` says. */
  pauseMs?(status: number, fault: Fault | undefined, nowMs: number): number | undefined;
}

/** Turns lists of codes by reason into a look-up. */
export function reasonsByCode(codes: Partial<Record<Reason, (number | string)[]>>): (fault: Fault) => Reason {
  const entries = Object.entries(codes) as [Reason, (number | string)[]][];
  const reasons = new Map(entries.flatMap(([reason, list]) => list.map((code) => [String(code), reason] as const)));
  return (fault) => reasons.get(fault.code) ?? "other";
}

/** One key of a value whose shape is not known yet. */
export function field(value: unknown, key: string): unknown {
  return typeof value === "object" && value !== null ? Reflect.get(value, key) : undefined;
}

/** Reads the common envelope: a code, which is `okCode` on success, and a message. */
export function envelopeFault(body: unknown, codeKey: string, messageKey: string, okCode: string): Fault | undefined {
  const code = field(body, codeKey);
  if (code === undefined || code === null || String(code) === okCode) return undefined;
  return { code: String(code), message: String(field(body, messageKey) ?? "") };
}
