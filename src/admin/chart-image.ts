import { execFile } from "node:child_process";
import { promisify } from "node:util";
import pLimit from "p-limit";
import { jsonTexts } from "../platform/json-pieces.ts";
import { mapPaced, pacer } from "../platform/pace.ts";
import { builtFile } from "../platform/package.ts";
import { demote } from "../platform/priority.ts";
import type { chartSvg } from "./chart.ts";

const MAX_IMAGE_BYTES = 64 * 2 ** 20;
const TIMEOUT_MS = 120_000;

const oneAtATime = pLimit(1);

/** A process of its own draws it, since the renderer is native code that encodes on the thread that calls it. */
export function chartPng(...drawing: Parameters<typeof chartSvg>): Promise<Uint8Array> {
  return oneAtATime(async () => {
    const texts = await mapPaced(jsonTexts(drawing), pacer(), (text) => text);
    const options = { encoding: "buffer", maxBuffer: MAX_IMAGE_BYTES, timeout: TIMEOUT_MS, windowsHide: true } as const;
    const drawn = promisify(execFile)(process.execPath, [builtFile("admin/chart-process.js")], options);
    demote(drawn.child.pid);
    // A process that ends before it has read all says why by itself.
    drawn.child.stdin?.on("error", () => {}).end(texts.join(""));
    return (await drawn).stdout;
  });
}
