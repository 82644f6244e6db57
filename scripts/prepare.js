// npm runs this before it packs the package, and so also when it installs from a git URL.
import { lstatSync, mkdirSync, realpathSync, unlinkSync } from "node:fs";
import { basename, join } from "node:path";
import { root } from "./root.js";

/**
 * `npm install --global git+<url>` prepares its temporary clone with a second npm, which inherits `--global` and
 * so links that clone as the installed package. npm then unpacks through the link and deletes the clone, which
 * leaves nothing. This puts a real folder back in time.
 *
 * The link would also wipe out dependencies that were unpacked beside it. That is why package.json bundles one
 * small dependency: npm unpacks a package with a bundle first, and its other dependencies afterwards.
 * @returns {void}
 */
function undoLinkToClone() {
  const { npm_config_global, npm_config_global_prefix = "", _PACOTE_NO_PREPARE_: inSecondNpm } = process.env;
  if (npm_config_global !== "true" || inSecondNpm || !basename(root).startsWith("git-clone")) return;
  const installed = join(npm_config_global_prefix, process.platform === "win32" ? "" : "lib", "node_modules/burrow");
  if (!lstatSync(installed, { throwIfNoEntry: false })?.isSymbolicLink()) return;
  if (realpathSync(installed) !== realpathSync(root)) return;
  unlinkSync(installed);
  mkdirSync(installed);
}

await import("./setup.js");
undoLinkToClone();
