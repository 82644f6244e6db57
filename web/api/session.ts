import { Store } from "../store.ts";
import { type ApiError, asApiError, credentialRefusals, loadRoutes, request, routeOf } from "./client.ts";
import { forgetQueries } from "./queries.ts";
import type { Access, Name } from "./types.ts";

export type Session =
  { state: "loading" | "signed-out" } | { state: "failed"; error: ApiError } | { state: "ready"; access: Access };

export const session = new Store<Session>({ state: "loading" });

export function currentAccess(): Access | undefined {
  const now = session.get();
  return now.state === "ready" ? now.access : undefined;
}

export const identityOf = (access: Access | undefined): string => `${access?.credential} ${access?.name}`;

export async function refreshSession(): Promise<void> {
  try {
    const access = await request<Access>("/api/access");
    if (identityOf(access) === identityOf(currentAccess())) return;
    await loadRoutes();
    forgetQueries();
    session.set({ state: "ready", access });
  } catch (cause) {
    const error = asApiError(cause);
    if (error.status === 401) session.set({ state: "signed-out" });
    else if (!currentAccess()) session.set({ state: "failed", error });
  }
}

let isChecking = false;

// A mistyped token is refused too, so a refusal only makes us ask who we are.
credentialRefusals.subscribe(async () => {
  if (!currentAccess() || isChecking) return;
  isChecking = true;
  await refreshSession();
  isChecking = false;
});

export async function signOut(): Promise<void> {
  await request("/api/logout", {});
  await refreshSession();
}

/** Only to spare the user a refusal: the server decides. */
export function mayCall(name: Name): boolean {
  return routeOf(name).allowed;
}

/** Tokens and approvals need the owner's own credential; being on the server's machine is not enough. */
export const isOwner = (): boolean => currentAccess()?.credential === "owner";
