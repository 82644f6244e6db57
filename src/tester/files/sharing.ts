import { openAsBlob, statSync } from "node:fs";
import { basename, extname, join } from "node:path";
import { AppError, messageOf } from "../../platform/errors.ts";
import { VERSION } from "../../platform/package.ts";
import type { Platform } from "../../platform/platform.ts";
import type { Telegram } from "../../platform/telegram.ts";
import type { SettingsStore } from "../../settings/store.ts";
import { HISTORY_FILE } from "../history/columns.ts";
import { testerText } from "../messages.ts";
import { listFolder } from "./listing.ts";
import type { TesterFiles } from "./tester-files.ts";

export type SharingParts = Pick<Platform, "clock"> & { telegram: Telegram; settings: SettingsStore };

export const PUBLISHED_KINDS = ["history", "snapshot", "summary"] as const;

export interface PublishableFile {
  name: string;
  size: number;
  kind: (typeof PUBLISHED_KINDS)[number];
}

export interface PublishRequest {
  path: string;
  files: string[];
  agree: boolean;
  contact?: string;
  comment?: string;
}

const TELEGRAM_ENDINGS = [".html", ".json", ".csv", ".png", ".txt"];
const TELEGRAM_MAX_MB = 50;
const TELEGRAM_INTERVAL_MS = 10_000;
const PUBLISH_TIMEOUT_MS = 300_000;

function kindOf(name: string): PublishableFile["kind"] | undefined {
  if (name === HISTORY_FILE) return "history";
  if (/^run_snapshot_.*\.json$/.test(name)) return "snapshot";
  return /^(report_optimizer|walk_forward|stress_test)_.*\.html$/.test(name) ? "summary" : undefined;
}

/** `fetch` refuses an address with a password in it, and wants it as a header. */
async function post(address: URL, form: FormData): Promise<Response> {
  const url = Object.assign(new URL(address), { username: "", password: "" });
  const login = Buffer.from(decodeURIComponent(`${address.username}:${address.password}`)).toString("base64");
  const headers: Record<string, string> = address.username ? { authorization: `Basic ${login}` } : {};
  return fetch(url, {
    method: "POST",
    body: form,
    headers,
    redirect: "error",
    signal: AbortSignal.timeout(PUBLISH_TIMEOUT_MS),
  });
}

/** Sends reports off this machine, and only to where the owner has said. */
export class Sharing {
  private readonly parts: SharingParts;
  private readonly files: TesterFiles;
  private lastSentMs = Number.NEGATIVE_INFINITY;

  constructor(parts: SharingParts, files: TesterFiles) {
    this.parts = parts;
    this.files = files;
  }

  async sendToTelegram(path: string, caption: string | undefined): Promise<void> {
    const { telegram, clock } = this.parts;
    const full = this.files.file("report", path);
    if (!TELEGRAM_ENDINGS.includes(extname(full).toLowerCase())) {
      throw new AppError(400, testerText.send_wrong_kind({ endings: TELEGRAM_ENDINGS }));
    }
    if (statSync(full).size > TELEGRAM_MAX_MB * 2 ** 20) {
      throw new AppError(413, testerText.send_too_large({ megabytes: TELEGRAM_MAX_MB }));
    }
    telegram.requireSetUp();
    const previousMs = this.lastSentMs;
    const waitMs = previousMs + TELEGRAM_INTERVAL_MS - clock.now();
    if (waitMs > 0) throw new AppError(429, testerText.send_too_soon({ seconds: Math.ceil(waitMs / 1000) }));
    this.lastSentMs = clock.now();
    try {
      await telegram.sendDocument({ fileName: basename(full), content: { path: full }, caption });
    } catch (error) {
      this.lastSentMs = previousMs;
      throw error;
    }
  }

  async publishable(path: string): Promise<PublishableFile[]> {
    const entries = await listFolder(this.files.folder("report", path), (name) => kindOf(name) !== undefined);
    return entries.flatMap(({ name, size, isFolder }) => {
      const kind = kindOf(name);
      return kind && !isFolder ? { name, size, kind } : [];
    });
  }

  /** What `publish` would send and where. It throws what `publish` would. */
  async preparePublishing(request: PublishRequest): Promise<{ url: URL; files: PublishableFile[] }> {
    if (!request.agree)
      throw new AppError(400, "Publishing sends your settings and results to others. Set agree to true");
    const address = this.parts.settings.program.get().publish_url;
    if (!address) throw new AppError(409, "There is nowhere to publish to. Set publish_url in the program's config");
    const offered = await this.publishable(request.path);
    const files = [...new Set(request.files)].map((name) => {
      const file = offered.find((candidate) => candidate.name === name);
      if (!file) throw new AppError(400, testerText.not_publishable({ name }));
      this.files.file("report", join(request.path, name));
      return file;
    });
    return { url: new URL(address), files };
  }

  /** Answers the names of the files that were sent. */
  async publish(request: PublishRequest): Promise<string[]> {
    const { url, files } = await this.preparePublishing(request);
    const form = new FormData();
    const fields = {
      folder: request.path,
      contact: request.contact ?? "",
      comment: request.comment ?? "",
      version: VERSION,
    };
    for (const [name, value] of Object.entries(fields)) form.append(name, value);
    for (const { name } of files)
      form.append("files", await openAsBlob(this.files.file("report", join(request.path, name))), name);

    const response = await post(url, form).catch((error: unknown) => {
      const cause = error instanceof Error && error.cause ? error.cause : error;
      throw new AppError(502, testerText.publish_failed({ host: url.host, cause: messageOf(cause) }));
    });
    await response.body?.cancel();
    if (!response.ok) throw new AppError(502, testerText.publish_refused({ host: url.host, status: response.status }));
    return files.map(({ name }) => name);
  }
}
