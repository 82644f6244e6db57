import type { Hono } from "hono";
import { identityOf } from "../../access/caller.ts";
import type { Topic } from "../../platform/changes.ts";
import { AppError } from "../../platform/errors.ts";
import { LIMITS } from "../limits.ts";
import type { Services } from "../services.ts";
import { evidenceOf, type HttpEnv } from "./request.ts";

const COALESCE_MS = 250;
const HEARTBEAT_TICKS = 15_000 / COALESCE_MS;

/** `GET /api/events`: `data: ["bots","tester"]` names what has changed, at most four times a second. */
export function addEventsRoute(app: Hono<HttpEnv>, { access, changes }: Services, stopping: AbortSignal): void {
  const open = new Set<{ identity: string; end(): void }>();
  stopping.addEventListener("abort", () => {
    for (const stream of open) stream.end();
  });

  app.get("/api/events", (exchange) => {
    const headers = { "content-type": "text/event-stream", "x-accel-buffering": "no" };
    // Nobody would ever read or cancel the stream.
    if (exchange.env.incoming.method === "HEAD") return new Response(null, { headers });
    const identity = identityOf(exchange.var.caller);
    if ([...open].filter((stream) => stream.identity === identity).length >= LIMITS.eventStreams) {
      throw new AppError(429, `${LIMITS.eventStreams} event streams are open already. Close some tabs`);
    }
    const evidence = evidenceOf(exchange);
    const isStillAllowed = (): boolean => {
      try {
        return Boolean(access.credentials.identify(evidence));
      } catch {
        return false;
      }
    };

    const changed = new Set<Topic>();
    const stopListening = changes.listen((topic) => changed.add(topic));
    let release = (): void => {};
    const body = new ReadableStream<Uint8Array>({
      start(controller) {
        let quietTicks = 0;
        // The wire's own time, not the program's clock. A slow reader is skipped, so nothing piles up.
        const timer = setInterval(() => {
          if (controller.desiredSize === 0 || (changed.size === 0 && ++quietTicks < HEARTBEAT_TICKS)) return;
          if (!isStillAllowed()) return stream.end();
          controller.enqueue(Buffer.from(`data: ${JSON.stringify([...changed])}\n\n`));
          changed.clear();
          quietTicks = 0;
        }, COALESCE_MS);
        const stream = {
          identity,
          end(): void {
            release();
            controller.close();
          },
        };
        release = () => {
          clearInterval(timer);
          stopListening();
          open.delete(stream);
        };
        open.add(stream);
        exchange.env.outgoing.once("close", release);
        controller.enqueue(Buffer.from("retry: 2000\ndata: []\n\n"));
      },
      cancel: () => release(),
    });
    return new Response(body, { headers });
  });
}
