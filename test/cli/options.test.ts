import { execFileSync } from "node:child_process";
import { chmodSync, chownSync, statSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Command } from "commander";
import { expect, test } from "vitest";
import { withTokenOptions } from "../../src/cli/token-options.ts";
import { builtFile } from "../../src/platform/package.ts";
import { burrow } from "../support/cli.ts";
import { tempFolder } from "../support/temp.ts";

const NOBODY = 65_534;
const isRoot = process.getuid() === 0;

function expiryOf(text: string) {
  const command = withTokenOptions(new Command().exitOverride().configureOutput({ writeErr() {} }));
  return command.parse(["--expires", text], { from: "user" }).opts().expires;
}

test("--expires takes a date that exists, and guesses at nothing else", () => {
  expect(expiryOf("2027-01-31")).toBe(Date.UTC(2027, 0, 31));
  for (const text of ["2027-02-30", "2027", "2027-02", "30"]) expect(() => expiryOf(text), text).toThrow("Give a span");
});

test("a folder that the user may not open is called that, and not empty", () => {
  const dir = tempFolder();
  chmodSync(dir, 0);
  // Root opens anything, so it steps down once the code is loaded.
  const script = `
    const { checkFolderUser } = await import(${JSON.stringify(pathToFileURL(builtFile("cli/dir-option.js")))});
    if (${isRoot}) process.setuid(${NOBODY});
    try { checkFolderUser(${JSON.stringify(dir)}, console.log); } catch (error) { console.log(error.message); }`;
  const output = execFileSync(process.execPath, ["--input-type=module", "-e", script], { encoding: "utf8" });
  chmodSync(dir, 0o700);
  expect(output).toContain(`This user may not open ${dir}. Check --dir, and run the command as`);
});

test.skipIf(!isRoot)("root is warned before it writes into another user's folder (needs root)", async () => {
  const dir = tempFolder();
  chownSync(dir, NOBODY, NOBODY);
  expect((await burrow("token", "list", "--dir", dir)).stderr).toContain(`Warning: ${dir} belongs to another user`);
});

test("a data folder that a command makes is private", async () => {
  const dir = join(tempFolder(), "new");
  expect(await burrow("data", "coverage", "--dir", dir)).toMatchObject({ code: 0, stderr: "" });
  expect(statSync(dir).mode & 0o777).toBe(0o700);
});
