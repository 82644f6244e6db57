import type { Cancel } from "./clock.ts";
import type { Platform } from "./platform.ts";

interface CheckInSettings {
  watchdog: boolean;
  watchdog_timer_minutes: number;
  watchdog_url: string;
}

export interface CheckInParts extends Pick<Platform, "clock" | "logs"> {
  settings: { program: { get(): CheckInSettings } };
  fleet: { isHealthy(): boolean };
}

const MINUTE_MS = 60_000;
/** Looking this often, a check-in that is due goes out soon after trading recovers or the settings change. */
const LOOK_MS = 5000;
const TIMEOUT_MS = 10_000;

/** Calls an outside service while trading is healthy. That service alerts the owner when the calls stop. */
export class CheckIn {
  private readonly parts: CheckInParts;
  private readonly stopping = new AbortController();
  private cancelLook?: Cancel;
  private last?: { url: string; timeMs: number; fault: string | undefined };

  constructor(parts: CheckInParts) {
    this.parts = parts;
  }

  async start(): Promise<void> {
    void this.look();
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    this.cancelLook?.();
  }

  private async look(): Promise<void> {
    const { clock, logs } = this.parts;
    await this.checkInIfDue().catch((error: unknown) => logs.general.error("The check-in was skipped", error));
    if (!this.stopping.signal.aborted) this.cancelLook = clock.after(LOOK_MS, () => void this.look());
  }

  private async checkInIfDue(): Promise<void> {
    const { clock, logs, settings, fleet } = this.parts;
    const { watchdog, watchdog_timer_minutes: minutes, watchdog_url: url } = settings.program.get();
    if (!watchdog || url === "") return;
    const timeMs = clock.now();
    const last = this.last?.url === url ? this.last : undefined;
    const intervalMs = (last?.fault ? 1 : Math.max(1, minutes)) * MINUTE_MS;
    // Half a look early, or each interval would run one look late. A clock that was set back makes it due too.
    if (last && Math.abs(timeMs - last.timeMs) < intervalMs - LOOK_MS / 2) return;
    if (!fleet.isHealthy()) return;

    const fault = await this.call(url);
    if (this.stopping.signal.aborted) return;
    this.last = { url, timeMs, fault };
    if (fault === last?.fault) return;
    if (fault) logs.general.warn(`The check-in at watchdog_url failed: ${fault}. It is tried again every minute`);
    else logs.general.info("The check-in at watchdog_url works again");
  }

  /** Answers why it failed. The address is a secret, so nothing that could quote it is passed on. */
  private async call(url: string): Promise<string | undefined> {
    const request = new AbortController();
    const abort = (): void => request.abort();
    const cancelTimeout = this.parts.clock.after(TIMEOUT_MS, abort);
    this.stopping.signal.addEventListener("abort", abort);
    try {
      const response = await fetch(url, { signal: request.signal });
      const text = await response.text();
      if (!response.ok) return `HTTP ${response.status}`;
      // healthchecks.io answers 200 for a check that it does not have.
      return text.startsWith("OK (not found)") ? "the service knows no such check" : undefined;
    } catch (error) {
      if (request.signal.aborted) return `no answer in ${TIMEOUT_MS / 1000} s`;
      const cause = error instanceof Error ? error.cause : undefined;
      return cause instanceof Error && "code" in cause ? String(cause.code) : "the address could not be called";
    } finally {
      cancelTimeout();
      this.stopping.signal.removeEventListener("abort", abort);
    }
  }
}
