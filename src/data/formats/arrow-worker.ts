import { parentPort, workerData } from "node:worker_threads";
import { CompressionType, setCompressionCodec, tableFromIPC } from "@uwdata/flechette";
import lz4 from "lz4js";
import { loadZstd } from "./zstd.ts";

// Decodes the Arrow file in `workerData`, and posts its columns by name.

function encode(): never {
  throw new Error("Arrow files are only read");
}

const zstd = await loadZstd();
setCompressionCodec(CompressionType.LZ4_FRAME, { encode, decode: (input) => lz4.decompress(input) });
setCompressionCodec(CompressionType.ZSTD, {
  encode,
  decode: (input: Uint8Array, length?: number) => zstd.decompress(input, { defaultHeapSize: length }),
});
parentPort?.postMessage(new Map(Object.entries(tableFromIPC(workerData).toColumns())));
