import pLimit from "p-limit";
import type { Bytes } from "../../data/formats/lines.ts";
import { type Cancel, type Clock, sleep } from "../../platform/clock.ts";
import { AppError, codeOf, messageOf } from "../../platform/errors.ts";
import type { Platform } from "../../platform/platform.ts";
import { PassingFault, withRetries } from "./retry.ts";

const PARALLEL_FILES = 4;
/** The least time that each parallel download spends on a request, which holds the archive to 50 requests a second. */
const REQUEST_PACE_MS = 80;
const SILENCE_LIMIT_MS = 30_000;
/** With these there is no connection at all, and trying again at once is useless. */
const UNREACHABLE = [
  "ECONNREFUSED",
  "ENOTFOUND",
  "EAI_AGAIN",
  "ENETUNREACH",
  "EHOSTUNREACH",
  "UND_ERR_CONNECT_TIMEOUT",
];

function faultOf(error: unknown, url: URL): Error {
  if (error instanceof PassingFault || (error instanceof AppError && error.status === 502)) return error;
  // What arrived was not the file that it should be, which a proxy or a broken connection can cause.
  if (error instanceof AppError) return new PassingFault(error.message);
  const cause = error instanceof Error && error.cause !== undefined ? error.cause : error;
  const code = codeOf(cause);
  const message = `${url.host} could not be reached (${code ?? messageOf(cause)})`;
  if (error instanceof TypeError && error.message === "fetch failed" && (!code || UNREACHABLE.includes(code)))
    return new AppError(502, message);
  return new PassingFault(`the download of ${url.pathname.split("/").at(-1)} broke off (${code ?? messageOf(cause)})`);
}

function refusalOf(response: Response, url: URL): Error {
  const message = `${url.host} answered HTTP ${response.status} for ${url.pathname.split("/").at(-1)}`;
  if (response.status !== 429 && response.status < 500) return new AppError(502, message);
  return new PassingFault(message, (Number(response.headers.get("retry-after")) || 0) * 1000);
}

/** Fetches files from the exchanges' archives, a few at a time and at a measured pace, whoever asks. */
export class ArchiveClient {
  private readonly clock: Clock;
  private readonly origin: string | undefined;
  private readonly limit = pLimit(PARALLEL_FILES);

  constructor({ clock, env }: Pick<Platform, "clock" | "env">) {
    this.clock = clock;
    this.origin = env.BURROW_ARCHIVE_URL?.replace(/\/$/, "") || undefined;
  }

  /** Undefined when the archive has no such file. `consume` starts afresh on each attempt. */
  get<Result>(
    address: string,
    signal: AbortSignal,
    consume: (bytes: Bytes) => Promise<Result>,
  ): Promise<Result | undefined> {
    const url = new URL(this.origin ? this.origin + new URL(address).pathname : address);
    return this.limit(() => withRetries(this.clock, signal, () => this.attempt(url, signal, consume)));
  }

  private async attempt<Result>(
    url: URL,
    signal: AbortSignal,
    consume: (bytes: Bytes) => Promise<Result>,
  ): Promise<Result | undefined> {
    const request = new AbortController();
    let stopWatching: Cancel = () => {};
    const watch = (): void => {
      stopWatching();
      stopWatching = this.clock.after(SILENCE_LIMIT_MS, () =>
        request.abort(new PassingFault(`${url.host} went silent`)),
      );
    };
    async function* watched(body: Bytes): AsyncGenerator<Uint8Array> {
      for await (const chunk of body) {
        watch();
        yield chunk;
      }
      stopWatching();
    }

    let paced: Promise<void> | undefined;
    try {
      watch();
      const response = await fetch(url, { signal: AbortSignal.any([signal, request.signal]) });
      paced = sleep(this.clock, REQUEST_PACE_MS, signal);
      if (response.ok) return await consume(watched(response.body ?? []));
      await response.body?.cancel();
      if (response.status === 404) return undefined;
      throw refusalOf(response, url);
    } catch (error) {
      throw faultOf(error, url);
    } finally {
      stopWatching();
      request.abort();
      await paced;
    }
  }
}
