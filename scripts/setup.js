// Makes a fresh clone runnable: installs what is missing, then builds. Uses only Node itself.
import { execSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "./root.js";

/** @param {string} path */
function readJson(path) {
  return JSON.parse(readFileSync(join(root, path), "utf8"));
}

/** @returns {boolean} */
function installedMatchesLock() {
  const { packages } = readJson("package-lock.json");
  const names = Object.keys({ ...packages[""].dependencies, ...packages[""].devDependencies });
  try {
    return names.every(
      (name) => readJson(`node_modules/${name}/package.json`).version === packages[`node_modules/${name}`].version,
    );
  } catch {
    return false;
  }
}

/** Options of the npm that runs this script, such as a global install or a dry run, which must not reach ours. */
const OUTER_OPTIONS = /^npm_config_(global|location|prefix|local_prefix|omit|dry_run|allow_scripts)$/i;

if (!installedMatchesLock()) {
  console.error("Installing dependencies...");
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !OUTER_OPTIONS.test(name)));
  // Its output goes to stderr, since callers of `npm pack` read the file's name from stdout.
  execSync("npm ci --include=dev --ignore-scripts --no-audit --no-fund", { cwd: root, env, stdio: ["ignore", 2, 2] });
}
await import("./build.js");
