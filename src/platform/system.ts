import { availableParallelism, freemem, hostname, type as osName, release, totalmem } from "node:os";
import { z } from "zod";
import { diskSpace } from "./disk.ts";

export const machineStatus = z.object({
  os: z.string(),
  architecture: z.string(),
  machine: z.string(),
  runtime: z.string(),
  processors: z.number(),
  pid: z.number(),
  exe_path: z.string(),
  working_directory: z.string().describe("The data folder"),
  started_utc: z.string(),
  uptime_sec: z.number(),
  cpu_percent: z.number().describe("This process, of all processors, since the previous look"),
  memory_total_bytes: z.number(),
  memory_available_bytes: z.number(),
  process_memory_bytes: z.number(),
  disk: z.string(),
  disk_total_bytes: z.number(),
  disk_free_bytes: z.number(),
});

const MIN_CPU_WINDOW_SECONDS = 1;
let lastLook = { uptimeSeconds: 0, cpuSeconds: 0 };

export function cpuSeconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

function cpuPercent(): number {
  const look = { uptimeSeconds: process.uptime(), cpuSeconds: cpuSeconds() };
  const windowSeconds = look.uptimeSeconds - lastLook.uptimeSeconds;
  const share = (look.cpuSeconds - lastLook.cpuSeconds) / windowSeconds / availableParallelism();
  if (windowSeconds >= MIN_CPU_WINDOW_SECONDS) lastLook = look;
  return Math.min(100, Math.round(share * 1000) / 10);
}

export function readMachineStatus(dataRoot: string): z.infer<typeof machineStatus> {
  const disk = diskSpace(dataRoot);
  return {
    os: `${osName()} ${release()}`,
    architecture: process.arch,
    machine: hostname(),
    runtime: `Node.js ${process.versions.node}`,
    processors: availableParallelism(),
    pid: process.pid,
    exe_path: process.argv[1] ?? process.execPath,
    working_directory: dataRoot,
    started_utc: new Date(performance.timeOrigin).toISOString(),
    uptime_sec: Math.floor(process.uptime()),
    cpu_percent: cpuPercent(),
    memory_total_bytes: totalmem(),
    memory_available_bytes: freemem(),
    process_memory_bytes: process.memoryUsage.rss(),
    disk: dataRoot,
    disk_total_bytes: disk.totalBytes,
    disk_free_bytes: disk.freeBytes,
  };
}
