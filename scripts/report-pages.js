// Bundles the script and the style sheet that every HTML report inlines.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { root } from "./root.js";

const licence = readFileSync(join(root, "node_modules/uplot/LICENSE"), "utf8").trim();

buildSync({
  absWorkingDir: root,
  entryPoints: ["src/reports/browser/main.ts", "src/reports/browser/main.css"],
  outdir: "dist/report-pages",
  bundle: true,
  minify: true,
  target: ["chrome111", "firefox119", "safari16.4"],
  // A page names its script by hash, and browsers hash it with plain line feeds.
  banner: { js: `/* Includes uPlot.\n${licence.replaceAll("\r", "")} */` },
});
