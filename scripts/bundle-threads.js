// Node takes twice as long over a thread's hundreds of modules as over a bundle of them, and a search waits for that.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { root } from "./root.js";

const ENTRY_POINTS = ["research/main", "tester/work/main", "tester/analysis/worker"];

/**
 * Replaces each compiled entry point by one that loads the same code from a few files. Of the packages, only zod
 * has enough modules to be worth bundling.
 * @returns {string[]} The files written, from the root.
 */
export function bundleThreads() {
  const read = (/** @type {string} */ path) => readFileSync(join(root, path), "utf8");
  const { dependencies } = JSON.parse(read("package.json"));
  const { metafile } = buildSync({
    absWorkingDir: root,
    entryPoints: ENTRY_POINTS.map((path) => `src/${path}.ts`),
    outbase: "src",
    outdir: "dist",
    // As deep as `platform/package.js`, which finds the package's root from its own place.
    chunkNames: "chunks/[name]-[hash]",
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    external: Object.keys(dependencies).filter((name) => name !== "zod"),
    banner: { js: `/* May include zod.\n${read("node_modules/zod/LICENSE").trim()} */` },
    metafile: true,
  });
  return Object.keys(metafile.outputs);
}
