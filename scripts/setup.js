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

if (!installedMatchesLock()) {
  console.log("Installing dependencies...");
  execSync("npm ci --include=dev --ignore-scripts --no-audit --no-fund", { cwd: root, stdio: "inherit" });
}
await import("./build.js");
