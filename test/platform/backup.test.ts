import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { createBackup } from "../../src/platform/backup/create.ts";
import { restoreBackup } from "../../src/platform/backup/restore.ts";
import { dataFolder } from "../../src/platform/data-folder.ts";
import { burrow } from "../support/cli.ts";
import { startServer } from "../support/server.ts";
import { tempFolder } from "../support/temp.ts";
import { addBot, addPaperAccount, botOf, buy, restingStrategy, until } from "./support.ts";

const server = await startServer();
const LONG_NAME = `Стратегия ${"длинная ".repeat(9)}1`;
const keys = { api_key: "key-0123456789abcdef", api_secret: "secret-0123456789abcdef", is_encrypted: true };
await addPaperAccount(server, "main", keys);
await addBot(server, restingStrategy(LONG_NAME, "main", "ETHUSDT"));
const size = await buy(server, LONG_NAME);
const agent = await server.withToken({ scope: "read" });
await server.tool("create_tester_settings_folder", { folder: "empty/inner" });
mkdirSync(join(server.dir, "tester/report/study"), { recursive: true });
writeFileSync(join(server.dir, "tester/report/study/rows.csv"), "a,b\n");
const archive = join(tempFolder(), "backup.tar.gz");

const filesOf = (dir: string) =>
  readdirSync(dir, { recursive: true })
    .filter((name) => !/-(wal|shm)$|^burrow\.journal-|^database-|^logs\//.test(name))
    .sort();

test("a backup taken during writes restores positions, keys and tokens on another machine", async () => {
  const backup = burrow("backup", archive, "--dir", server.dir);
  const busy = (index: number) => restingStrategy("busy", "main", "SOLUSDT", { description: `save ${index}` });
  let finished = false;
  void backup.finally(() => (finished = true));
  let saves = 0;
  await until(async () => (await server.tool("save_strategy", { settings: busy(saves++) })) && finished);
  expect(await backup).toMatchObject({ code: 0, stdout: expect.stringContaining("Keep it private") });
  expect(statSync(archive).mode & 0o777).toBe(0o600);

  const dir = join(tempFolder(), "new");
  expect(await burrow("restore", archive, "--dir", dir)).toMatchObject({ code: 0 });
  expect(statSync(join(dir, "settings_accounts/main.json")).mode & 0o777).toBe(0o600);
  expect(existsSync(join(dir, "tester/report/study"))).toBe(false);
  const restored = await startServer({ dir });
  await until(async () => (await botOf(restored, LONG_NAME)).is_live);
  expect(await botOf(restored.as(agent.token), LONG_NAME)).toMatchObject({ position: { size }, orders: 2 });
  expect(restored.services.settings.accounts.get("main")).toMatchObject(keys);
  expect(restored.token).toBe(server.token);
  await restored.stop();
});

test("a full backup leaves out nothing that the program keeps", async () => {
  const [full, dir] = [join(tempFolder(), "full.tgz"), tempFolder()];
  await burrow("backup", full, "--dir", server.dir, "--full");
  await burrow("restore", full, "--dir", dir);
  expect(filesOf(dir)).toEqual(filesOf(server.dir));
});

test("a place that cannot take the archive is named, with the way out", async () => {
  const backup = createBackup(dataFolder(server.dir), join(archive, "inner.tgz"), { full: false, now: 0 });
  await expect(backup).rejects.toThrow(`Cannot write to ${archive} (EEXIST). Name a file in another folder`);
});

test("nothing is overwritten: not an archive, a running folder or, unasked, a used one", async () => {
  expect((await burrow("backup", archive, "--dir", server.dir)).stderr).toContain("already exists");
  expect((await burrow("backup", `${archive}2`, "--dir", tempFolder())).stderr).toContain("not a data folder");
  const running = await burrow("restore", archive, "--dir", server.dir, "--replace");
  expect(running).toMatchObject({ code: 1, stderr: expect.stringContaining("Another burrow is using") });

  await addPaperAccount(server, "later");
  await server.stop();
  const folder = dataFolder(server.dir);
  await expect(restoreBackup(archive, folder, { replace: false })).rejects.toThrow("--replace");
  const { setAside } = await restoreBackup(archive, folder, { replace: true });
  expect(readdirSync(folder.accounts)).toEqual(["main.json"]);
  expect(readdirSync(join(setAside!, "settings_accounts"))).toEqual(["later.json", "main.json"]);
  expect(readFileSync(join(folder.reports, "study/rows.csv"), "utf8")).toBe("a,b\n");
});

test.each([
  ["cut short", (bytes: Buffer) => bytes.subarray(0, -20)],
  ["with a changed byte", (bytes: Buffer) => Buffer.from(bytes.map((byte, at) => (at === 900 ? byte ^ 1 : byte)))],
  ["without its end", (bytes: Buffer) => gzipSync(gunzipSync(bytes).subarray(0, -2048))],
  ["that is no archive", () => Buffer.from("hello")],
])("a file %s is refused, and changes nothing", async (_name, damage) => {
  const [damaged, dir] = [join(tempFolder(), "damaged.tgz"), tempFolder()];
  writeFileSync(damaged, damage(readFileSync(archive)));
  await expect(restoreBackup(damaged, dataFolder(dir), { replace: true })).rejects.toThrow("Nothing changed");
  expect(readdirSync(dir)).toEqual([]);
});
