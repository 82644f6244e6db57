// A run with more candles than it may hold keeps them in scratch files, from which its thread reads a window at a time.
import { closeSync, fdatasync, writeFile } from "node:fs";
import { promisify } from "node:util";
import type { Minutes } from "../core/minutes.ts";
import { spareDiskMb } from "../platform/disk.ts";
import { AppError } from "../platform/errors.ts";
import type { Environment } from "../platform/platform.ts";
import { openScratchFile, readFully } from "../platform/scratch-file.ts";
import { hoursOf } from "../sim/hours.ts";
import type { MarketData, RunMarket } from "../sim/run.ts";
import { minuteBytes, PART_COLUMNS, type WindowLayout, windowIn } from "../sim/windows.ts";
import { say } from "./messages.ts";

/** Any thread of this process can read it, for as long as the thread that made it holds this object. */
export interface MinuteFile extends WindowLayout {
  descriptor: number;
}

export type FiledMarket = MarketData<MinuteFile>;

/** The pair is not at fault, so a run must fail rather than go on without it. */
export class ScratchError extends AppError {}

export function requireScratchRoom(directory: string, env: Environment, bytes: number): void {
  const [needed_mb, spare_mb] = [Math.ceil(bytes / 2 ** 20), spareDiskMb(directory, env)];
  if (needed_mb > spare_mb) throw new ScratchError(409, say.scratch_lacks_room({ needed_mb, spare_mb }));
}

/** Mining reads a window for most fills, and a report reads them all, so it is about one read's worth of copying. */
const WINDOW_MINUTES = 360;
const WRITE_BYTES = 2 ** 20;

const append = promisify(writeFile);
const flush = promisify(fdatasync);
/** A file lasts as long as the memory that it replaces would: until no run, chunk or task refers to it. */
const unused = new FinalizationRegistry(closeSync);

let spare: WeakRef<ArrayBuffer> | undefined;

/** Columns for a market on its way to a file. They are overwritten by the next call, so that no garbage piles up. */
export function reusedMinutes(first: number, end: number): Minutes {
  const windowMinutes = end - first;
  const size = windowMinutes * minuteBytes(false);
  let buffer = spare?.deref();
  if (!buffer || buffer.byteLength < size) buffer = new ArrayBuffer(size);
  spare = new WeakRef(buffer);
  return { first, ...windowIn(new Uint8Array(buffer, 0, size).fill(0), { windowMinutes, hasBuyVolume: false }) };
}

async function writeWindows({ minutes, buyVolume }: MarketData, file: MinuteFile): Promise<void> {
  const { windowMinutes } = file;
  const whole = { ...minutes, buyVolume };
  const windowBytes = windowMinutes * minuteBytes(file.hasBuyVolume);
  const batch = new Uint8Array(Math.ceil(WRITE_BYTES / windowBytes) * windowBytes);
  for (let from = 0; from < file.length; ) {
    let used = 0;
    for (; from < file.length && used < batch.length; from += windowMinutes, used += windowBytes) {
      const window = windowIn(batch.subarray(used), file);
      for (const name of PART_COLUMNS) window[name]?.set(whole[name]?.subarray(from, from + windowMinutes) ?? []);
    }
    await append(file.descriptor, batch.subarray(0, used));
  }
  // Left to the system, all pairs would reach the disk in one go, and the bots' journal would wait behind them.
  await flush(file.descriptor);
}

export async function fileMarket(
  market: MarketData,
  directory: string,
  windowMinutes = WINDOW_MINUTES,
): Promise<FiledMarket> {
  const { minutes, buyVolume, ...rest } = market;
  const summary = hoursOf(minutes);
  const hours = new Int32Array(new SharedArrayBuffer(summary.byteLength));
  hours.set(summary);
  const layout = { first: minutes.first, length: minutes.close.length, hasBuyVolume: buyVolume !== undefined };
  const file = { ...layout, windowMinutes, hours, descriptor: openScratchFile(directory) };
  try {
    await writeWindows(market, file);
  } catch (error) {
    closeSync(file.descriptor);
    throw error;
  }
  unused.register(file, file.descriptor, file);
  return { ...rest, minutes: file };
}

/** Frees the disk without waiting for the garbage collector. No thread may be reading the file. */
export function closeMarket({ minutes }: FiledMarket): void {
  if (unused.unregister(minutes)) closeSync(minutes.descriptor);
}

export function isFiled(market: MarketData | FiledMarket): market is FiledMarket {
  return "descriptor" in market.minutes;
}

export function openMarket(market: MarketData | FiledMarket): RunMarket {
  if (!isFiled(market)) return market;
  const file = market.minutes;
  const read = (window: number, bytes: Uint8Array): void => readFully(file.descriptor, bytes, window * bytes.length);
  return { ...market, minutes: { ...file, read } };
}
