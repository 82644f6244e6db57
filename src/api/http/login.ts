import type { Hono } from "hono";
import { deleteCookie, setCookie } from "hono/cookie";
import { type Caller, OWNER } from "../../access/caller.ts";
import { LOGIN_LIFETIME_MS } from "../../access/logins.ts";
import { AppError } from "../../platform/errors.ts";
import { parseJson } from "../calls/json.ts";
import { isRecord } from "../json-schema.ts";
import { LIMITS } from "../limits.ts";
import type { Services } from "../services.ts";
import { type Exchange, evidenceOf, type HttpEnv, LOGIN_COOKIE, ownLoginCookie, readBody } from "./request.ts";

/** The routes that a browser uses before it has a credential. */
export function addLoginRoutes(app: Hono<HttpEnv>, { access, settings }: Services): void {
  const signIn = (exchange: Exchange, caller: Caller, cookie: string): Response => {
    // Behind a proxy that ends TLS, only the page's own origin says that the browser is on HTTPS.
    const secure = [exchange.req.url, exchange.req.header("origin")].some((url) => url?.startsWith("https:"));
    const maxAge = LOGIN_LIFETIME_MS / 1000;
    for (const name of [LOGIN_COOKIE, ownLoginCookie(exchange)]) {
      setCookie(exchange, name, cookie, { httpOnly: true, sameSite: "Strict", path: "/", secure, maxAge });
    }
    access.audit.record({ caller, operation: "login", arguments: {}, via: "rest" }, { status: 200 });
    return exchange.json({ success: true, name: caller.name, scope: caller.scope });
  };

  app.get("/api/login", (exchange) =>
    exchange.json({
      telegram: settings.program.get().auth_telegram,
      signed_in: access.credentials.withoutToken(evidenceOf(exchange)) !== undefined,
    }),
  );

  app.post("/api/login", async (exchange) => {
    const bearer = exchange.req.header("authorization")?.replace(/^Bearer +/i, "");
    const token = (await fieldIn(exchange, "token")) ?? bearer;
    if (token === undefined) throw new AppError(400, 'token is required. Send {"token": "..."}');
    const caller = access.credentials.byToken(token.trim(), evidenceOf(exchange).peer);
    return signIn(exchange, caller, access.logins.open(caller));
  });

  app.post("/api/logout", (exchange) => {
    for (const name of [LOGIN_COOKIE, ownLoginCookie(exchange)]) {
      const cookie = deleteCookie(exchange, name, { path: "/" });
      if (cookie !== undefined) access.logins.close(cookie);
    }
    return exchange.json({ success: true });
  });

  app.post("/htmx/login/get-token", async (exchange) => {
    await access.logins.sendCode();
    return exchange.json({ success: true });
  });

  app.post("/htmx/login/verify", async (exchange) => {
    const code = await fieldIn(exchange, "token_enter");
    if (code === undefined) throw new AppError(400, "token_enter is required: the code that Telegram showed");
    return signIn(exchange, OWNER, access.credentials.byCode(code, evidenceOf(exchange).peer));
  });
}

/** One field of a JSON or form body. */
async function fieldIn(exchange: Exchange, name: string): Promise<string | undefined> {
  const text = await readBody(exchange.req.raw, LIMITS.loginBodyBytes);
  const type = exchange.req.header("content-type") ?? "";
  let value: unknown;
  if (text.trimStart().startsWith("{")) {
    const body = parseJson(text, "The body");
    value = isRecord(body) ? body[name] : undefined;
  } else if (type.startsWith("multipart/")) {
    const form = await new Response(text, { headers: { "content-type": type } }).formData().catch(() => undefined);
    value = form?.get(name);
  } else value = new URLSearchParams(text).get(name);
  return typeof value === "string" ? value : undefined;
}
