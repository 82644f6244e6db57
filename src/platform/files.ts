import { randomUUID } from "node:crypto";
import {
  closeSync,
  existsSync,
  fsyncSync,
  mkdirSync,
  openSync,
  realpathSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { AppError } from "./errors.ts";
import type { Message } from "./messages.ts";
import { refuse } from "./refusals.ts";

const ILLEGAL_CHARACTERS = /[<>:"/\\|?*\p{Cc}]/gu;
const WINDOWS_DEVICE = /^(con|prn|aux|nul|com[0-9]|lpt[0-9])\s*(\.|$)/i;
/** File systems allow 255 bytes; the rest is room for an ending and a temp suffix. */
const MAX_NAME_BYTES = 200;
/** Each part that does not exist costs a look at the disk. */
const MAX_PATH_PARTS = 100;
const WRITE_CHARACTERS = 2 ** 16;

/** Writes by temp file, fsync and rename, so that a kill or a full disk leaves the old content or the new. */
export function writeAtomically(path: string, content: string | Uint8Array, options: { secret?: boolean } = {}): void {
  mkdirSync(dirname(path), { recursive: true });
  const data = typeof content === "string" ? content : Buffer.from(content.buffer, content.byteOffset, content.length);
  writeFileAtomic.sync(path, data, options.secret ? { mode: 0o600 } : {});
}

/** The same for a text that is too long to hold. */
export function writeInPieces(path: string, pieces: Iterable<string>): void {
  mkdirSync(dirname(path), { recursive: true });
  const temporary = `${path}.${randomUUID().slice(0, 8)}`;
  const descriptor = openSync(temporary, "wx");
  try {
    try {
      let text = "";
      for (const piece of pieces) {
        text += piece;
        if (text.length < WRITE_CHARACTERS) continue;
        writeFileSync(descriptor, text);
        text = "";
      }
      writeFileSync(descriptor, text);
      fsyncSync(descriptor);
    } finally {
      closeSync(descriptor);
    }
    renameSync(temporary, path);
  } finally {
    rmSync(temporary, { force: true });
  }
}

export function writeJson(path: string, value: unknown, options: { secret?: boolean } = {}): void {
  writeAtomically(path, `${JSON.stringify(value, null, 2)}\n`, options);
}

/** Why a name cannot be a file on every system, or undefined when it can. */
function fileNameFault(name: string): Message | undefined {
  if (name.trim() === "") return refuse.name_empty();
  if (name.search(ILLEGAL_CHARACTERS) >= 0) return refuse.name_has_signs();
  if (/[. ]$/.test(name)) return refuse.name_ends_badly();
  if (WINDOWS_DEVICE.test(name)) return refuse.name_reserved();
  if (Buffer.byteLength(name) > MAX_NAME_BYTES) return refuse.name_too_long({ bytes: MAX_NAME_BYTES });
  return undefined;
}

/** `what` says what is being named, as in "strategy name". */
export function checkFileName(name: string, what: string): void {
  const fault = fileNameFault(name);
  if (fault) throw new AppError(400, refuse.name_not_a_file({ what, name, fault }));
}

/** The nearest name that is valid on every system, for names that burrow makes from users' text. */
export function toFileName(text: string, maxBytes = MAX_NAME_BYTES): string {
  const characters = [...text.slice(0, maxBytes).replace(ILLEGAL_CHARACTERS, "_")];
  while (Buffer.byteLength(characters.join("")) > maxBytes) characters.pop();
  const name = characters.join("").replace(/[. ]$/, "_");
  return name.trim() === "" || WINDOWS_DEVICE.test(name) ? `_${name}` : name;
}

function isInside(root: string, path: string): boolean {
  const way = relative(root, path);
  return way !== ".." && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

/** The real location of the longest part of a path that exists. */
function realAncestor(path: string): string {
  return existsSync(path) ? realpathSync(path) : realAncestor(dirname(path));
}

/** Joins a caller's path to a root, and refuses one that would leave it by `..` or by a link. It need not exist. */
export function resolveInside(root: string, path: string): string {
  const parts = path.split(/[/\\]/);
  if (parts.length > MAX_PATH_PARTS) throw new AppError(400, `The path has more than ${MAX_PATH_PARTS} parts`);
  const full = resolve(root, ...parts);
  const plain = !parts.includes("..") && !path.includes("\0") && !/^([/\\]|[a-z]:)/i.test(path);
  if (plain && (!existsSync(root) || isInside(realpathSync(root), realAncestor(full)))) return full;
  throw new AppError(
    400,
    `The path ${JSON.stringify(path)} leaves its folder. Give a relative path without ".." or links`,
  );
}

/** `yyyyMMdd_HHmmss`, in UTC. */
export function fileTime(timeMs: number): string {
  return new Date(timeMs).toISOString().slice(0, 19).replace(/[-:]/g, "").replace("T", "_");
}

/** `<stem>_<time>.<extension>`. A name that is taken moves on to the next second. */
export function freeTimedName(directory: string, stem: string, extension: string, nowMs: number): string {
  for (let timeMs = nowMs; ; timeMs += 1000) {
    const name = `${stem}_${fileTime(timeMs)}.${extension}`;
    if (!existsSync(join(directory, name))) return name;
  }
}
