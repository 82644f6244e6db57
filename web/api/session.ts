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

const RETRY_MS = 2000;
/** Tabs share their login, so each tells the others when it has changed. */
const tabs = new BroadcastChannel("burrow-login");
tabs.onmessage = () => void refreshSession();
let retry: number | undefined;

/** Undefined when nobody is signed in. The first question is open to all, so it leaves no refusal in the audit log. */
async function readAccess(): Promise<Access | undefined> {
  const { signed_in } = await request<{ signed_in: boolean }>("/api/login");
  return signed_in ? request<Access>("/api/access") : undefined;
}

export async function refreshSession(): Promise<void> {
  clearTimeout(retry);
  try {
    const access = await readAccess();
    if (!access) return session.set({ state: "signed-out" });
    if (identityOf(access) === identityOf(currentAccess())) return;
    await loadRoutes();
    forgetQueries();
    session.set({ state: "ready", access });
  } catch (cause) {
    const error = asApiError(cause);
    if (error.status === 401) return session.set({ state: "signed-out" });
    if (currentAccess()) return;
    session.set({ state: "failed", error });
    retry = window.setTimeout(refreshSession, RETRY_MS);
  }
}

export async function signIn(path: string, credential: object): Promise<void> {
  await request(path, credential);
  tabs.postMessage("changed");
  await refreshSession();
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
  // The pages go first, or what they are reading would be refused.
  session.set({ state: "loading" });
  try {
    await request("/api/logout", {});
    tabs.postMessage("changed");
  } finally {
    await refreshSession();
  }
}

/** Only to spare the user a refusal: the server decides. */
export function mayCall(name: Name): boolean {
  return routeOf(name).allowed;
}

/** Tokens and approvals need the owner's own credential; being on the server's machine is not enough. */
export const isOwner = (): boolean => currentAccess()?.credential === "owner";
