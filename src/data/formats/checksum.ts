import { createHash } from "node:crypto";
import { AppError } from "../../platform/errors.ts";

/** `listed` is the text of a `.CHECKSUM` file, as Binance publishes beside each archive. */
export function verifyChecksum(content: Uint8Array, listed: string, file: string): void {
  if (listed.trim().toLowerCase().startsWith(createHash("sha256").update(content).digest("hex"))) return;
  throw new AppError(400, `${file} does not match its SHA-256 checksum, so it is damaged. Download it again`);
}
