import type { Hono } from "hono";
import type { Services } from "../services.ts";
import { type HttpEnv, readBody } from "./request.ts";

const MAX_ALERT_BYTES = 4096;

/** The URL's secret is the credential, since TradingView can send no header. */
export function addWebhookRoute(app: Hono<HttpEnv>, { webhooks }: Services): void {
  app.post("/webhook/:secret", async (exchange) => {
    const read = (): Promise<string> => readBody(exchange.req.raw, MAX_ALERT_BYTES);
    return exchange.json({ success: true, ...(await webhooks.receive(exchange.req.param("secret"), read)) });
  });
}
