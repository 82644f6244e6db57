import { createCipheriv, createDecipheriv, createHash, randomBytes } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { AppError } from "../../platform/errors.ts";
import { writeAtomically } from "../../platform/files.ts";
import type { Platform } from "../../platform/platform.ts";

export const KEY_FILE = "encryption.key";
export const KEY_VARIABLE = "BURROW_ENCRYPTION_KEY";
const PREFIX = "burrow:v1:";
const MIN_KEY_CHARACTERS = 32;
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

export function isSealed(text: string): boolean {
  return text.startsWith(PREFIX);
}

/** AES-256-GCM for exchange keys at rest, under a key from the environment or from a file made at first use. */
export class KeyCipher {
  private readonly parts: Pick<Platform, "env" | "secrets">;
  private readonly path: string;

  constructor(parts: Pick<Platform, "folder" | "env" | "secrets">) {
    this.parts = parts;
    this.path = join(parts.folder.root, KEY_FILE);
  }

  seal(plain: string): string {
    const material = this.materials()[0] ?? this.makeKeyFile();
    if (material.length < MIN_KEY_CHARACTERS) {
      throw new AppError(
        409,
        `The encryption key in ${KEY_VARIABLE} or ${KEY_FILE} is under ${MIN_KEY_CHARACTERS} characters. Make one with: openssl rand -hex 32`,
      );
    }
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv("aes-256-gcm", toKey(material), nonce);
    const body = Buffer.concat([cipher.update(plain, "utf8"), cipher.final()]);
    return PREFIX + Buffer.concat([nonce, cipher.getAuthTag(), body]).toString("base64url");
  }

  /** Undefined when no key at hand opens it, or when it was altered. */
  open(sealed: string): string | undefined {
    const bytes = Buffer.from(sealed.slice(PREFIX.length), "base64url");
    for (const material of this.materials()) {
      try {
        const nonce = bytes.subarray(0, NONCE_BYTES);
        const decipher = createDecipheriv("aes-256-gcm", toKey(material), nonce, { authTagLength: TAG_BYTES });
        decipher.setAuthTag(bytes.subarray(NONCE_BYTES, NONCE_BYTES + TAG_BYTES));
        return Buffer.concat([decipher.update(bytes.subarray(NONCE_BYTES + TAG_BYTES)), decipher.final()]).toString();
      } catch {
        // The next key may be the one.
      }
    }
    return undefined;
  }

  /** The environment's key comes first. The file's still opens what it sealed before that was set. */
  private materials(): string[] {
    const inFile = existsSync(this.path) ? readFileSync(this.path, "utf8") : "";
    const materials = [this.parts.env[KEY_VARIABLE] ?? "", inFile].map((text) => text.trim()).filter(Boolean);
    for (const material of materials) this.parts.secrets.add(material);
    return materials;
  }

  private makeKeyFile(): string {
    const material = randomBytes(32).toString("hex");
    writeAtomically(this.path, `${material}\n`, { secret: true });
    return material;
  }
}

function toKey(material: string): Buffer {
  return createHash("sha256").update(material).digest();
}
