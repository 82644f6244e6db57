type Zstd = typeof import("@bokuweb/zstd-wasm");

let loading: Promise<Zstd> | undefined;

/** Node 20's zlib has no ZSTD, so this is the reference library as WebAssembly. */
export function loadZstd(): Promise<Zstd> {
  loading ??= import("@bokuweb/zstd-wasm").then(async (zstd) => {
    await zstd.init();
    return zstd;
  });
  return loading;
}
