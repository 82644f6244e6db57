import type { Api } from "grammy";
import { ChatError } from "../chat/outbox.ts";
import { sleep } from "../clock.ts";
import { messageOf } from "../errors.ts";
import type { Platform } from "../platform.ts";

export type Grammy = typeof import("grammy");
/** grammY types its signal by a polyfill, and takes the native one just as well. */
type GrammySignal = Parameters<Api["getMe"]>[0];
export type Request<Result> = (api: Api, signal: GrammySignal, grammy: Grammy) => Promise<Result>;

export interface CallOptions {
  timeoutSeconds?: number;
  /** The longest "retry after" that is waited out. */
  patienceMs?: number;
  signal?: AbortSignal;
}

const MAX_RATE_LIMITED_TRIES = 3;

/** Calls to the Bot API. grammY loads with the first one, and its errors, which quote the token, end here. */
export class Connection {
  token = "";
  private readonly parts: Pick<Platform, "clock" | "env" | "secrets">;
  private readonly closing = new AbortController();
  private readonly inFlight = new Set<AbortController>();
  private quietUntil = 0;

  constructor(parts: Pick<Platform, "clock" | "env" | "secrets">) {
    this.parts = parts;
  }

  get closed(): AbortSignal {
    return this.closing.signal;
  }

  close(): void {
    this.closing.abort();
    for (const call of this.inFlight) call.abort();
  }

  async call<Result>(request: Request<Result>, options: CallOptions = {}): Promise<Result> {
    const call = new AbortController();
    const abort = (): void => call.abort();
    if (this.closed.aborted || options.signal?.aborted) abort();
    this.inFlight.add(call);
    options.signal?.addEventListener("abort", abort);
    try {
      return await this.attempt(request, { ...options, signal: call.signal });
    } finally {
      this.inFlight.delete(call);
      options.signal?.removeEventListener("abort", abort);
    }
  }

  private async attempt<Result>(request: Request<Result>, options: CallOptions): Promise<Result> {
    const { timeoutSeconds = 20, patienceMs = 10_000, signal } = options;
    const { clock, env } = this.parts;
    const grammy = await import("grammy");
    const apiRoot = env.BURROW_TELEGRAM_URL?.replace(/\/+$/, "");
    const api = new grammy.Api(this.token, { timeoutSeconds, ...(apiRoot ? { apiRoot } : {}) });
    for (let tries = 1; ; tries++) {
      const quietMs = this.quietUntil - clock.now();
      if (quietMs > patienceMs || tries > MAX_RATE_LIMITED_TRIES) {
        throw new ChatError(`Telegram limits this bot's rate. Try again in ${Math.ceil(quietMs / 1000)} s`, true);
      }
      if (quietMs > 0) await sleep(clock, quietMs, signal);
      if (signal?.aborted) throw new ChatError("The call to Telegram was cancelled", false);
      try {
        return await request(api, signal as GrammySignal, grammy);
      } catch (error) {
        if (!(error instanceof grammy.GrammyError && error.error_code === 429)) throw this.explain(error, grammy);
        this.quietUntil = clock.now() + (error.parameters.retry_after ?? 5) * 1000;
      }
    }
  }

  private explain(error: unknown, grammy: Grammy): ChatError {
    const { secrets } = this.parts;
    if (error instanceof grammy.GrammyError) {
      const advice = "Check telegram.bot_token and the chat id, and that the chat has started the bot";
      const text = `Telegram refused (${error.error_code} ${error.description}). ${advice}`;
      return new ChatError(secrets.scrub(text), error.error_code >= 500);
    }
    const cause = messageOf(error instanceof grammy.HttpError ? error.error : error);
    return new ChatError(secrets.scrub(`Telegram could not be reached: ${cause}`), true);
  }
}
